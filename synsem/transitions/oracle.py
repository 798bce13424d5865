"""The oracle: from a gold parse to the actions that build as much of it as can be built.

It takes the action that `order.py` prefers unless that has a cost, and then one that has none.
"""

from dataclasses import dataclass
from functools import cached_property

from synsem.sentence import BLANK, ROOT, UNSPECIFIED, Arc, Sentence
from synsem.transitions.actions import DEPENDENCY_TRANSITIONS, LABELLED_TRANSITIONS, Action, System
from synsem.transitions.costs import Costs
from synsem.transitions.goals import gold_goals, lifted_tree
from synsem.transitions.lifting import lower
from synsem.transitions.order import RoleOrder, TreeOrder
from synsem.transitions.state import State
from synsem.transitions.trace import Trace


@dataclass(frozen=True)
class Derivation:
    """The oracle's actions for a sentence, and the gold arcs that they do not give back."""

    actions: tuple[Action, ...]
    lost_dependencies: tuple[Arc, ...]
    lost_roles: tuple[Arc, ...]
    exact: bool = True  # False: the search hit its bound, so another derivation might lose less


class Oracle:
    def __init__(self, gold: Sentence, system: System) -> None:
        self.gold, self.system = gold, system
        self.heads, self.labels = lifted_tree(gold) if system.has_syntax else ([], [])
        self._tree = TreeOrder((self.heads, self.labels))
        self._roles = RoleOrder(gold, can_fetch=system.transitions == "complete")
        self._tree_fits = not system.single_root or self.heads.count(ROOT) <= 1

    @cached_property
    def costs(self) -> Costs:
        """The costs of actions against the gold parse."""
        return Costs(gold_goals(self.gold, self.system))

    def next_action(self, state: State) -> Action:
        """A legal action that costs nothing, from any state that is not final."""
        preferred = self._preferred(state)
        if state.allows(preferred.transition, preferred.k):
            cost = self.costs.of(state, preferred)
            if not cost.count or not cost.exact:
                return preferred
        costs = self.costs.allowed(state)
        # Of equals, the first in Table 1 (so SWAP only if it helps), and a role that is not gold last of all.
        action = min(costs, key=lambda action: (costs[action].count, costs[action].extra is not None))
        if action.label or action.transition not in LABELLED_TRANSITIONS:
            return action
        arc = state.arc(action)
        is_dependency = arc and action.transition in DEPENDENCY_TRANSITIONS
        return Action(action.transition, self._label_off_path(arc) if arc and is_dependency else BLANK)

    def trace(self, prefix: tuple[Action, ...] = ()) -> Trace:
        """The derivation that starts with the actions in `prefix`."""
        actions = (None if prefix else self._plan()) or self._search(prefix)
        return Trace(self.gold, self.system, actions, finish=self.trace)

    def derive(self) -> Derivation:
        gold, system = self.gold, self.system
        if actions := self._plan():
            heads, labels = lower(self.heads, self.labels)
            unchanged = (tuple(heads), tuple(labels)) == (gold.heads, gold.labels)
            dependencies = None if unchanged else set(map(Arc, heads, range(1, len(gold) + 1), labels))
            roles = {(*pair, label) for due in self._roles.due.values() for pair, label in due.items()}
            exact = True
        else:
            actions = self._search(())
            built = Trace(gold, system, actions).result
            dependencies, roles, exact = set(built.dependencies), set(built.roles), self.costs.exact
        lost_dependencies = []
        if system.has_syntax and dependencies is not None:
            lost_dependencies = [arc for arc in gold.dependencies if arc not in dependencies]
        lost_roles = [arc for arc in gold.roles if arc not in roles] if system.has_roles else []
        return Derivation(actions, tuple(lost_dependencies), tuple(lost_roles), exact)

    def _plan(self) -> tuple[Action, ...] | None:
        """The derivation in the preferred order if that misses no pair of words, as it nearly never does."""
        if not self._tree_fits:
            return None
        has_syntax, has_roles, roles = self.system.has_syntax, self.system.has_roles, self._roles
        actions: list[Action] = []
        s: list[int] = []
        m: list[int] = []
        for front in (*range(1, len(self.gold) + 1), ROOT):
            if has_syntax:
                actions += self._tree.turn(s, front)
            if has_roles:
                if front in roles.senses:
                    actions.append(roles.sense(front))
                due = dict(roles.due.get(front, {}))
                actions += roles.turn(m, front, due)
                if due:
                    return None
        return tuple(actions)

    def _search(self, prefix: tuple[Action, ...]) -> tuple[Action, ...]:
        state = State.initial(self.gold, self.system)
        for action in prefix:
            state = state.apply(action)
        tree_is_safe = self._tree_fits and not prefix
        while not state.is_final:
            unchecked = tree_is_safe and state.phase == "syntactic"
            state = state.apply(self._preferred(state) if unchecked else self.next_action(state))
        return tuple(state.actions)

    def _preferred(self, state: State) -> Action:
        now, front = state.configuration, state.front
        if not now.semantic_phase:
            return self._tree.first_action(state.cells(now.s), front)
        if now.needs_sense:
            return self._roles.sense(front)
        due = dict(self._roles.due.get(front, {}))
        if due:
            made, predicates = state.roles_at_front(), state.sentence.senses
            due = {pair: label for pair, label in due.items() if pair not in made and pair[0] in predicates}
        return next(self._roles.turn([cell.word for cell in state.cells(now.m)][::-1], front, due))

    def _label_off_path(self, arc: Arc) -> str:
        """A label for a word whose gold head is out of reach: its own, unless only one of them is a root."""
        own = self.gold.labels[arc.dependent - 1]
        if (arc.head == ROOT) == (self.gold.heads[arc.dependent - 1] == ROOT):
            return own
        return self.gold.labels[self.gold.heads.index(ROOT)] if arc.head == ROOT else UNSPECIFIED


def why_no_oracle(sentence: Sentence) -> str | None:
    """Why the sentence cannot serve as a gold parse, or None if it can."""
    if sentence.has_syntax:
        return next((f"its tree is not well formed: {each.cause}" for each in sentence.tree_problems()), None)
    is_annotated = sentence.roles or any(sense != BLANK for sense in sentence.senses.values())
    return None if is_annotated else "it has no gold parse"


def oracle_trace(gold: Sentence, system: System | None = None, prefix: tuple[Action, ...] = ()) -> Trace:
    """The oracle's derivation of a gold parse, after the actions in `prefix` if there are any."""
    return Oracle(gold, system or System.for_gold(gold)).trace(prefix)


def derive(gold: Sentence, system: System) -> Derivation:
    return Oracle(gold, system).derive()
