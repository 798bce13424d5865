"""The static oracle: from a gold parse to the actions that build it."""

from dataclasses import dataclass

from synsem.sentence import BLANK, ROOT, Arc, Sentence
from synsem.transitions.actions import Action, System
from synsem.transitions.lifting import lift
from synsem.transitions.rules import (
    M_FETCH,
    M_LEFT,
    M_PRED,
    M_REDUCE,
    M_RIGHT,
    M_SELF,
    M_SHIFT,
    M_SWAP,
    S_LEFT,
    S_REDUCE,
    S_RIGHT,
    S_SHIFT,
)
from synsem.transitions.state import State
from synsem.transitions.trace import Trace


@dataclass(frozen=True)
class Derivation:
    """The oracle's actions for a sentence, and the gold arcs that they do not give back."""

    actions: tuple[Action, ...]
    lost_dependencies: tuple[Arc, ...]
    lost_roles: tuple[Arc, ...]


class Oracle:
    def __init__(self, gold: Sentence, system: System) -> None:
        self.gold, self.system = gold, system
        self.heads: list[int] = []
        self.labels: list[str] = []
        if system.has_syntax:
            for problem in gold.tree_problems():
                raise gold.error(problem.cause, problem.words[0])
            self.heads, self.labels = lift([head or ROOT for head in gold.heads], gold.labels)
        self.senses = gold.senses
        self.roles = {(role.head, role.dependent): role.label for role in reversed(gold.roles)}
        self.last_partner = [0] * (len(gold) + 1)
        for pair in self.roles:
            self.last_partner[min(pair)] = max(self.last_partner[min(pair)], max(pair))

    def next_action(self, state: State) -> Action:
        """A legal action that leads towards the gold parse, from any state that is not final."""
        return self._semantic(state) if state.configuration.semantic_phase else self._syntactic(state)

    def _syntactic(self, state: State) -> Action:
        top, front = state.top, state.front
        if top < 0:
            return Action(S_SHIFT)
        if self.heads[top - 1] == front and state.allows(S_LEFT):
            return Action(S_LEFT, self.labels[top - 1])
        if front != ROOT and self.heads[front - 1] == top and state.allows(S_RIGHT):
            return Action(S_RIGHT, self.labels[front - 1])
        needed = any(
            self.heads[front - 1] == cell.word or (self.heads[cell.word - 1] == front and not cell.has_head)
            for cell in state.cells(state.configuration.s)
        )
        if not needed and state.allows(S_SHIFT):
            return Action(S_SHIFT)
        return Action(S_REDUCE) if state.allows(S_REDUCE) else Action(S_LEFT, self.labels[top - 1])

    def _semantic(self, state: State) -> Action:
        top, front = state.top, state.front
        if state.configuration.needs_sense:
            return Action(M_PRED, self.senses.get(front, BLANK))
        for transition, pair in ((M_SELF, (front, front)), (M_LEFT, (front, top)), (M_RIGHT, (top, front))):
            if pair in self.roles and state.allows(transition):
                return Action(transition, self.roles[pair])
        if state.configuration.last == M_FETCH:
            return Action(M_LEFT if state.allows(M_LEFT) else M_RIGHT, BLANK)
        if top > 0 and (front == ROOT or self.last_partner[top] <= front):
            return Action(M_REDUCE)
        for k, cell in enumerate(state.cells(state.configuration.m), 1):
            if k > 1 and any(
                pair in self.roles and pair not in self._made(state)
                for pair in ((front, cell.word), (cell.word, front))
            ):
                if k == 2 and state.allows(M_SWAP):
                    return Action(M_SWAP)
                if state.allows(M_FETCH, k):
                    return Action(M_FETCH, str(k))
        return Action(M_SHIFT)

    def _made(self, state: State) -> set[tuple[int, int]]:
        made = set()
        while state.previous and state.action and state.action.transition > M_SHIFT:
            if arc := state.previous.arc(state.action):
                made.add(arc[:2])
            state = state.previous
        return made


def oracle_trace(gold: Sentence, system: System | None = None, prefix: tuple[Action, ...] = ()) -> Trace:
    """The oracle's derivation of a gold parse, after the actions in `prefix` if there are any."""
    system = system or System.for_gold(gold)
    oracle, state = Oracle(gold, system), State.initial(gold, system)
    for action in prefix:
        state = state.apply(action)
    while not state.is_final:
        state = state.apply(oracle.next_action(state))
    return Trace(gold, system, tuple(state.actions), finish=lambda start: oracle_trace(gold, system, start))


def derive(gold: Sentence, system: System) -> Derivation:
    trace = oracle_trace(gold, system)
    built = trace.result
    dependencies, roles = set(built.dependencies), set(built.roles)
    return Derivation(
        trace.actions,
        tuple(arc for arc in gold.dependencies if system.has_syntax and arc not in dependencies),
        tuple(arc for arc in gold.roles if system.has_roles and arc not in roles),
    )
