"""A corpus at a glance: coverage, failures by cause and length, and a table that opens each sentence."""

from typing import TYPE_CHECKING

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from synsem.analysis.oracle import Outcome, Survey, summary
from synsem.sentence import Sentence
from synsem.ui import page, picker, url
from synsem.ui.corpora import Corpus
from synsem.ui.oracle.selection import LISTS, NO_FILTERS, Selection, lists_of
from synsem.ui.plots import margin_for, show_chart
from synsem.ui.tables import csv_button
from synsem.ui.text import counted

if TYPE_CHECKING:
    from pandas import DataFrame

CHART_HEIGHT, ROW_HEIGHT = 150, 33
ROWS_UNDER_CHARTS, ROWS_ALONE = 7, 13  # what fits a screen 720 pixels high
MOST_ROWS = 1000  # on the page; the CSV has them all
COLUMN_WIDTHS = {"sentence": 75, "words": 60, "cause": 150, "lost": 300, "text": 600}


def show_overview(corpus: Corpus, survey: Survey, selection: Selection, controls: DeltaGenerator) -> None:
    with controls:
        st.caption(
            "How much of a gold corpus the transitions can build, and why the rest fails.", width="stretch"
        )
        csv_button(lambda: _figures(survey), f"{corpus.name}-oracle-figures", label="Figures as CSV")
        listed, stem = selection.of(survey), f"{corpus.name}-oracle-{selection.show}"
        csv_button(lambda: _table(corpus, listed), stem, label="Table as CSV", disabled=not listed)
    for column, (name, share) in zip(st.columns(len(survey.shares)), survey.shares.items()):
        counts = f"{share.part:,} of {share.whole:,}"
        column.metric(name, share.percent, counts, delta_color="off", delta_arrow="off")
    if bounded := sum(not outcome.exact for outcome in survey.outcomes):
        st.warning(f"The search hit its bound on {counted(bounded, 'sentence')}, which may lose too much.")
    if survey.failures:
        left, right = st.columns(2, gap="large")
        with left:
            _chart_causes(survey, selection)
        with right:
            _chart_lengths(survey, selection)
    _show_list(corpus, survey, selection, listed)


def _chart_causes(survey: Survey, selection: Selection) -> None:
    st.markdown("**Failures by cause**")
    causes, counts = list(map(str, survey.by_cause)), list(survey.by_cause.values())
    bars = {"y": causes, "x": counts, "text": counts, "orientation": "h", **_bars(causes, selection.cause)}
    show_chart(
        [{**bars, "hovertemplate": "%{y}: %{x}<extra></extra>"}],
        {
            "xaxis": {"visible": False, "range": [0, max(counts) * 1.12]},
            "yaxis": {"autorange": "reversed", "showgrid": False},
            "margin": {"l": margin_for(causes)},
        },
        key="causes",
        height=CHART_HEIGHT,
        on_point=lambda point: url.update(show=None, cause=point["y"]),
    )


def _chart_lengths(survey: Survey, selection: Selection) -> None:
    st.markdown("**Share of sentences that fail, by length in words**")
    bands, shares = list(survey.by_length), survey.by_length.values()
    rates = [share.part / (share.whole or 1) for share in shares]
    texts = [f"{share.part:,} of {share.whole:,}" if share.whole else "" for share in shares]
    bars = {"x": bands, "y": rates, "text": texts, **_bars(bands, selection.length)}
    show_chart(
        [{**bars, "hovertemplate": "%{x} words: %{y:.1%}<extra></extra>"}],
        {"xaxis": {"type": "category"}, "yaxis": {"tickformat": "~%", "range": [0, max(rates) * 1.25 or 1]}},
        key="lengths",
        height=CHART_HEIGHT,
        on_point=lambda point: url.update(show=None, length=point["x"]),
    )


def _bars(names: list[str], chosen: str | None) -> dict[str, object]:
    palette = page.colours()
    marker = {"color": [palette["role" if chosen in (None, name) else "line"] for name in names]}
    return {"type": "bar", "marker": marker, "textposition": "outside", "cliponaxis": False}


def _show_list(corpus: Corpus, survey: Survey, selection: Selection, listed: list[Outcome]) -> None:
    with page.row():
        picker.switch(
            "Sentences to list",
            {name: LISTS[name][0] for name in lists_of(survey)},
            selection.show,
            lambda it: url.update(show=it, **NO_FILTERS),
            key="list",
        )
        for name, label in (("cause", selection.cause), ("length", selection.length)):
            if label:
                text = f"{label} words" if name == "length" else label
                st.button(text, icon=":material/close:", on_click=url.update, kwargs={name: None})
        first = f", of which these are the first {MOST_ROWS:,}" * (len(listed) > MOST_ROWS)
        st.caption(counted(len(listed), "sentence") + first + ". Click one to open it." * bool(listed))
    if not listed:
        if not survey.failures and selection.show == "failures":
            st.success("The oracle derives every sentence in full.", icon=":material/check_circle:")
        return

    def open_sentence() -> None:
        for row, _ in st.session_state["oracle-table"].selection.cells:
            url.update(sentence=listed[row].number)

    table = _table(corpus, listed[:MOST_ROWS])
    widths = COLUMN_WIDTHS | ({"lost": 450} if any(outcome.problem for outcome in listed) else {})
    st.dataframe(
        table,
        key="oracle-table",
        on_select=open_sentence,
        selection_mode="single-cell",
        hide_index=True,
        height=(min(len(listed), ROWS_UNDER_CHARTS if survey.failures else ROWS_ALONE) + 1) * ROW_HEIGHT + 2,
        row_height=ROW_HEIGHT,
        column_order=[name for name in table if table[name].any()],
        column_config={name: st.column_config.Column(width=width) for name, width in widths.items()},
    )


def _table(corpus: Corpus, outcomes: list[Outcome]) -> DataFrame:
    from pandas import DataFrame

    rows = []
    for outcome in outcomes:
        item = corpus.items[outcome.number - 1]
        gold = item if isinstance(item, Sentence) else None
        rows.append(
            {
                "sentence": outcome.number,
                "words": outcome.words,
                "cause": ", ".join(outcome.causes),
                "lost": summary(gold, outcome) if gold else outcome.problem,
                "swaps": outcome.swaps,
                "fetches": outcome.fetches,
                "lifts": outcome.lifts,
                "text": gold.text if gold else "",
            }
        )
    return DataFrame(rows)


def _figures(survey: Survey) -> DataFrame:
    from pandas import DataFrame

    rows = [(name, *share) for name, share in survey.shares.items()]
    rows += [(f"Failures: {cause}", count, len(survey.outcomes)) for cause, count in survey.by_cause.items()]
    rows += [(f"Failures: {band} words", *share) for band, share in survey.by_length.items()]
    return DataFrame(rows, columns=["figure", "count", "of"])
