"""Two systems: whether their scores really differ, and where their errors do."""

import pandas as pd
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from synsem.analysis.errors import differences, paired_bootstrap
from synsem.analysis.errors.breakdowns import label_groups
from synsem.ui import page
from synsem.ui.errors import place, runs
from synsem.ui.errors.bars import HEIGHT, Series, show_bars
from synsem.ui.errors.hits import Hits
from synsem.ui.errors.runs import Run, remembered
from synsem.ui.errors.views.common import layers
from synsem.ui.tables import csv_button

SIDES = {"a": "accent", "b": "notice"}  # with their colours


def show_comparison(run: Run, options: DeltaGenerator) -> Hits | None:
    with options:
        st.markdown("System A, above, against B:", width="content")
        choice = runs.pick_system("b-")
    other = runs.run(run.corpus, choice)
    if other is None or not (run.is_complete and other.is_complete):
        st.info("The comparison starts once both systems have been analysed.")
        return None
    if not layers(run, other):
        st.info("The two systems have no kind of arc in common.")
        return None
    intervals = remembered(paired_bootstrap, run.analysis, other.analysis)
    with page.row():
        st.html(_intervals_html(intervals))
        with st.container(width=135, gap="xxsmall"):
            csv_button(intervals, "comparison", width="stretch")
            layer = place.menu("layer", layers(run, other), "Layer")
    rows = remembered(differences, run.analysis, other.analysis)
    rows = rows[rows.layer == layer]
    groups = label_groups(rows, "gold")
    counts = pd.DataFrame({side: groups[rows.wrong_in == side].value_counts() for side in SIDES})
    counts = counts.loc[counts.sum(axis=1).loc[lambda total: total > 0].sort_values(ascending=False).index]
    series = [
        Series(
            side,
            f"only {side.upper()} is wrong",
            colour,
            counts[side].tolist(),
            counts[side].map(str).tolist(),
        )
        for side, colour in SIDES.items()
    ]
    if len(counts):
        show_bars(counts.index.tolist(), series, HEIGHT - 22 * (len(intervals) + 1))
    match place.picked():
        case [label, side] if side in SIDES:
            chosen = rows[(groups == label) & (rows.wrong_in == side)]
            return Hits(f"on {label} that only {side.upper()} makes", chosen, other=other)
    return Hits("that only one of the two makes", rows, other=other)


def _intervals_html(intervals: pd.DataFrame) -> str:
    lines = ["<th><th>A<th>B<th>B − A<th colspan=2>95% paired bootstrap interval"]
    for score, a, b, difference, low, high in intervals.itertuples(index=False):
        verdict = "B is better" if low > 0 else "A is better" if high < 0 else "may be chance"
        cells = (f"{a:.2f}", f"{b:.2f}", f"<b>{difference:+.2f}</b>", f"{low:+.2f} to {high:+.2f}", verdict)
        lines.append(f"<th>{score}<td>{'<td>'.join(cells)}")
    return f'<table class="intervals"><tr>{"<tr>".join(lines)}</table>'
