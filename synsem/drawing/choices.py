"""The actions open at a step, grouped by transition, as plain data for web/choices.js."""

from collections.abc import Iterable, Mapping
from typing import Any

from synsem.drawing.narration import describe_goals
from synsem.transitions import Action, Cost, Costs, Scores, State, Transition
from synsem.transitions.actions import LABELLED_TRANSITIONS

Choices = dict[str, Any]

MOST_NAMED = 8  # of the arcs that an action gives up
NO_GOLD_LABEL = "\t"  # no file can hold it, so it stands for every wrong label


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
    prices = _prices(state, costs) if costs else {}
    return {
        "scored": scores is not None,
        "oracle": oracle and str(oracle),
        "groups": [
            _group(state, transition, labels[transition], prices)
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


def _prices(state: State, costs: Costs) -> dict[Action, Cost]:
    """Each allowed action under its gold label, and without a label for whichever other it is given."""
    prices = costs.allowed(state)
    for action in list(prices):
        if action.label and action.transition != Transition.M_FETCH:
            prices[Action(action.transition)] = costs.of(state, Action(action.transition, NO_GOLD_LABEL))
    return prices


def _group(
    state: State, transition: Transition, labels: Mapping[str, float | None], prices: Mapping[Action, Cost]
) -> Choices:
    known = [probability for probability in labels.values() if probability is not None]
    group: Choices = {"name": str(transition), "probability": rounded(sum(known)) if known else None}
    if transition in LABELLED_TRANSITIONS:
        group["labels"] = [[label, rounded(probability)] for label, probability in labels.items()]
    costs = [
        {"label": action.label, "cost": cost.count, "exact": cost.exact, "says": _consequence(state, cost)}
        for action, cost in sorted(prices.items(), key=lambda item: item[1].count)
        if action.transition == transition
    ]
    return group | {"costs": costs} if costs else group


def _consequence(state: State, cost: Cost) -> str:
    changes = (("gives up", cost.lost), ("allows", cost.instead))
    parts = [f"{verb} {describe_goals(state, goals, MOST_NAMED)}" for verb, goals in changes if goals]
    return "; ".join(parts + ["not a gold role"] * bool(cost.extra))


def rounded(probability: float | None) -> float | None:
    """Short in JSON, yet never rounded up to a certainty that the model did not have."""
    if probability is None:
        return None
    return min(round(probability, 4), 0.9999) if probability < 1 - 1e-9 else 1.0
