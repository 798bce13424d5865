"""The page's layout: sources and scores, a view with its hits beside it, and the chosen hit below."""

import pandas as pd
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from synsem.analysis.errors import Analysis
from synsem.analysis.errors.comparison import metrics_of
from synsem.ui import page
from synsem.ui.errors import place, runs
from synsem.ui.errors.hits import show_hits
from synsem.ui.errors.overlay import show_hit
from synsem.ui.errors.views import VIEWS
from synsem.ui.tables import csv_button
from synsem.ui.text import counted, escape

SAMPLE_REMARK = ", model-labelled: no measure of accuracy"


def show_errors(tools: DeltaGenerator) -> None:
    st.html(page.WEB / "errors.css")
    with page.row("sources"):
        st.markdown("Gold", width="content")
        corpus = runs.pick_gold()
        st.markdown("against", width="content")
        choice = runs.pick_system()
        status = st.container(key="status")
    with status:
        run = runs.run(corpus, choice)
        if run and run.is_complete:
            is_sample = corpus.name == runs.SAMPLE
            st.caption(counted(len(run.analysis.gold), "sentence") + SAMPLE_REMARK * is_sample)
    if run is None:
        return
    with tools:
        _scores(run.analysis, run.is_complete)
    with st.container(key="remarks"):
        for remark in runs.remembered(_remarks, run.analysis):
            st.warning(escape(remark))
    with page.row("views"):
        available = VIEWS if run.analysis.layers else {"Breakpoints": VIEWS["Breakpoints"]}
        view = place.switch("view", available, "View")
        options = st.container(
            horizontal=True, horizontal_alignment="right", vertical_alignment="center", gap="xsmall"
        )
    left, right = st.columns((9, 11), gap="medium")
    with left, st.container(gap="xxsmall"):
        hits = view(run, options)
    if hits is None:
        return
    with right, st.container(gap="xxsmall"):
        chosen = show_hits(run.analysis, hits)
    if chosen is not None:
        with st.container(key="hit", gap="xxsmall"):
            show_hit(run, hits, chosen)


def _scores(analysis: Analysis, is_complete: bool) -> None:
    scores = analysis.scores
    headline = [
        f"<span>{name} <b>{getattr(scores, attribute):.2f}</b></span>"
        for name, attribute in metrics_of(analysis).items()
    ]
    if not headline:
        return
    so_far = "" if is_complete else "<em>So far:</em>"
    st.html(f'<p class="scores">{so_far}{"".join(headline)}</p>', width="content")
    entries = (scores.as_dict() | scores.tagging_dict()).items()
    rows = pd.DataFrame(
        [(name.replace("_", " "), it["percent"], it.get("correct"), it.get("total")) for name, it in entries],
        columns=["score", "percent", "correct", "total"],
    ).astype({"correct": "Int64", "total": "Int64"})
    with st.popover("All scores", icon=":material/table:", key="icon-only-scores"):
        st.caption(f"The CoNLL-2009 scorer's figures for {counted(scores.counts.sentences, 'sentence')}.")
        number = st.column_config.NumberColumn
        styles = {
            "percent": number(format="%.2f"),
            "correct": number(format="%,d"),
            "total": number(format="%,d"),
        }
        st.dataframe(rows, hide_index=True, width=480, height=352, placeholder="", column_config=styles)
        csv_button(rows, "scores")


def _remarks(analysis: Analysis) -> list[str]:
    remarks = []
    if not analysis.layers:
        remarks.append(
            "Nothing can be scored: the gold corpus has no parses of the kind that the system makes."
        )
    if analysis.model and (mismatch := analysis.model.parser.mismatch(list(analysis.gold.values()))):
        remarks.append(mismatch)
    return remarks
