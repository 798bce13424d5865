"""Judge a model's decisions against a gold parse, and blame each error on one of them."""

from collections.abc import Collection
from dataclasses import replace
from typing import NamedTuple

from synsem.analysis.errors.matching import Key, key_of
from synsem.scoring import same_sense
from synsem.sentence import BLANK, Sentence
from synsem.transitions import Action, Cost, Costs, Goal, Scores, State, System, Trace, gold_goals
from synsem.transitions.goals import Kind
from synsem.transitions.rules import M_PRED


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
                blame |= self._review_layer(trace, is_semantic, own, mistakes)
        return sorted(mistakes), blame

    def _review_layer(
        self, trace: Trace, is_semantic: bool, errors: set[Key], mistakes: list[Mistake]
    ) -> dict[Key, int]:
        assert trace.scores is not None
        blame: dict[Key, int] = {}
        for state, action in zip(trace.states, trace.actions):
            if state.configuration.semantic_phase == is_semantic and (cost := self.cost(state, action)).count:
                mistakes.append(self.mistake(state, cost, trace.scores[state.step]))
                for goal in cost.instead:
                    blame.pop(_goal_key(goal), None)
                blame |= dict.fromkeys(errors_of(cost), state.step)
                if blame.keys() == errors:
                    break  # nothing else went wrong
        # A step may leave room for just one of two arcs. If the one it named was built, it lost the other.
        spare = sorted(step for key, step in blame.items() if key not in errors)
        predicates = trace.sentence.senses
        unexplained = (
            key
            for key in sorted(errors - blame.keys())
            if key[0] == "dependency" or (key[0] == "role" and key[1] in predicates)
        )
        return {key: step for key, step in blame.items() if key in errors} | dict(zip(unexplained, spare))

    def _arc_costs(self) -> Costs:
        if self._costs is None:
            gold = self._gold if self.judges_roles else replace(self._gold, predicates=None)
            goals = gold_goals(gold, System("joint" if self.judges_syntax else "semantics"))
            self._costs = Costs((goal for goal in goals if goal.kind != "sense"), closed=True)
        return self._costs


def errors_of(cost: Cost) -> list[Key]:
    """The errors that an action with this cost commits the parse to."""
    extra = [key_of("role", cost.extra.head, cost.extra.dependent, "")] if cost.extra else []
    return [*map(_goal_key, cost.lost), *extra]


def _goal_key(goal: Goal) -> Key:
    return key_of(goal.kind, goal.head, goal.dependent, goal.label)
