"""The bar chart that most views use: a row for each group, and a bar in it for each series."""

from collections.abc import Sequence
from typing import NamedTuple

import streamlit as st

from synsem.drawing.text import shortened
from synsem.ui.errors import place
from synsem.ui.page import colours
from synsem.ui.plots import bar_colours, margin_for, plot_text, show_chart

HEIGHT = 268  # of every view's chart
MOST_GROUPS = 80


class Series(NamedTuple):
    key: str  # in the URL
    name: str
    colour: str
    values: Sequence[float]
    texts: Sequence[str]


def show_bars(groups: Sequence[str], series: Sequence[Series], height: int = HEIGHT) -> None:
    """A click puts the bar's group and series in `place.picked()`."""
    palette, groups, picked = colours(), list(groups)[:MOST_GROUPS], place.picked()
    rows = list(range(len(groups)))
    longest = max((value for each in series for value in each.values), default=0)
    traces = [
        {
            "type": "bar",
            "orientation": "h",
            "name": each.name,
            "x": list(each.values)[:MOST_GROUPS],
            "y": rows,
            "text": list(each.texts)[:MOST_GROUPS],
            "textposition": "outside",
            "constraintext": "none",
            "textfont": {"size": 11, "color": palette["muted"]},
            "hoverinfo": "none",
            "marker": {"color": bar_colours(each.colour, (picked in ([], [it, each.key]) for it in groups))},
        }
        for each in series
    ]
    names = [shortened(group, 22) for group in groups]
    ticks = list(map(plot_text, names))
    layout = {
        "xaxis": {"visible": False, "range": [0, 1.4 * (longest or 1)]},
        "yaxis": {"tickvals": rows, "ticktext": ticks, "range": [len(rows) - 0.5, -0.5], "showgrid": False},
        "legend": {"x": 0, "xanchor": "left", "itemclick": False, "itemdoubleclick": False},
        "margin": {"t": 26, "l": margin_for(names)},
        "bargap": 0.2,
        "showlegend": True,
    }
    room = (height - 32) // max(len(rows) * len(series), 1)  # for each bar, if nothing is to scroll
    row_height = len(series) * (min(room, 26) if room >= 11 else 14)
    with st.container(height=height, border=False, key="chart"):
        show_chart(
            traces,
            layout,
            key="bars",
            height=28 + row_height * len(rows),
            on_point=lambda bar: place.go(pick=[groups[bar["point_index"]], series[bar["curve_number"]].key]),
        )
