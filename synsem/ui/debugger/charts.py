"""The tabs under the stepper that the server draws: the Plotly timeline and the Graphviz composition tree."""

from collections.abc import Callable
from typing import NamedTuple

import streamlit as st

from synsem.drawing.dot import composition_dot, newest_item
from synsem.transitions import State, Trace
from synsem.ui.debugger.derivation import Derivation
from synsem.ui.page import colours
from synsem.ui.plots import plot_text, show_chart
from synsem.ui.text import escape

ABOVE_CERTAINTY = 1.12  # where an action without a probability is plotted


class Series(NamedTuple):
    name: str
    colour: str
    symbol: str
    values: dict[int, float]  # by step


def show_timeline(derivation: Derivation, step: int, go: Callable[[int], None]) -> None:
    """The probability of each action taken or, with no model, the depth of the stacks."""
    trace, palette = derivation.trace, colours()
    if trace.scores:
        series = _confidence(derivation)
        ticks = {"tickvals": [0, 0.5, 1], "ticktext": ["0%", "50%", "100%"], "hoverformat": ".1%"}
        upwards = {"title": {"text": "probability of the action"}, "range": [-0.06, 1.2], **ticks}
    else:
        st.caption("With no scores there is no confidence to plot, so this is how deep the stacks are.")
        series, upwards = _depths(trace), {"title": {"text": "items on the stack"}}
    traces = [
        {
            "type": "scatter",
            "name": name,
            "x": list(values),
            "y": list(values.values()),
            "text": [plot_text(trace.actions[at]) for at in values],
            "mode": "markers" if trace.scores else "lines+markers",
            "marker": {
                "color": palette[colour],
                "symbol": symbol,
                "size": 9 if len(trace.actions) < 300 else 5,
            },
            "line": {"color": palette[colour], "width": 1, "shape": "hv"},
            "hovertemplate": "step %{x}: %{text}" + "<br>%{y}" * (colour != "muted") + "<extra></extra>",
        }
        for name, colour, symbol, values in series
    ]
    now = {"type": "line", "x0": step, "x1": step, "y0": 0, "y1": 1, "yref": "paper", "layer": "below"}
    sideways = {"text": "step (click a point to go there, drag to zoom in, double-click to zoom out)"}
    layout = {
        "xaxis": {"title": sideways, "fixedrange": False, "showgrid": False},
        "yaxis": upwards,
        "shapes": [now | {"line": {"color": palette["notice"], "width": 2}}],
        "margin": {"t": 30},
        "dragmode": "zoom",
        "showlegend": True,
    }
    show_chart(traces, layout, key="timeline", height=300, on_point=lambda point: go(int(point["x"])))


def _confidence(derivation: Derivation) -> list[Series]:
    series = [
        Series("syntactic action", "syntax", "circle", {}),
        Series("semantic action", "role", "square", {}),
        Series("model and oracle differ", "wrong", "x", {}),
        Series("unknown to the model: no probability", "muted", "diamond-open", {}),
    ]
    syntactic, semantic, differing, unknown = (each.values for each in series)
    disagreements = set(derivation.disagreements)
    for at, (action, probability) in enumerate(zip(derivation.trace.actions, derivation.probabilities)):
        if probability is None:
            unknown[at] = ABOVE_CERTAINTY
        elif at in disagreements:
            differing[at] = probability
        else:
            (semantic if action.transition.is_semantic else syntactic)[at] = probability
    return series


def _depths(trace: Trace) -> list[Series]:
    def depths(stack: str) -> dict[int, float]:
        cells = trace.states[0].heap.cells
        return {state.step: cells[getattr(state.configuration, stack)].depth for state in trace.states[:-1]}

    system = trace.system
    return [
        *[Series("S", "syntax", "circle", depths("s"))] * system.has_syntax,
        *[Series("M", "role", "square-open", depths("m"))] * system.has_roles,
    ]


def show_composition(state: State, picked: int | None) -> None:
    """The tree of the clicked stack item, or else of the one that was composed last."""
    item = next((item for item in (*state.s, *state.m, *state.b) if item.number == picked), None)
    item = item or newest_item(state)
    word = f"“{escape(state.name(item.word))}”"
    if item.made_by is None:
        st.caption(f"Nothing has been composed into {word} yet. Step on, or click another stack item.")
    else:
        st.caption(
            f"How the vector of {word} was composed, as in the paper's Figure 5: each box joins a head "
            "(solid) and a dependent (dashed) under a label. Click any stack item to see its own."
        )
    with st.container(horizontal_alignment="center", key="composition"):
        st.graphviz_chart(composition_dot(state, item, colours()), width="content")
