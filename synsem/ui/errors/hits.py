"""The list of errors or steps that a view has picked out, and moving from one to the next."""

from typing import NamedTuple

import numpy as np
import pandas as pd
import streamlit as st

from synsem.analysis.errors import Analysis
from synsem.drawing.text import isolated, shortened
from synsem.sentence import Sentence
from synsem.ui import page, picker, url
from synsem.ui.errors import place
from synsem.ui.errors.runs import Run
from synsem.ui.errors.wording import Row, action_text, error_text, percentage
from synsem.ui.tables import csv_button
from synsem.ui.text import counted, escape

PAGE = 8
MOST_DOWNLOADED = 250_000
CONTEXT = 3  # words on each side


class Hits(NamedTuple):
    """Rows of `errors` or of `steps`."""

    about: str  # plain text, after the count
    rows: pd.DataFrame
    places: np.ndarray | None = None  # which of the rows; by default, all
    other: Run | None = None  # in a comparison
    origins: pd.DataFrame | None = None  # all the errors with their origins, once those are known

    @property
    def total(self) -> int:
        return len(self.rows if self.places is None else self.places)

    def between(self, first: int, last: int) -> pd.DataFrame:
        return self.rows.iloc[slice(first, last) if self.places is None else self.places[first:last]]


def is_error(row: Row) -> bool:
    return hasattr(row, "verdict")


def word_of(row: Row) -> int:
    return row.word if is_error(row) else row.b


def show_hits(analysis: Analysis, hits: Hits) -> Row | None:
    """Returns the chosen one."""
    total = hits.total
    number = min(max(url.number("hit", 1), 1), total)
    with page.row("hits-bar"):
        noun = "error" if "verdict" in hits.rows else "step"
        st.markdown(f"**{counted(total, noun)}** {escape(hits.about)}", width="stretch")
        if place.picked():
            st.button("Show all", icon=":material/close:", key="icon-only-unpick", on_click=place.go)
        if not total:
            return None
        _pager(number, total)
        csv_button(
            lambda: _with_text(analysis, hits.between(0, total)),
            "hits",
            key="icon-only-hits",
            disabled=total > MOST_DOWNLOADED,
            help=f"Download as CSV, up to {MOST_DOWNLOADED:,} rows",
        )
    first = (number - 1) // PAGE * PAGE
    rows: dict[int, Row] = dict(enumerate(hits.between(first, first + PAGE).itertuples(), first + 1))
    st.radio(
        "Hits",
        list(rows),
        format_func=lambda hit: _line(analysis.gold[rows[hit].sentence], rows[hit]),
        label_visibility="collapsed",
        width="stretch",
        **picker.bound("hits", number, place.go_to_hit),
    )
    return rows[number]


def _pager(number: int, total: int) -> None:
    def move(label: str, icon: str, target: int) -> None:
        target = min(max(target, 1), total)
        st.button(
            label,
            icon=f":material/{icon}:",
            key=f"icon-only-{icon}",
            disabled=target == number,
            on_click=place.go_to_hit,
            args=(target,),
        )

    move("Previous page", "keyboard_double_arrow_left", (number - 1) // PAGE * PAGE - PAGE + 1)
    move("Previous hit", "chevron_left", number - 1)
    st.caption(f"{number:,}", width="content")
    move("Next hit", "chevron_right", number + 1)
    move("Next page", "keyboard_double_arrow_right", (number - 1) // PAGE * PAGE + PAGE + 1)


def _line(sentence: Sentence, row: Row) -> str:
    word = word_of(row) or len(sentence)
    near = range(max(word - CONTEXT, 1), min(word + CONTEXT, len(sentence)) + 1)
    forms = {at: escape(shortened(sentence.forms[at - 1])) for at in near}
    words = " ".join(f"**{form}**" if at == word else form for at, form in forms.items())
    if is_error(row):
        what = f"**Only {row.wrong_in.upper()}:**" if hasattr(row, "wrong_in") else ""
        what += f" {escape(error_text(sentence, row))}"
    else:
        what = escape(f"{action_text(row.action, row.label)} {percentage(row.probability)}")
        what += f" · cost {row.cost:.0f}" if row.cost > 0 else ""
    return f"`{row.sentence}` {what} &ensp; {isolated(f' *{words}* ')}".rstrip()


def _with_text(analysis: Analysis, rows: pd.DataFrame) -> pd.DataFrame:
    texts = {number: analysis.gold[number].text for number in rows.sentence.unique().tolist()}
    if "word" in rows:
        places = zip(rows.sentence.tolist(), rows.word.tolist())
        rows = rows.assign(form=[analysis.gold[number].forms[word - 1] for number, word in places])
    return rows.assign(text=rows.sentence.map(texts))
