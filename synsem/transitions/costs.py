"""The cost of an action: the fall in the most goals that a parse can still meet, from any state.

S and M never constrain each other, so each layer is costed by itself.
"""

from collections.abc import Iterable, Mapping
from functools import cached_property
from sys import maxsize
from typing import NamedTuple

from synsem.errors import InputError
from synsem.sentence import BLANK, ROOT, Arc, Sentence
from synsem.transitions.actions import LABELLED_TRANSITIONS, Action, System
from synsem.transitions.goals import ANY, Goal, Weights, slot_of
from synsem.transitions.lifting import is_lifted
from synsem.transitions.role_costs import RoleCosts
from synsem.transitions.state import State
from synsem.transitions.tree_costs import LONGEST_EXACT, TreeEstimate, TreeTable

Layer = TreeTable | TreeEstimate | RoleCosts


class Cost(NamedTuple):
    count: int  # type: ignore[assignment]  # hides tuple.count
    lost: tuple[Goal, ...] = ()  # the goals given up
    instead: tuple[Goal, ...] = ()  # goals that the best parse had to leave out, and now holds in their place
    extra: Arc | None = None  # the role that the action adds, if no goal asks for it
    exact: bool = True


class Costs:
    """Costs against some goals; whatever they do not mention is free. Keep one for a sentence: it caches.

    With `closed`, a role that no goal asks for costs 1 as well.
    """

    def __init__(self, goals: Iterable[Goal], closed: bool = False) -> None:
        self.goals, self.closed = tuple(goals), closed
        self._layers: dict[tuple[int, System, frozenset[int]], _Layers] = {}
        self._spans = [_span(self.goals, semantic) for semantic in (False, True)]
        self._latest: _Outlooks | None = None

    @property
    def exact(self) -> bool:
        """Whether every answer so far was exact, rather than an estimate from single arcs."""
        return all(layers.exact for layers in self._layers.values())

    def of(self, state: State, action: Action) -> Cost:
        """The cost of a legal action. One without a label is costed with the label that suits it best."""
        outlooks = self._outlooks(state)
        layer = outlooks.layer
        before, after = outlooks.around(action)
        before, after = layer.base - before, layer.base - after - layer.spent(state, action)
        count = max(layer.weights.count(before) - layer.weights.count(after), 0)
        slot = slot_of(state, action)
        extra = state.arc(action) if slot and isinstance(layer, RoleCosts) and layer.is_extra(slot) else None
        if not count:
            return Cost(0, (), (), extra, layer.exact)
        named = layer.weights.named
        return Cost(count, named(before & ~after), named(after & ~before), extra, layer.exact)

    def is_free(self, state: State, action: Action) -> bool:
        """Whether a legal action gives up no goal. Quick where the front is far from them all."""
        span = self._spans[state.configuration.semantic_phase]
        if not self.closed and state.front != ROOT and state.front not in span:
            return True
        return not self.of(state, action).count and not self._would_be_moved(state, action)

    def allowed(self, state: State) -> dict[Action, Cost]:
        """The cost of each allowed transition, under the label of its goal if it has one."""
        actions = (self.labelled(state, action) for action in state.allowed())
        return {action: self.of(state, action) for action in actions}

    def labelled(self, state: State, action: Action) -> Action:
        """The action with the label that a goal asks of it, or else as it is."""
        slot = slot_of(state, action)
        label = slot and self._outlooks(state).layer.weights.best_label.get(slot)
        return Action(action.transition, label) if label else action

    def choose(self, state: State, scores: Mapping[Action, float]) -> Action:
        """The best-scoring action that costs nothing; failing that, one that the model does not know."""
        for action in sorted(scores, key=scores.__getitem__, reverse=True):
            if self.is_free(state, action):
                return action
        costs = self.allowed(state)
        action = min(costs, key=lambda action: (costs[action].count, costs[action].extra is not None))
        unlabelled = action.transition in LABELLED_TRANSITIONS and not action.label
        return Action(action.transition, BLANK) if unlabelled else action

    def missing(self, state: State) -> list[Goal]:
        """The goals that the best parse through this state does not meet."""
        layers, system = self._layers_of(state), state.system
        met: set[Goal] = set()
        for semantic, is_built in ((False, system.has_syntax), (True, system.has_roles)):
            if not is_built:
                met |= {g for g in self.goals if not g.present and (g.kind != "dependency") == semantic}
                continue
            layer = layers.roles if semantic else layers.tree
            total, past = layer.base - layer.outlook(state), state
            while past.previous and past.action:
                if past.action.transition.is_semantic == semantic:
                    total -= layer.spent(past.previous, past.action)
                past = past.previous
            met |= set(layer.weights.named(total))
        return [goal for goal in self.goals if goal not in met]

    def _would_be_moved(self, state: State, action: Action) -> bool:
        """Whether a goal wants this very arc, which a lifted label would move once the parse is done."""
        slot = slot_of(state, action)
        return bool(slot and is_lifted(action.label) and Goal(*slot, ANY) in self.goals)

    def _outlooks(self, state: State) -> _Outlooks:
        latest = self._latest
        if latest is None or latest.state is not state:
            same_input = latest and latest.state.heap is state.heap
            layers = latest.layers if latest and same_input else self._layers_of(state)
            latest = self._latest = _Outlooks(state, layers)
        return latest

    def _layers_of(self, state: State) -> _Layers:
        # The predicates are the state's, which a model may have marked differently from the gold parse.
        key = len(state.sentence), state.system, frozenset(state.sentence.senses)
        if key not in self._layers:
            self._layers[key] = _Layers(self.goals, state.sentence, state.system, self.closed)
        return self._layers[key]


def _span(goals: Iterable[Goal], semantic: bool) -> range:
    """The words in whose turn a goal of this layer can be lost. An arc from root is open to the end."""
    own = [goal for goal in goals if (goal.kind != "dependency") == semantic]
    words = [word for goal in own for word in (goal.head or maxsize, goal.dependent)]
    return range(min(words), max(words) + 1) if words else range(0)


class _Layers:
    """The costs of the tree and of the roles, each worked out when first needed."""

    def __init__(self, goals: tuple[Goal, ...], sentence: Sentence, system: System, closed: bool) -> None:
        for goal in goals:
            if not (ROOT <= goal.head <= len(sentence) and ROOT < goal.dependent <= len(sentence)):
                raise InputError(
                    f"a sentence of {len(sentence)} words has no arc {goal.head} → {goal.dependent}"
                )
        self.goals, self.sentence, self.system, self.closed = goals, sentence, system, closed
        self.in_use: list[Layer] = []

    @property
    def exact(self) -> bool:
        return all(layer.exact for layer in self.in_use)

    @cached_property
    def tree(self) -> Layer:
        weights, length = Weights([g for g in self.goals if g.kind == "dependency"]), len(self.sentence)
        short = length <= LONGEST_EXACT
        layer = TreeTable(weights, length, self.system.single_root) if short else TreeEstimate(weights)
        self.in_use.append(layer)
        return layer

    @cached_property
    def roles(self) -> Layer:
        weights = Weights([goal for goal in self.goals if goal.kind != "dependency"])
        layer = RoleCosts(weights, self.sentence.senses, self.closed)
        self.in_use.append(layer)
        return layer


class _Outlooks:
    """The outlook in one state and after each of its transitions, which their labels all share."""

    def __init__(self, state: State, layers: _Layers) -> None:
        self.state, self.layers = state, layers
        self.layer = layers.roles if state.configuration.semantic_phase else layers.tree
        self.known: dict[tuple[int, int], tuple[int, int]] = {}

    def around(self, action: Action) -> tuple[int, int]:
        key = action.transition, action.k
        if key not in self.known:
            exact, following = self.layer.exact, self.state.apply(action)
            self.known[key] = self.layer.outlook(self.state), self.layer.outlook(following)
            if exact and not self.layer.exact:  # the search gave up halfway: compare like with like
                del self.known[key]
                return self.around(action)
        return self.known[key]
