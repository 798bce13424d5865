"""Conditions on steps, tried over the whole corpus."""

from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from synsem.analysis.errors.breakpoints import step_numbers
from synsem.transitions import Transition
from synsem.ui import picker, url
from synsem.ui.errors import place
from synsem.ui.errors.hits import Hits
from synsem.ui.errors.runs import Run
from synsem.ui.errors.views.common import has_steps

ACTIONS = {"any": None} | {str(transition): str(transition) for transition in Transition}
PLACES: dict[str, Any] = {"any of the three": None, "top of S": "s", "top of M": "m", "front of B": "b"}
VERDICTS = {"agrees or not": None, "disagrees": True, "agrees": False}
PARAMETERS = ("action", "label", "oracle", "word", "tag", "on", "from", "to")


def show_breakpoints(run: Run, options: DeltaGenerator) -> Hits | None:
    if not has_steps(run):
        return None
    is_set = any(name in st.query_params for name in PARAMETERS)
    options.button("Clear", disabled=not is_set, on_click=lambda: place.go(**dict.fromkeys(PARAMETERS)))
    labelled = {"label_visibility": "visible"}
    with st.container(gap="xsmall"):
        with st.container(horizontal=True, gap="xsmall"):
            action = place.menu("action", ACTIONS, "Action", **labelled)
            label = place.text("label", "With the label", "nsubj, ARG0")
            wrong = place.menu("oracle", VERDICTS, "The oracle", **labelled)
        with st.container(horizontal=True, gap="xsmall"):
            word = place.text("word", "Word", "with")
            tag = place.text("tag", "Tag", "VERB")
            on = place.menu("on", PLACES, "Is on", **labelled)
        probability = _probability()
    steps = run.analysis.steps
    places = step_numbers(
        steps, action=action, label=label, word=word, tag=tag, on=on, probability=probability, wrong=wrong
    )
    return Hits("found" if is_set else "in all. Set a condition to narrow them down.", steps, places)


def _probability() -> tuple[float, float]:
    def chosen(bounds: tuple[int, int]) -> None:
        low, high = bounds
        place.go(**{"from": low or None, "to": None if high == 100 else high})

    low, high = sorted(min(url.number(name, default), 100) for name, default in (("from", 0), ("to", 100)))
    widget = picker.bound("errors-probability", (low, high), chosen)
    st.slider("Probability of the action", 0, 100, format="%d%%", **widget)
    return low / 100, high / 100
