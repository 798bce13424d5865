"""Judge a model's decisions against a gold parse, and blame each error on one of them."""

from collections.abc import Collection, Mapping
from dataclasses import replace
from typing import NamedTuple

from synsem.analysis.errors.matching import Key, key_of
from synsem.scoring import same_sense
from synsem.sentence import BLANK, ROOT, Sentence
from synsem.transitions import Action, Cost, Costs, Goal, Scores, State, System, Trace, gold_goals
from synsem.transitions.goals import Kind
from synsem.transitions.lifting import non_projective
from synsem.transitions.rules import M_LEFT, M_PRED, M_REDUCE, S_LEFT, S_REDUCE

_ACTS_ON_TOP = (S_LEFT, S_REDUCE, M_LEFT, M_REDUCE)


class Mistake(NamedTuple):
    """A step whose action had a cost, and the model's favourite among the actions that had none."""

    step: int  # how many actions were taken before it
    cost: int
    right_action: Action
    right_rank: int | None  # None: the model does not know that action
    right_probability: float | None


class Referee:
    """An action is right when it gives up no gold arc that was within reach, and adds no other role."""

    def __init__(self, gold: Sentence, layers: Collection[Kind] = ("dependency", "role", "sense")) -> None:
        self.judges_syntax = "dependency" in layers and not gold.tree_problems()
        self.judges_roles = "role" in layers and gold.predicates is not None
        self._gold, self._senses = gold, gold.senses
        self._costs: Costs | None = None

    def judges(self, state: State) -> bool:
        return self.judges_roles if state.configuration.semantic_phase else self.judges_syntax

    def cost(self, state: State, action: Action) -> Cost:
        if action.transition != M_PRED:
            return self._arc_costs().of(state, action)
        # Senses are compared as the scorer compares them: without their lemma.
        word, sense = state.front, self._senses.get(state.front, BLANK)
        if sense == BLANK or same_sense(sense, action.label):
            return Cost(0)
        return Cost(1, (Goal("sense", word, word, sense),))

    def mistake(self, state: State, cost: Cost, scores: Scores) -> Mistake:
        right = self.right_action(state, scores)
        rank = list(scores).index(right) + 1 if right in scores else None
        return Mistake(state.step, cost.count, right, rank, scores.get(right))

    def right_action(self, state: State, scores: Scores) -> Action:
        if not state.configuration.needs_sense:
            return self._arc_costs().choose(state, scores)
        known = (action for action in scores if not self.cost(state, action).count)
        return next(known, None) or Action(M_PRED, self._senses[state.front])

    def review(self, trace: Trace, errors: Collection[Key]) -> tuple[list[Mistake], dict[Key, int]]:
        """The mistakes of a trace whose parse has these errors, and the step that caused each error."""
        mistakes: list[Mistake] = []
        blame: dict[Key, int] = {}
        for is_semantic, is_judged in ((False, self.judges_syntax), (True, self.judges_roles)):
            own = {key for key in errors if (key[0] != "dependency") == is_semantic}
            if own and is_judged:
                costs = self._costly_steps(trace, is_semantic, own)
                scores = trace.scores or [{}] * len(trace.actions)
                mistakes += (self.mistake(trace.states[at], costs[at], scores[at]) for at in costs)
                blame |= _blame_all(costs, own, trace.sentence.senses)
        return sorted(mistakes), blame

    def _costly_steps(self, trace: Trace, is_semantic: bool, errors: set[Key]) -> dict[int, Cost]:
        """Costs take time, so this begins with the steps that move a word of some error.

        If they account for exactly those errors, nothing is left for the other steps to have lost.
        """
        heads = self._gold.heads
        words = {word for _, head, at, _ in errors for word in (at, head if is_semantic else heads[at - 1])}
        if not is_semantic and non_projective([head or ROOT for head in heads]):
            words = set(range(len(heads) + 1))  # a lifted arc can be given up and still come out right
        suspects: list[tuple[State, Action]] = []
        others: list[tuple[State, Action]] = []
        for state, action in zip(trace.states, trace.actions):
            if state.configuration.semantic_phase == is_semantic:
                word = state.top if action.transition in _ACTS_ON_TOP else state.front
                (suspects if word in words else others).append((state, action))
        costs: dict[int, Cost] = {}
        for steps in (suspects, others):
            costs |= {state.step: cost for state, action in steps if (cost := self.cost(state, action)).count}
            if _blame(costs).keys() == errors:
                break
        return costs

    def _arc_costs(self) -> Costs:
        if self._costs is None:
            gold = self._gold if self.judges_roles else replace(self._gold, predicates=None)
            goals = gold_goals(gold, System("joint" if self.judges_syntax else "semantics"))
            self._costs = Costs((goal for goal in goals if goal.kind != "sense"), closed=True)
        return self._costs


def _blame(costs: Mapping[int, Cost]) -> dict[Key, int]:
    blame: dict[Key, int] = {}
    for step, cost in sorted(costs.items()):
        for goal in cost.instead:
            blame.pop(_goal_key(goal), None)
        blame |= dict.fromkeys(errors_of(cost), step)
    return blame


def _blame_all(costs: Mapping[int, Cost], errors: set[Key], predicates: Collection[int]) -> dict[Key, int]:
    """A step may leave room for just one of two arcs. If the one it named was built, it lost the other."""
    blame = _blame(costs)
    spare = sorted(step for key, step in blame.items() if key not in errors)
    unexplained = (
        key
        for key in sorted(errors - blame.keys())
        if key[0] == "dependency" or (key[0] == "role" and key[1] in predicates)
    )
    return {key: step for key, step in blame.items() if key in errors} | dict(zip(unexplained, spare))


def errors_of(cost: Cost) -> list[Key]:
    """The errors that an action with this cost commits the parse to."""
    extra = [key_of("role", cost.extra.head, cost.extra.dependent, "")] if cost.extra else []
    return [*map(_goal_key, cost.lost), *extra]


def _goal_key(goal: Goal) -> Key:
    return key_of(goal.kind, goal.head, goal.dependent, goal.label)
