"""The actions open at a step, grouped by transition, as plain data for web/choices.js."""

from collections.abc import Iterable, Mapping
from typing import Any

from synsem.drawing.narration import describe
from synsem.sentence import Arc
from synsem.transitions import Action, Scores, State, Transition
from synsem.transitions.actions import LABELLED_TRANSITIONS

Choices = dict[str, Any]
# What an action costs and the arcs it gives up. An action without its label stands for every other label.
Costs = Mapping[Action, tuple[int | None, Iterable[Arc]]]


def choices_at(
    state: State,
    *,
    scores: Scores | None = None,
    oracle: Action | None = None,
    costs: Costs | None = None,
    offered: Iterable[Action] = (),
    forbidden_too: bool = False,
) -> Choices:
    """The allowed transitions with their labels: the model's, the oracle's, and those `offered`.

    A transition without labels to choose from is one action. `forbidden_too` lists the others among them,
    for a student who has to work out which are allowed.
    """
    system, allowed = state.system, state.allowed()
    in_system = [
        transition
        for transition in Transition
        if (system.has_roles if transition.is_semantic else system.has_syntax)
        and (transition != Transition.M_FETCH or system.transitions == "complete")
    ]
    legal = {action.transition for action in allowed}
    labels: dict[Transition, dict[str, float | None]] = {transition: {} for transition in Transition}
    for action in [*(scores or ()), *([oracle] if oracle else []), *allowed, *offered]:
        if action.label or action.transition not in LABELLED_TRANSITIONS:
            is_open = action.transition != Transition.M_FETCH or action in allowed
            if is_open or forbidden_too:
                labels[action.transition][action.label] = scores.get(action) if scores else None
    return {
        "scored": scores is not None,
        "oracle": oracle and str(oracle),
        "groups": [
            _group(state, transition, labels[transition], costs or {})
            for transition in in_system
            if transition in legal or forbidden_too
        ],
        "forbidden": [
            [
                str(transition),
                state.why_not(Action(transition, "3" if transition == Transition.M_FETCH else "")),
            ]
            for transition in in_system
            if transition not in legal and not forbidden_too
        ],
    }


def _group(state: State, transition: Transition, labels: Mapping[str, float | None], costs: Costs) -> Choices:
    known = [probability for probability in labels.values() if probability is not None]
    group: Choices = {"name": str(transition), "probability": rounded(sum(known)) if known else None}
    if transition in LABELLED_TRANSITIONS:
        group["labels"] = [[label, rounded(probability)] for label, probability in labels.items()]
    priced = [
        {"label": action.label, "cost": cost, "loses": [describe(state, arc) for arc in lost]}
        for action, (cost, lost) in costs.items()
        if action.transition == transition
    ]
    if priced:
        group["costs"] = sorted(
            priced, key=lambda entry: (entry["cost"] is None, entry["cost"], not entry["label"])
        )
    return group


def rounded(probability: float | None) -> float | None:
    """Short in JSON, yet never rounded up to a certainty that the model did not have."""
    if probability is None:
        return None
    return min(round(probability, 4), 0.9999) if probability < 1 - 1e-9 else 1.0
