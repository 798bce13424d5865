"""Choosing a sentence: from a list, or by searching a large corpus."""

from collections.abc import Callable
from functools import lru_cache

import streamlit as st

from synsem.drawing.text import isolated, shortened
from synsem.formats import Broken
from synsem.ui import page, picker, url
from synsem.ui.catalogue import catalogue
from synsem.ui.corpora import Corpus
from synsem.ui.debugger import place
from synsem.ui.text import escape

MOST_LISTED = 200  # a browser takes a second to rebuild a list of ten thousand, so more are searched here
MOST_FOUND = 50
SEARCH = "sentence-search"


def pick_sentence(corpus: Corpus) -> int:
    """A searchable list with previous and next buttons. Returns the number, which may be a broken one's."""

    def choose(number: int) -> None:
        place.move(corpus=corpus.name, sentence=number)

    total = len(corpus.items)
    number = min(max(url.number("sentence", 0) or next(corpus.readable())[0], 1), total)
    if total <= MOST_LISTED:
        titles = {at: _title(corpus, at) for at in range(1, total + 1)}
        picker.select("Sentence", titles, number, choose, key="sentence", filter_mode="contains")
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


def _search(corpus: Corpus, number: int, choose: Callable[[int], None]) -> None:
    total, texts = len(corpus.items), catalogue(corpus).searchable

    def close_and_choose(chosen: int) -> None:
        page.close_menu(SEARCH)
        choose(chosen)

    with st.container(key=SEARCH, width="stretch"):
        menu = page.menu(escape(_title(corpus, number)), SEARCH, width="stretch", wrap=False)
    wanted = menu.text_input(
        "Search",
        placeholder=f"Words, a number or an id, among {total:,} sentences",
        type="search",
        live="150ms",
        label_visibility="collapsed",
        key=f"sentence-wanted-{corpus.name}",
    )
    numbers: list[int] | range = range(max(number - 2, 1), total + 1)
    if wanted := wanted.strip().casefold():
        named = [int(wanted)] if wanted.isdecimal() and len(wanted) < 10 and 0 < int(wanted) <= total else []
        numbers = named + [at for at, text in enumerate(texts, 1) if wanted in text and at not in named]
    titles = {at: _title(corpus, at) for at in numbers[:MOST_FOUND]}
    with menu.container(height=320, width=560, border=False, key="sentences-found"):
        picker.radio("Sentence", titles, number, close_and_choose, key="found", label_visibility="collapsed")
    if wanted:
        so_far = f" in the {len(texts):,} checked so far" * (len(texts) < total)
        first = f"; these are the first {MOST_FOUND}" * (len(numbers) > MOST_FOUND)
        menu.caption(f"{len(numbers):,} found{so_far}{first}")


@lru_cache(maxsize=1024)
def _title(corpus: Corpus, number: int) -> str:
    item = corpus.items[number - 1]
    return (
        f"{number}. ⚠ {item.error.cause}"
        if isinstance(item, Broken)
        else f"{number}. {isolated(shortened(item.text, 200))}"
    )
