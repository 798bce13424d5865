"""Errors or scores by label, arc length, sentence length, and seen or unseen predicate."""

import pandas as pd
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from synsem.analysis.errors.breakdowns import By, Side, breakdown, errors_in_group
from synsem.ui.errors import place
from synsem.ui.errors.bars import Series, show_bars
from synsem.ui.errors.hits import Hits
from synsem.ui.errors.runs import Run, remembered
from synsem.ui.errors.views.common import LAYER_NAMES, layers
from synsem.ui.tables import csv_button

GROUPINGS: dict[str, By] = {
    "by label": "label",
    "by arc length": "arc length",
    "by sentence length": "sentence length",
    "by seen predicate": "predicate",
}
NOT_FOR_LAYER = {"dependency": "predicate", "sense": "arc length"}


def show_breakdown(run: Run, options: DeltaGenerator) -> Hits | None:
    analysis = run.analysis
    with options:
        layer = place.menu("layer", layers(run), "Layer", width=145)
        groupings = {name: by for name, by in GROUPINGS.items() if by != NOT_FOR_LAYER.get(layer)}
        by = place.menu("by", groupings, "Grouping", width=180)
        measures = {"Errors": _errors, "Scores": _scores}
        # Groups of lengths differ so much in size that their counts mislead.
        measure = place.switch(
            "show", measures if by == "label" else dict(reversed(measures.items())), "Show"
        )
        rows = remembered(breakdown, analysis, layer, by)
        csv_button(rows, f"{layer}-by-{by.replace(' ', '-')}", key="icon-only-table")
    if by == "predicate" and analysis.model is None:
        st.info("An output file does not say which predicates its system saw in training. Choose a model.")
        return None
    show_bars(rows[by].tolist(), measure(rows))
    match place.picked():
        case [group, "missed" | "wrong" as series]:
            side: Side = "gold" if series == "missed" else "predicted"
            return Hits(
                f"among the {side} arcs with {by} {group}", errors_in_group(analysis, layer, by, group, side)
            )
    return Hits(
        f"in {LAYER_NAMES[layer].lower()}. Click a bar to narrow them down.",
        analysis.errors[analysis.errors.layer == layer],
    )


def _errors(rows: pd.DataFrame) -> list[Series]:
    return [
        Series(
            key,
            name,
            colour,
            rows[key].tolist(),
            [f"{n:,} of {of:,}" if of else "" for n, of in zip(rows[key], rows[total])],
        )
        for key, name, colour, total in (
            ("missed", "gold, but missed", "accent", "gold"),
            ("wrong", "predicted, but wrong", "wrong", "predicted"),
        )
    ]


def _scores(rows: pd.DataFrame) -> list[Series]:
    return [
        Series(
            key,
            name,
            colour,
            rows[name].fillna(0).tolist(),
            [f"{score:.1f}% of {of:,}" if of else "" for score, of in zip(rows[name], rows[total])],
        )
        for key, name, colour, total in (
            ("missed", "recall", "accent", "gold"),
            ("wrong", "precision", "wrong", "predicted"),
        )
    ]
