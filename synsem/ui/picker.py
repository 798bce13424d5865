"""Choosing a corpus, and controls whose values live elsewhere: mostly in the URL, which a reload keeps."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator
from streamlit.runtime.uploaded_file_manager import UploadedFile

from synsem.errors import InputError
from synsem.ui import corpora, page, url
from synsem.ui.catalogue import catalogue, keep_filling
from synsem.ui.corpora import Corpus
from synsem.ui.text import counted, escape, message, show_error

MOST_BROKEN_LISTED = 50

Navigate = Callable[..., None]  # takes the query parameters that change


def pick_corpus(
    parameter: str = "corpus",
    *,
    label: str = "Corpus",
    default: str | None = None,
    navigate: Navigate = url.update,
    width: int = 170,
) -> Corpus:
    """A list of corpora with an upload button, for a horizontal container. Raises InputError."""

    def choose(name: str) -> None:
        navigate(**{parameter: name}, sentence=None)

    names = corpora.names()
    last = st.session_state.get(f"last_{parameter}")
    fallback = last if last in names and names[0] != corpora.TYPED else default or names[0]
    name = st.session_state[f"last_{parameter}"] = st.query_params.get(parameter) or fallback
    select(label, names, name, choose, key=parameter, width=width, icon=":material/folder_open:")
    _files(parameter, name, choose)
    corpus = corpora.get(name)
    keep_filling(corpus)
    if broken := catalogue(corpus).broken:
        _broken(broken, f"broken-{parameter}")
    return corpus


def select[Value](
    label: str,
    choices: Sequence[Value] | Mapping[Value, str],
    value: Value,
    choose: Callable[[Value], None],
    *,
    key: str,
    **options: Any,
) -> None:
    """A selectbox that shows `value`, wherever that is kept, and reports a new one to `choose`.

    A mapping gives the text of each choice.
    """
    key, state = f"pick-{key}", st.session_state
    texts: Mapping[Any, str] = (
        choices if isinstance(choices, Mapping) else {choice: str(choice) for choice in choices}
    )
    # Streamlit knows a choice by its text, and sends a new value only when that is set.
    if state.get(f"{key}-text") != texts.get(value):
        state.pop(key, None)
    state[f"{key}-text"] = texts.get(value)
    widget = bound(key, value if value in texts else None, lambda it: None if it is None else choose(it))
    options = {"label_visibility": "collapsed", "format_func": texts.__getitem__, **options}
    st.selectbox(label, [*texts], **widget, **options)


def switch[Value](
    label: str,
    choices: Mapping[Value, str],
    value: Value,
    choose: Callable[[Value], None],
    *,
    key: str,
    **options: Any,
) -> None:
    """As `select`, in a row of buttons. `choices` has the text of each."""
    st.segmented_control(
        label,
        list(choices),
        format_func=choices.__getitem__,
        required=True,
        label_visibility="collapsed",
        **bound(f"switch-{key}", value, choose),
        **options,
    )


def radio[Value](
    label: str,
    choices: Mapping[Value, str],
    value: Value,
    choose: Callable[[Value], None],
    *,
    key: str,
    **options: Any,
) -> None:
    """As `select`, for a menu. A shut menu's widgets hear of no new value, so this one is replaced."""
    listed: list[Any] = list(choices)
    key = f"{key}-{hash((value, *listed))}"
    st.radio(
        label,
        listed,
        index=listed.index(value) if value in choices else None,
        format_func=lambda choice: escape(choices[choice]),
        key=key,
        on_change=lambda: None if url.is_outdated() else choose(st.session_state[key]),
        **options,
    )


def bound(key: str, value: Any, choose: Callable[[Any], None]) -> dict[str, Any]:
    """The arguments that make a widget show `value`, and report a person's change to `choose`."""

    def changed() -> None:
        if url.is_outdated():
            st.session_state[key] = value
        else:
            choose(st.session_state[key])

    preset(key, value)
    return {"key": key, "on_change": changed}


def preset(key: str, value: object) -> None:
    """Give a widget its value. Setting the one it already has would wipe what is being typed into it."""
    if key not in st.session_state or st.session_state[key] != value:
        st.session_state[key] = value


def upload_menu(
    label: str, hint: str, keep: Callable[[list[UploadedFile]], object], *, key: str, **options: Any
) -> DeltaGenerator:
    """A menu that hands its files to `keep` and shuts, or else shows the InputError that `keep` raises."""
    state = st.session_state
    uploader = f"uploader-{key}-{state.get('uploads', 0)}"  # a new key empties it

    def uploaded() -> None:
        state.uploads = state.get("uploads", 0) + 1
        try:
            keep(state[uploader])
            page.close_menu(f"icon-only-{key}")
            state.pop(f"refusal-{key}", None)
        except InputError as error:
            state[f"refusal-{key}"] = error

    menu = page.menu(label, f"icon-only-{key}", icon=":material/upload_file:")
    with menu:
        st.file_uploader(
            hint, accept_multiple_files=True, key=uploader, on_change=uploaded, width=380, **options
        )
        if error := state.get(f"refusal-{key}"):  # it stays, or a rerun could take it away unread
            show_error(error)
    return menu


def _files(parameter: str, current: str, choose: Callable[[str], None]) -> None:
    def keep(files: list[UploadedFile]) -> None:
        # A stand-off file is read together with its treebank, so it goes last.
        for file in sorted(files, key=lambda file: "-up-" in file.name):
            choose(corpora.add(file.name, file.getvalue()))

    def remove() -> None:
        corpora.remove(current)
        choose(corpora.names()[0])

    hint = "CoNLL-U, CoNLL-2009 and their relatives, or plain text"
    menu = upload_menu("Open a file", hint, keep, key=f"files-{parameter}")
    if corpora.is_upload(current):
        menu.button(
            f"Remove the upload {escape(current)}",
            icon=":material/delete:",
            on_click=remove,
            key=f"remove-{parameter}",
        )


def _broken(broken: list[tuple[int, InputError]], key: str) -> None:
    with st.popover(f"{len(broken):,} broken", icon=":material/warning:", key=key):
        st.write(f"{counted(len(broken), 'sentence')} could not be read. The rest work as usual.")
        listed = broken[:MOST_BROKEN_LISTED]
        st.write("\n".join(f"- Sentence {number}, {escape(message(error))}" for number, error in listed))
