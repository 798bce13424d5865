"""Why the oracle fails on one sentence, in plain words."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

from synsem.analysis.oracle.conflict import Conflict, smallest_conflict, span_of
from synsem.analysis.oracle.survey import Outcome, split_lost_roles
from synsem.sentence import Arc, Sentence
from synsem.transitions import Goal, State, System, Trace, TransitionSet, oracle_trace
from synsem.transitions.lifting import MARK, REACH, is_lifted

WITHIN_REACH = 2  # the top of M, and the word that M-SWAP brings up


class Burial(NamedTuple):
    """Where a needed word sinks out of reach on M."""

    word: int
    step: int  # the number of actions taken, the one that buries it included
    story: str


@dataclass(frozen=True)
class Diagnosis:
    explanation: tuple[str, ...]  # plain text, a paragraph each
    arcs: tuple[Arc, ...] = ()  # the roles that cannot be derived together
    words: tuple[int, ...] = ()  # the words to look at
    burial: Burial | None = None


def name_arc(gold: Sentence, arc: Arc) -> str:
    return Goal("role", *arc).describe(gold)


def summary(gold: Sentence, outcome: Outcome) -> str:
    """What a sentence loses, in a line."""
    lost = ", ".join(name_arc(gold, arc) for arc in (*outcome.lost_roles, *outcome.lost_dependencies))
    return outcome.problem or lost + ("" if outcome.exact else " (the search hit its bound)")


def diagnose(gold: Sentence, outcome: Outcome, transitions: TransitionSet = "paper") -> Diagnosis:
    if outcome.problem:
        words = tuple(word for problem in gold.tree_problems() for word in problem.words)
        return Diagnosis(
            (f"The oracle cannot follow this sentence, because {outcome.problem}.",), words=words
        )
    crossing, repeated = split_lost_roles(gold, outcome.lost_roles)
    explanation, conflict, burial = [], None, None
    if crossing:
        conflict = smallest_conflict(gold.roles)
        spans = set(map(span_of, conflict.roles)) if conflict else set()
        lost = next((role for role in crossing if span_of(role) in spans), crossing[0])
        burial = _burial(oracle_trace(gold, System.for_gold(gold, transitions)), lost)
        explanation += [*_on_conflict(gold, conflict), burial.story]
    if not outcome.exact:
        explanation.append(
            "The search hit its bound on this sentence: another derivation may lose fewer roles."
        )
    explanation += [
        f"{name_arc(gold, role)} is a further label on its pair of words, and a pair takes only one role."
        for role in repeated
    ]
    explanation += [_on_lift(gold, arc) for arc in outcome.lost_dependencies]
    pairs = {role[:2] for role in repeated}
    arcs = *(conflict.roles if conflict else ()), *(role for role in gold.roles if role[:2] in pairs)
    return Diagnosis(tuple(explanation), arcs, (burial.word,) if burial else (), burial)


def _on_conflict(gold: Sentence, conflict: Conflict | None) -> Iterator[str]:
    if conflict:
        listed = ", ".join(name_arc(gold, role) for role in conflict.roles)
        size = "No smaller set fails" if conflict.smallest else "The search for a smaller set hit its bound"
        yield (
            f"These {len(conflict.roles)} roles cannot be derived together: {listed}. "
            f"Without any one of them the rest can. {size}."
        )


def _burial(trace: Trace, lost: Arc) -> Burial:
    """Follow the earlier word of a lost role on M, until its partner has had its turn or it is popped."""
    word, partner = span_of(lost)
    role, states = name_arc(trace.sentence, lost), trace.states
    end = next(
        state
        for state, following in pairwise(states)
        if state.phase == "semantic"
        and ((word in _m(state) and word not in _m(following)) or state.front == partner != following.front)
    )

    def quoted(*words: int) -> str:
        return " and ".join(f"“{end.name(each)}”" for each in words)

    is_popped = word not in _m(states[end.step + 1])
    if is_popped and len(_m(end)) <= WITHIN_REACH:
        story = (
            f"Step {end.step + 1} takes {quoted(word)} off M, where it would be in the way, and loses {role}."
        )
        return Burial(word, end.step + 1, story)
    buried = _m(end)[WITHIN_REACH] if is_popped else word
    step = end.step
    while buried in _m(states[step - 1])[WITHIN_REACH:]:
        step -= 1
    story = (
        f"Step {step} buries {quoted(buried)} under {quoted(*_m(states[step])[:WITHIN_REACH])}, "
        "and M-SWAP reaches only the top two words of M. "
    )
    if is_popped:
        story += (
            f"To uncover it, step {end.step + 1} takes {quoted(word)} off M for good, which loses {role}."
        )
    else:
        story += (
            f"When {quoted(partner)} needs it, the words above it still have roles to come and cannot be "
            f"popped, so {role} is lost."
        )
    return Burial(buried, step, story)


def _m(state: State) -> list[int]:
    return [cell.word for cell in state.cells(state.configuration.m)]


def _on_lift(gold: Sentence, arc: Arc) -> str:
    if is_lifted(arc.label):
        return f"The label of {name_arc(gold, arc)} has {MARK} in it, which marks a lifted arc."
    return (
        f"{name_arc(gold, arc)} crosses another arc, so it is lifted. It does not come back: its head "
        f"is not among the {REACH} nearest words labelled {gold.labels[arc.head - 1]} on its side."
    )
