"""What a tutor would say: why an action is right, what a wrong one lost, and hints in steps."""

from collections.abc import Sequence
from typing import NamedTuple

from synsem.drawing.narration import describe, describe_goals, quoted
from synsem.sentence import ROOT
from synsem.transitions import Action, Cost, Costs, Goal, State, Transition
from synsem.transitions.goals import slot_of

MOST_NAMED = 4
HINT_STEPS = 3

T = Transition


class Verdict(NamedTuple):
    is_right: bool
    text: str


def verdict(state: State, action: Action, costs: Costs) -> Verdict:
    """A legal action is right if it loses nothing, whether or not the oracle would have taken it."""
    cost = costs.of(state, action)
    if not cost.count:
        arc = state.arc(action)
        if arc and not _is_target(state, action, costs.goals):
            return Verdict(True, f"{action} loses nothing more: that word's target arc was lost earlier.")
        return Verdict(
            True, f"{action} builds {describe(state, arc)}." if arc else f"{action} loses nothing."
        )
    losses = [f"loses {describe_goals(state, cost.lost, MOST_NAMED)}"] if cost.lost else []
    if cost.extra:
        losses.append(f"adds {describe(state, cost.extra)}, which is not in the target")
    instead = describe_goals(state, cost.instead, MOST_NAMED)
    regained = f" Only {instead} can be had instead." if instead else ""
    return Verdict(False, f"{action} {' and '.join(losses)}.{_cause(state, action, cost)}{regained}")


def hint(state: State, action: Action, costs: Costs, step: int) -> str:
    """For a right `action`: first where to look, then what is true there, then what to do."""
    if step == 1:
        return _where_to_look(state)
    return reason(state, action, costs) if step == 2 else f"Take {action}."


def reason(state: State, action: Action, costs: Costs) -> str:
    """The fact that makes this action right, without naming the action."""
    top, front, transition = quoted(state, state.top), quoted(state, state.front), action.transition
    stack = "M" if transition.is_semantic else "S"
    if transition == T.M_PRED:
        return f"{front} is a predicate, and its sense comes before its roles."
    if state.front == ROOT:
        if transition == T.S_LEFT:
            return f"Only root is left, and {top} still has no head."
        if transition in (T.S_SHIFT, T.M_SHIFT):
            return f"{stack} is empty, so root can go onto it."
        return f"Only root is left, and it goes onto an empty {stack}."
    if arc := state.arc(action):
        head, dependent = quoted(state, arc.head), quoted(state, arc.dependent)
        if not _is_target(state, action, costs.goals):
            return f"The target arc to {dependent} is out of reach, and it still needs some head."
        if transition == T.M_SELF:
            return f"{front} fills one of its own roles."
        return (
            f"{dependent} fills a role of {head}." if stack == "M" else f"{head} is the head of {dependent}."
        )
    on_stack = [item.word for item in (state.m if stack == "M" else state.s)]
    if not on_stack:
        return f"{stack} is empty, so there is nothing to join {front} to."
    partners = [word for word in on_stack[1:] if word in _partners(state, costs.goals, state.front)]
    below = quoted(state, partners[0]) if partners else None
    if transition in (T.S_SHIFT, T.M_SHIFT):
        if below or state.top in _partners(state, costs.goals, state.front):
            return f"Joining {front} to any more of {stack} would lose at least as much as it gained."
        if stack == "M":
            return f"No role is left to make between {front} and a word on M."
        return f"No arc joins {front} to a word on S."
    if transition in (T.M_SWAP, T.M_FETCH):
        needed = f"{front} needs {below}, which lies deeper on M" if below else "A deeper word must come up"
        return f"{needed}, but {top} has roles still to come."
    if any(word >= state.front for word in _partners(state, costs.goals, state.top)):
        return f"Not every arc can be had, and giving up {top} loses no more than any other way."
    finished = f"{top} has no roles left to make" if stack == "M" else f"{top} has all its arcs"
    return f"{finished}, and {front} needs {below} beneath it." if below else f"{finished}."


def _where_to_look(state: State) -> str:
    front, stack = quoted(state, state.front), "M" if state.phase == "semantic" else "S"
    if state.configuration.needs_sense:
        return f"Look at {front}, at the front of B. Why is it in bold?"
    if not (state.m if stack == "M" else state.s):
        return f"It is {stack}'s turn, and {stack} is empty. What can be done with {front} alone?"
    top = quoted(state, state.top)
    if state.front == ROOT:
        return f"Only root is left in B. How can {top} leave {stack}?"
    link = "a role" if stack == "M" else "an arc"
    return f"Does {link} join {top}, on top of {stack}, and {front}? If not, does {front} need a deeper word?"


def _cause(state: State, action: Action, cost: Cost) -> str:
    if not cost.lost:
        return ""
    top, front, transition = quoted(state, state.top), quoted(state, state.front), action.transition
    if [goal[:3] for goal in cost.lost] == [slot_of(state, action)]:
        return " The words are right, but the label is not."
    arc, lost = state.arc(action), cost.lost[0]
    if arc and not transition.is_semantic and lost.dependent == arc.dependent:
        return f" {quoted(state, arc.dependent)} can have only one head."
    stack = "M" if transition.is_semantic else "S"
    if transition in (T.S_REDUCE, T.S_LEFT, T.M_REDUCE) and state.top in lost[1:3]:
        return f" Once off {stack}, {top} never comes back."
    if transition in (T.S_SHIFT, T.S_RIGHT, T.M_SHIFT) and state.front == max(lost[1:3]):
        cause = f" {front} can be joined to earlier words only while it is the front."
        if stack == "S" and any(state.front != max(goal[1:3]) or goal.head == ROOT for goal in cost.lost):
            cause += " Completing the tree some other way costs the rest."
        return cause
    return ""


def _is_target(state: State, action: Action, goals: Sequence[Goal]) -> bool:
    return slot_of(state, action) in {goal[:3] for goal in goals}


def _partners(state: State, goals: Sequence[Goal], word: int) -> set[int]:
    """The words that a target arc of the layer in play has yet to join to this one."""
    if state.phase == "semantic":
        pairs = {goal[1:3] for goal in goals if goal.kind == "role"} - state.roles_at_front()
    else:
        can_take_head = {cell.word for cell in state.cells(state.configuration.s) if not cell.has_head}
        arcs = (goal for goal in goals if goal.kind == "dependency")
        pairs = {g[1:3] for g in arcs if g.dependent >= state.front or g.dependent in can_take_head}
    return {sum(pair) - word for pair in pairs if word in pair}
