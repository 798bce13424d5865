"""The loss and the dev scores of a run, by epoch."""

from typing import Any

import streamlit as st

from synsem.training.background import Progress
from synsem.ui.page import colours
from synsem.ui.plots import Spec, show_chart

HEIGHT = 250
MOST_TICKS = 10


def kept_epoch(progress: Progress) -> dict[str, Any] | None:
    """The epoch whose model the run keeps."""
    return next((epoch for epoch in reversed(progress.epochs) if epoch["is_best"]), None)


def show_curves(progress: Progress, epochs: int) -> None:
    palette, margin = colours(), epochs / 50
    axis = {"title": "epoch", "range": [-margin, epochs + margin], "dtick": -(-epochs // MOST_TICKS)}
    layout = {"xaxis": axis, "margin": {"t": 30}, "hovermode": "x unified"}
    left, right = st.columns(2, gap="medium")

    losses = [(epoch["epoch"], epoch["loss"]) for epoch in progress.epochs if epoch["epoch"]]
    curves = [_curve("Training loss for each word", losses, palette["accent"])]
    if progress.losses:
        under_way = _curve("so far in this epoch", losses[-1:] + progress.losses, palette["accent"], "dot")
        curves.append(under_way | {"mode": "lines"})
    with left:
        settings = {"showlegend": True, "yaxis": {"rangemode": "tozero"}}
        show_chart(curves, layout | settings, key="loss", height=HEIGHT)

    kept = kept_epoch(progress)
    if kept is None:
        right.container(height=HEIGHT, vertical_alignment="center").caption(
            "The dev scores come after each epoch.", text_alignment="center"
        )
        return
    curves = [
        _curve(
            name.replace("semantic ", ""),
            [(epoch["epoch"], epoch["dev"][name]) for epoch in progress.epochs],
            palette["syntax" if name.startswith("LAS") else "role"],
            "dot" if name.endswith("from words") else "solid",
        )
        for name in kept["dev"]
    ]
    mark = {"type": "line", "x0": kept["epoch"], "x1": kept["epoch"], "yref": "paper", "y0": 0, "y1": 1}
    mark |= {"line": {"color": palette["muted"], "width": 1, "dash": "dash"}, "layer": "below"}
    with right:
        show_chart(curves, layout | {"showlegend": True, "shapes": [mark]}, key="dev", height=HEIGHT)


def _curve(name: str, points: list[tuple[float, float]], colour: str, dash: str = "solid") -> Spec:
    return {
        "type": "scatter",
        "mode": "lines+markers",
        "name": name,
        "x": [x for x, _ in points],
        "y": [y for _, y in points],
        "line": {"color": colour, "dash": dash, "width": 2},
        "marker": {"size": 5},
        "hovertemplate": "%{y:.2f}",
    }
