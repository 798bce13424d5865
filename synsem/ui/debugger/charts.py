"""The tabs under the stepper that the server draws: the Plotly timeline and the Graphviz composition tree."""

from collections.abc import Callable
from html import escape as escape_html

import streamlit as st

from synsem.drawing.dot import composition_dot, newest_item
from synsem.transitions import State
from synsem.ui.debugger.derivation import Derivation
from synsem.ui.page import colours
from synsem.ui.text import escape


def show_timeline(derivation: Derivation, step: int, go: Callable[[int], None]) -> None:
    """The probability of each action taken or, with no model, the depth of the stacks."""
    import plotly.graph_objects as plotly

    trace, palette = derivation.trace, colours()
    figure = plotly.Figure()

    def add(name: str, values: dict[int, float], colour: str, symbol: str, mode: str = "markers") -> None:
        figure.add_scatter(
            name=name,
            x=list(values),
            y=list(values.values()),
            text=[escape_html(str(trace.actions[at]), quote=False) for at in values],
            mode=mode,
            marker={"color": palette[colour], "symbol": symbol, "size": 9 if len(trace.actions) < 300 else 5},
            unselected={"marker": {"opacity": 1}},
            line={"color": palette[colour], "width": 1, "shape": "hv"},
            hovertemplate="step %{x}: %{text}"
            + ("" if colour == "muted" else "<br>%{y}")
            + "<extra></extra>",
        )

    if trace.scores:
        known = {at: value for at, value in enumerate(derivation.probabilities) if value is not None}
        differing = set(derivation.disagreements)
        for name, is_semantic, colour, symbol in (
            ("syntactic action", False, "syntax", "circle"),
            ("semantic action", True, "role", "square"),
        ):
            steps = (
                at
                for at in known
                if at not in differing and trace.actions[at].transition.is_semantic == is_semantic
            )
            add(name, {at: known[at] for at in steps}, colour, symbol)
        add("model and oracle differ", {at: known[at] for at in differing if at in known}, "wrong", "x")
        unknown = {at: 1.12 for at in range(len(trace.actions)) if at not in known}
        add("unknown to the model: no probability", unknown, "muted", "diamond-open")
        figure.update_yaxes(title="probability of the action", range=[-0.06, 1.2], hoverformat=".1%")
        figure.update_yaxes(tickvals=[0, 0.5, 1], ticktext=["0%", "50%", "100%"])
    else:
        st.caption("With no scores there is no confidence to plot, so this is how deep the stacks are.")
        for name, present, colour, symbol in (
            ("S", trace.system.has_syntax, "syntax", "circle"),
            ("M", trace.system.has_roles, "role", "square-open"),
        ):
            tops = (getattr(state.configuration, name.lower()) for state in trace.states[:-1] if present)
            depths = {at: float(trace.states[0].heap.cells[top].depth) for at, top in enumerate(tops)}
            add(name, depths, colour, symbol, "lines+markers")
        figure.update_yaxes(title="items on the stack")
    figure.add_vline(step, line={"color": palette["notice"], "width": 2}, layer="below")
    figure.update_xaxes(title="step (click a point to go there)", zeroline=False)
    figure.update_yaxes(fixedrange=True, zeroline=False)
    figure.update_layout(margin={"t": 30, "b": 0, "l": 0, "r": 0}, legend={"orientation": "h", "y": 1.12})
    figure.update_layout(dragmode="zoom", hovermode="closest")

    def clicked() -> None:
        for point in st.session_state.timeline.selection.points[:1]:
            go(int(point["x"]))

    config = {"displayModeBar": False}
    st.plotly_chart(
        figure, height=300, key="timeline", on_select=clicked, selection_mode="points", config=config
    )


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
        st.graphviz_chart(composition_dot(state, item, colours()))
