"""Plotly charts in one style. Figures are plain dictionaries, which are far quicker to build."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from html import escape
from typing import Any

import streamlit as st

from synsem.drawing.text import text_width
from synsem.ui.page import colours

Spec = dict[str, Any]

TICK_SIZE = 12


def plot_text(text: object) -> str:
    """Users' text for a tick or a tooltip: Plotly reads HTML tags, and %{...} in templates."""
    return escape(str(text), quote=False).replace("%", "&#37;")


def margin_for(ticks: Iterable[str]) -> int:
    """Room for the labels of horizontal bars. Plotly's own measure cuts into the longest."""
    return round(max((text_width(tick, TICK_SIZE) for tick in ticks), default=0)) + 8


def bar_colours(colour: str, are_strong: Iterable[bool]) -> list[str]:
    """A colour of the palette for each bar, faded or not. A list of opacities would break clicks."""
    red, green, blue = bytes.fromhex(colours()[colour][1:])
    return [f"rgba({red},{green},{blue},{0.9 if is_strong else 0.3})" for is_strong in are_strong]


def show_chart(
    traces: Sequence[Spec],
    layout: Mapping[str, Any] | None = None,
    *,
    key: str,
    height: int = 260,
    on_point: Callable[[Spec], None] | None = None,
) -> None:
    """`on_point` gets a clicked bar or marker: its x, y, customdata, curve_number and point_index."""
    # A new key drops Plotly's own selection, so that the same bar can be clicked again.
    clicks = st.session_state.setdefault("chart-clicks", {})
    widget = f"chart-{key}-{clicks.get(key, 0)}"

    def clicked() -> None:
        clicks[key] = clicks.get(key, 0) + 1
        if on_point and (points := st.session_state[widget].selection.points):
            on_point(points[0])

    st.plotly_chart(
        {"data": list(traces), "layout": _styled(layout or {})},
        height=height,
        key=widget,
        on_select=clicked if on_point else "ignore",
        selection_mode="points",
        config={"displayModeBar": False},
    )


def _styled(layout: Mapping[str, Any]) -> Spec:
    palette = colours()
    axis = {
        "fixedrange": True,
        "zeroline": False,
        "automargin": True,
        "gridcolor": palette["line"],
        "tickfont": {"color": palette["ink"], "size": TICK_SIZE},
    }
    style: Spec = {
        "margin": {"t": 8, "b": 0, "l": 0, "r": 8},
        "legend": {"orientation": "h", "x": 1, "xanchor": "right", "y": 1, "yanchor": "bottom"},
        "hovermode": "closest",
        "barcornerradius": 2,
        "xaxis": axis,
        "yaxis": axis,
    }
    return style | {
        name: style.get(name, {}) | value if isinstance(value, dict) else value
        for name, value in layout.items()
    }
