"""Choosing a corpus, and controls whose values live elsewhere: mostly in the URL, which a reload keeps."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, TypeVar

import streamlit as st

from synsem.errors import InputError
from synsem.ui import corpora, page, url
from synsem.ui.catalogue import catalogue, keep_filling
from synsem.ui.corpora import Corpus
from synsem.ui.text import counted, escape, message, show_error

MOST_BROKEN_LISTED = 50

Value = TypeVar("Value")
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


def select(
    label: str,
    choices: Sequence[Value] | Mapping[Value, str],
    value: Value,
    choose: Callable[[Value], object],
    *,
    key: str,
    **options: Any,
) -> None:
    """A selectbox that shows `value`, wherever that is kept, and reports a new one to `choose`.

    A mapping gives the text of each choice.
    """
    key, state = f"pick-{key}", st.session_state
    texts = choices if isinstance(choices, Mapping) else {choice: str(choice) for choice in choices}
    # Streamlit knows a choice by its text, and sends a new value only when that is set.
    if state.get(f"{key}-text") != texts.get(value):
        state.pop(key, None)
    state[f"{key}-text"] = texts.get(value)
    preset(key, value if value in texts else None)
    st.selectbox(
        label,
        list(texts),
        key=key,
        on_change=lambda: None if state[key] is None else choose(state[key]),
        **{"label_visibility": "collapsed", "format_func": texts.__getitem__, **options},
    )


def switch(
    label: str,
    choices: Mapping[Value, str],
    value: Value,
    choose: Callable[[Value], object],
    *,
    key: str,
    **options: Any,
) -> None:
    """As `select`, in a row of buttons. `choices` has the text of each."""
    key = f"switch-{key}"
    preset(key, value)
    st.segmented_control(
        label,
        list(choices),
        format_func=choices.__getitem__,
        key=key,
        required=True,
        on_change=lambda: choose(st.session_state[key]),
        label_visibility="collapsed",
        **options,
    )


def preset(key: str, value: object) -> None:
    """Give a widget its value. Setting the one it already has would wipe what is being typed into it."""
    if key not in st.session_state or st.session_state[key] != value:
        st.session_state[key] = value


def _files(parameter: str, current: str, choose: Callable[[str], None]) -> None:
    state = st.session_state
    # A new key empties the uploader once its files are kept.
    key = f"upload-{parameter}-{state.get('uploads', 0)}"
    panel, failure = f"icon-only-files-{parameter}", f"upload-error-{parameter}"

    def keep() -> None:
        state.uploads = state.get("uploads", 0) + 1
        try:
            # A stand-off file is read together with its treebank, so it goes last.
            for file in sorted(state[key], key=lambda file: "-up-" in file.name):
                choose(corpora.add(file.name, file.getvalue()))
            page.close_menu(panel)
        except InputError as error:
            state[failure] = error

    def remove() -> None:
        corpora.remove(current)
        page.close_menu(panel)
        choose(corpora.names()[0])

    with page.menu("Open a file", panel, icon=":material/upload_file:"):
        st.file_uploader(
            "CoNLL-U, CoNLL-2009 and their relatives, or plain text",
            accept_multiple_files=True,
            key=key,
            on_change=keep,
            width=380,
        )
        if error := state.pop(failure, None):
            show_error(error)
        if corpora.is_upload(current):
            st.button(f"Remove the upload {escape(current)}", icon=":material/delete:", on_click=remove)


def _broken(broken: list[tuple[int, InputError]], key: str) -> None:
    with st.popover(f"{len(broken):,} broken", icon=":material/warning:", key=key):
        st.write(f"{counted(len(broken), 'sentence')} could not be read. The rest work as usual.")
        listed = broken[:MOST_BROKEN_LISTED]
        st.write("\n".join(f"- Sentence {number}, {escape(message(error))}" for number, error in listed))
