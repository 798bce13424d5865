"""Confusion matrices for labels, roles, senses and actions."""

from collections import Counter
from typing import Any

import pandas as pd
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from synsem.analysis.errors import Analysis
from synsem.analysis.errors.breakdowns import Confused, confused, confusions, renamed
from synsem.drawing.text import shortened
from synsem.transitions import Transition
from synsem.ui.errors import place
from synsem.ui.errors.bars import HEIGHT
from synsem.ui.errors.hits import Hits
from synsem.ui.errors.runs import Run, remembered
from synsem.ui.errors.views.common import has_steps, layers
from synsem.ui.page import colours
from synsem.ui.plots import plot_text, show_chart
from synsem.ui.tables import csv_button

MOST_CLASSES = 12
OTHERS = "(others)"
DIAGONALS = {"dependency": "right label, wrong head", "action": "right transition, wrong label"}


def show_confusions(run: Run, options: DeltaGenerator) -> Hits | None:
    analysis = run.analysis
    with options:
        of: Any = place.switch("layer", {**layers(run), "Actions": "action"}, "Confusions of")
    if of == "action" and not has_steps(run):
        return None
    with options:
        csv_button(lambda: confusions(analysis, of), f"{of}-confusions", key="icon-only-table")
    pairs, classes, cells = remembered(_matrix, analysis, of)
    if len(cells):
        _show_matrix(classes, cells, of)
    else:
        st.info("Nothing was confused.")
    match place.picked():
        case [gold, predicted]:
            same = gold == predicted != OTHERS and DIAGONALS.get(of)
            about = f"with {gold}: {same}" if same else f"with {predicted} in place of {gold}"
            return Hits(about, pairs.rows[(pairs.gold == gold) & (pairs.predicted == predicted)])
    return Hits("in all. Click a cell to narrow them down.", pairs.rows)


def _matrix(analysis: Analysis, of: Any) -> tuple[Confused, list[str], pd.DataFrame]:
    """The classes with the most errors, and one more for all the others."""
    pairs = confused(analysis, of)
    errors: Counter[str] = Counter()
    for gold, predicted, count in pairs.counts().itertuples(index=False):
        errors.update({gold: count})
        errors.update({predicted: count})
    classes = [name for name, _ in errors.most_common()]
    if of == "action":
        classes = [str(transition) for transition in Transition if str(transition) in errors]
    if len(classes) > MOST_CLASSES:
        classes[MOST_CLASSES - 1 :] = [OTHERS]
    sides = (renamed(side, lambda name: name if name in classes else OTHERS) for side in pairs[1:])
    pairs = Confused(pairs.rows, *sides)
    return pairs, classes, pairs.counts()


def _show_matrix(classes: list[str], cells: pd.DataFrame, of: str) -> None:
    """The cells are bars, because Streamlit reports no clicks on a heat map."""
    palette, pairs = colours(), [list(pair) for pair in zip(cells.gold, cells.predicted)]
    darkest = cells["count"][(cells.gold != OTHERS) | (cells.predicted != OTHERS)].max()
    shades = ((cells["count"] / darkest).fillna(1).clip(upper=1) ** 0.5).tolist()
    wanted, chosen = ("right action", "action taken") if of == "action" else ("gold", "predicted")
    tips = [
        f"{wanted}: {plot_text(gold)}<br>{chosen}: {plot_text(predicted)}"
        + (f"<br>{DIAGONALS[of]}" if gold == predicted != OTHERS and of in DIAGONALS else "")
        for gold, predicted in pairs
    ]
    trace = {
        "type": "bar",
        "x": [classes.index(predicted) for _, predicted in pairs],
        "base": [classes.index(gold) - 0.46 for gold, _ in pairs],
        "y": [0.92] * len(pairs),
        "width": 0.96,
        "text": [str(count) if count < 10_000 else f"{count // 1000}k" for count in cells["count"]],
        "textposition": "inside",
        "insidetextanchor": "middle",
        "constraintext": "none",
        "textangle": 0,
        "textfont": {"size": 11, "color": [palette["paper" if shade > 0.65 else "ink"] for shade in shades]},
        "hovertext": tips,
        "hoverinfo": "text",
        "marker": {
            "color": shades,
            "cmin": 0,
            "cmax": 1,
            "colorscale": [[0, palette["wrong-tint"]], [1, palette["wrong"]]],
            "line": {"color": palette["ink"], "width": [2 * (pair == place.picked()) for pair in pairs]},
        },
    }
    ticks = {
        "tickvals": list(range(len(classes))),
        "ticktext": [plot_text(shortened(name, 12)) for name in classes],
        "tickfont": {"size": 11, "color": palette["ink"]},
        "showgrid": False,
    }
    below = f"{chosen} (on the diagonal: {DIAGONALS[of]})" if of in DIAGONALS else chosen
    layout = {
        "barmode": "overlay",
        "xaxis": ticks | {"range": [-0.5, len(classes) - 0.5], "title": {"text": below, "standoff": 8}},
        "yaxis": ticks | {"range": [len(classes) - 0.5, -0.5], "title": {"text": wanted, "standoff": 10}},
        "margin": {"t": 2, "r": 36, "l": 100},
        "plot_bgcolor": palette["panel"],
    }
    with st.container(key="chart"):
        show_chart(
            [trace],
            layout,
            key="matrix",
            height=HEIGHT,
            on_point=lambda cell: place.go(pick=pairs[cell["point_index"]]),
        )
