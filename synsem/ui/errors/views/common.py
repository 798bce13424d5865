"""What several views need to know of a run."""

import streamlit as st

from synsem.transitions.goals import Kind
from synsem.ui.errors.runs import Run

LAYER_NAMES: dict[Kind, str] = {"dependency": "Dependencies", "role": "Roles", "sense": "Senses"}


def layers(*runs: Run) -> dict[str, Kind]:
    """The layers that all the runs have, by name."""
    return {
        name: layer
        for layer, name in LAYER_NAMES.items()
        if all(layer in run.analysis.layers for run in runs)
    }


def has_steps(run: Run) -> bool:
    """Says so if it has not."""
    if run.analysis.model is None:
        st.info("An output file holds parses, but not the steps that built them. Choose a model to see this.")
    return run.analysis.model is not None
