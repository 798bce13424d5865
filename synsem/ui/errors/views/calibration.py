"""A reliability diagram of the actions that the model chose."""

import numpy as np
import pandas as pd
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from synsem.analysis.errors import Analysis, calibration
from synsem.analysis.errors.calibration import BINS, bin_of, mean_gap
from synsem.transitions import Transition
from synsem.ui.errors import place
from synsem.ui.errors.bars import HEIGHT
from synsem.ui.errors.hits import Hits
from synsem.ui.errors.runs import Run, remembered
from synsem.ui.errors.views.common import has_steps
from synsem.ui.page import colours
from synsem.ui.plots import bar_colours, show_chart
from synsem.ui.tables import csv_button

PHASES = {"All actions": None, "Syntactic": False, "Semantic": True}


def show_calibration(run: Run, options: DeltaGenerator) -> Hits | None:
    if not has_steps(run):
        return None
    with options:
        is_semantic = place.switch("phase", PHASES, "Actions")
        rows = remembered(_table, run.analysis, is_semantic)
        csv_button(rows, "calibration", key="icon-only-table")
    if rows.empty:
        st.info("There are no such actions with a gold parse to judge them by.")
        return None
    st.markdown(f"Expected calibration error **{mean_gap(rows):.2%}** over {rows.steps.sum():,} actions")
    _show_diagram(rows)
    for number, low, high in rows[["low", "high"]].itertuples():
        if place.picked() == [str(number)]:
            places = remembered(_steps, run.analysis, is_semantic, number)
            return Hits(f"at {low:.0%} to {high:.0%}, mistakes first", run.analysis.steps, places)
    places = remembered(_steps, run.analysis, is_semantic, None)
    return Hits("that were mistakes, the most confident first", run.analysis.steps, places)


def _in_phase(steps: pd.DataFrame, is_semantic: bool | None) -> np.ndarray:
    return np.array([is_semantic in (None, each.is_semantic) for each in Transition])[
        steps.action.array.codes
    ]


def _table(analysis: Analysis, is_semantic: bool | None) -> pd.DataFrame:
    steps = analysis.steps
    return calibration(steps.assign(cost=steps.cost.where(_in_phase(steps, is_semantic))))


def _steps(analysis: Analysis, is_semantic: bool | None, number: int | None) -> np.ndarray:
    probabilities, costs = analysis.steps.probability.to_numpy(), analysis.steps.cost.to_numpy()
    chosen = _in_phase(analysis.steps, is_semantic)
    if number is None:
        mistakes = np.flatnonzero(chosen & (costs > 0))
        return mistakes[np.argsort(-probabilities[mistakes], kind="stable")]
    chosen &= bin_of(probabilities) == number
    return np.concatenate([np.flatnonzero(chosen & (costs > 0)), np.flatnonzero(chosen & (costs == 0))])


def _show_diagram(rows: pd.DataFrame) -> None:
    palette, numbers = colours(), [str(number) for number in rows.index]
    bars = {
        "type": "bar",
        "name": "share that was right (and how many steps)",
        "x": ((rows.low + rows.high) / 2).tolist(),
        "y": rows.accuracy.clip(lower=0.02).tolist(),  # even a bar of none must take a click
        "width": 0.92 / BINS,
        "text": [f"{steps:,}" for steps in rows.steps],
        "textposition": "outside",
        "constraintext": "none",
        "textfont": {"size": 11, "color": palette["muted"]},
        "hovertext": [f"{a:.1%} right at {c:.1%} on average" for a, c in zip(rows.accuracy, rows.confidence)],
        "hoverinfo": "text",
        "marker": {"color": bar_colours("accent", (place.picked() in ([], [it]) for it in numbers))},
    }
    ideal = {
        "type": "scatter",
        "name": "calibrated",
        "mode": "lines",
        "x": [0, 1],
        "y": [0, 1],
        "hoverinfo": "skip",
        "line": {"color": palette["notice"], "dash": "dot", "width": 2},
    }
    layout = {
        "xaxis": {
            "range": [0, 1],
            "tickformat": ".0%",
            "title": {"text": "probability of the action", "standoff": 4},
        },
        "yaxis": {"range": [0, 1.12], "tickformat": ".0%"},
        "legend": {"x": 0, "xanchor": "left", "itemclick": False, "itemdoubleclick": False},
        "margin": {"r": 20},
    }
    with st.container(key="chart"):
        show_chart(
            [bars, ideal],
            layout,
            key="calibration",
            height=HEIGHT - 28,
            on_point=lambda bar: place.go(pick=numbers[bar["point_index"]]),
        )
