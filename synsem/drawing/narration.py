"""One plain sentence on what an action did."""

from collections.abc import Sequence

from synsem.drawing.text import isolated, shortened
from synsem.sentence import BLANK, ROOT, Arc
from synsem.transitions import Goal, State, Transition
from synsem.transitions.lifting import is_lifted, plain

_DID = {
    Transition.S_SHIFT: "{front} is {copied} to S, with no head yet.",
    Transition.S_REDUCE: "{top} has its head and takes no more dependents, so it leaves S.",
    Transition.S_RIGHT: "{front} becomes the {label} of {top} and is {copied} to S.",
    Transition.S_LEFT: "{top} becomes the {label} of {front} and leaves S.",
    Transition.M_SHIFT: "{front} moves from B to M, where later words can still reach it.",
    Transition.M_REDUCE: "{top} takes part in no more roles, so it leaves M.",
    Transition.M_RIGHT: "{front} now fills {label} of {top}.",
    Transition.M_LEFT: "{top} now fills {label} of {front}.",
    Transition.M_SWAP: "{top} and {new_top} change places on M, which brings {new_top} within reach.",
    Transition.M_PRED: "{front} is a predicate, and gets the sense {label}.",
    Transition.M_SELF: "{front} fills its own role {label}.",
    Transition.M_FETCH: "{new_top} is fetched from place {label} to the top of M, for a role with {front}.",
}


def narrate(state: State) -> str:
    """What the action that led to this state did."""
    before, action = state.previous, state.action
    if before is None or action is None:
        return "Every word waits in the buffer B, with root at the end."
    if state.is_final:
        return "root leaves B, which is now empty: the parse is finished."
    template = _DID[action.transition]
    if before.front == ROOT and action.transition == Transition.S_SHIFT:
        template = "root is copied to S: the tree is complete."
    elif before.front == ROOT and action.transition == Transition.S_LEFT:
        template = "{top} attaches to root as the head of the sentence, and leaves S."
    if is_lifted(action.label):
        template += " The arc is lifted: the last step moves it down to its real head."
    return template.format(
        top=quoted(before, before.top),
        front=quoted(before, before.front),
        new_top=quoted(state, state.top),
        label="dependent"
        if action.label == BLANK and not action.transition.is_semantic
        else plain(action.label),
        copied="copied" if state.system.has_roles else "moved",
    )


def quoted(state: State, word: int) -> str:
    if word <= ROOT:
        return "root"
    return f"“{isolated(shortened(state.name(word)))}”"


def describe_goals(state: State, goals: Sequence[Goal], most: int) -> str:
    """The first few of the arcs and senses. A chain can give up thousands, so the others are only counted."""
    names = [
        f"the sense {goal.label}" if goal.kind == "sense" else describe(state, goal.arc)
        for goal in goals[:most]
    ]
    names += [f"{len(goals) - most:,} more"] * (len(goals) > most)
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))


def describe(state: State, arc: Arc) -> str:
    """An arc in a few words: `A1(expected → all)`."""
    head, dependent = (isolated(shortened(state.name(word))) for word in arc[:2])
    return f"{arc.label}({head} → {dependent})"
