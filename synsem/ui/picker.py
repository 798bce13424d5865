"""Choosing a corpus, a sentence and a model. The choices live in the URL, so a reload keeps them."""

from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache
from typing import Any

import streamlit as st

from synsem.drawing.text import shortened
from synsem.errors import InputError
from synsem.formats import Broken
from synsem.ui import corpora, models, page, url
from synsem.ui.corpora import Corpus
from synsem.ui.text import counted, escape, message, show_error

MOST_LISTED = 200  # a browser takes a second to rebuild a list of ten thousand, so more are searched here
MOST_FOUND = 50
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
    if corpus.broken:
        _broken(corpus)
    return corpus


def pick_sentence(corpus: Corpus, *, navigate: Navigate = url.update) -> int:
    """A searchable list with previous and next buttons. Returns the number, which may be a broken one's."""

    def choose(number: int) -> None:
        navigate(corpus=corpus.name, sentence=number)

    titles, total = _titles(corpus), len(corpus.items)
    number = min(max(url.number("sentence", next(iter(corpus.numbered))), 1), total)
    if total <= MOST_LISTED:
        current = titles[number - 1]
        select(
            "Sentence",
            titles,
            current,
            lambda title: choose(_number(title)),
            key="sentence",
            filter_mode="contains",
        )
    else:
        _search(corpus, number, choose)
    for name, icon, target in (("Previous", "left", number - 1), ("Next", "right", number + 1)):
        st.button(
            f"{name} sentence",
            icon=f":material/chevron_{icon}:",
            key=f"icon-only-{name}",
            disabled=not 1 <= target <= total,
            on_click=choose,
            args=(target,),
        )
    return number


def pick_model(
    parameter: str = "model", *, label: str = "Model", navigate: Navigate = url.update, **options: Any
) -> str:
    def choose(name: str) -> None:
        navigate(**{parameter: name})

    names = models.names()
    name = st.query_params.get(parameter) or names[0]
    options = {"label_visibility": "visible", **options}
    select(label, names, name, choose, key=parameter, **options)
    return name


def select(
    label: str, choices: Sequence[str], value: str, choose: Callable[[str], None], *, key: str, **options: Any
) -> None:
    """A selectbox that shows `value`, wherever that is kept, and reports a new one to `choose`."""
    key = f"pick-{key}"
    preset(key, value if value in choices else None)
    st.selectbox(
        label,
        choices,
        key=key,
        on_change=lambda: choose(st.session_state[key]) if st.session_state[key] is not None else None,
        **{"label_visibility": "collapsed", **options},
    )


def switch(
    label: str,
    choices: Mapping[Any, str],
    value: str,
    choose: Callable[[str], None],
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


def _search(corpus: Corpus, number: int, choose: Callable[[int], None]) -> None:
    state, titles = st.session_state, _titles(corpus)

    def close_and_choose(title: str) -> None:
        page.close_menu("sentence-search")
        choose(_number(title))

    current = titles[number - 1]
    with st.container(key="sentence-search", width="stretch"):
        panel = page.menu(escape(current), "sentence-search", width="stretch", wrap=False)
    hint = f"Words, a number or an id, among {len(titles):,} sentences"
    wanted = panel.text_input(
        "Search",
        placeholder=hint,
        type="search",
        live="150ms",
        label_visibility="collapsed",
        key=f"sentence-wanted-{corpus.name}",
    )
    if wanted := wanted.strip().casefold():
        numbers = (
            [int(wanted)]
            if wanted.isdecimal() and len(wanted) < 10 and 0 < int(wanted) <= len(titles)
            else []
        )
        numbers += (
            at for at, text in _searchable(corpus).items() if wanted in text and at not in numbers[:1]
        )
    else:
        numbers = list(range(max(number - 2, 1), len(titles) + 1))
    found = [titles[at - 1] for at in numbers[:MOST_FOUND]]
    preset("sentence-found", current if current in found else None)
    panel.container(height=320, width=560, border=False).radio(
        "Sentence",
        found,
        format_func=escape,
        key="sentence-found",
        on_change=lambda: close_and_choose(state["sentence-found"]) if state["sentence-found"] else None,
        label_visibility="collapsed",
    )
    if wanted:
        panel.caption(
            f"{len(numbers):,} found" + f"; these are the first {MOST_FOUND}" * (len(numbers) > MOST_FOUND)
        )


def _number(title: str) -> int:
    return int(title.partition(".")[0])


@lru_cache(maxsize=4)
def _searchable(corpus: Corpus) -> dict[int, str]:
    return {
        number: f"{item.text} {item.sent_id or ''}".casefold() for number, item in corpus.numbered.items()
    }


@lru_cache(maxsize=16)
def _titles(corpus: Corpus) -> list[str]:
    return [
        f"{number}. ⚠ {item.error.cause}"
        if isinstance(item, Broken)
        else f"{number}. {shortened(item.text, 200)}"
        for number, item in enumerate(corpus.items, 1)
    ]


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


def _broken(corpus: Corpus) -> None:
    with st.popover(f"{len(corpus.broken):,} broken", icon=":material/warning:"):
        st.write(f"{counted(len(corpus.broken), 'sentence')} could not be read. The rest work as usual.")
        listed = list(corpus.broken.items())[:MOST_BROKEN_LISTED]
        st.write("\n".join(f"- Sentence {number}, {escape(message(item.error))}" for number, item in listed))
