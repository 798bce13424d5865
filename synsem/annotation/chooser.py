"""Choosing the parser's actions under a person's pins."""

import re
from collections.abc import Collection

from synsem.annotation import trees
from synsem.annotation.draft import LAYERS, ROLES, Draft, facts
from synsem.sentence import BLANK
from synsem.transitions import Action, Costs, Goal, Scores, State
from synsem.transitions.goals import slot_of

NUMBERED_ROLE = re.compile(r"A(RG)?\d", re.IGNORECASE)
# How many times likelier an action must be to change an arc on the screen than one that keeps it. A forced
# action leads the model off its usual path, where it would otherwise flip close decisions that were right.
STEADINESS = 5


class Chooser:
    """Takes the draft's chosen actions until one costs a goal, and then the best action that costs none."""

    def __init__(self, draft: Draft, goals: list[Goal], crossing: Collection[int]) -> None:
        sentence = draft.sentence
        self.actions = draft.actions
        self.costs = Costs(trees.lifted_goals(goals, sentence, crossing))
        roles = [goal for goal in goals if goal.kind == "role" and goal.present]
        self.wanted = {goal[:3] for goal in roles}
        self.taken = {(goal.head, goal.label) for goal in roles if NUMBERED_ROLE.match(goal.label)}
        self.closed = {word for word in sentence.senses if draft.is_locked(ROLES, word)}
        is_free = draft.locked_layers != LAYERS["both"]
        shown = [fact for fact in facts(sentence) if fact.label != BLANK and is_free]
        self.shown = Costs(trees.lifted_goals(shown, sentence, crossing))
        self.parsed = {p.word for p in sentence.predicates or () if p.sense != BLANK and p.roles}

    def __call__(self, state: State, scores: Scores) -> Action:
        if state.step < len(self.actions):
            action = self.actions[state.step]
            if not state.why_not(action) and not self.costs.of(state, action).count:
                return action
            self.actions = self.actions[: state.step]
        action = self.costs.choose(state, scores)
        if self._is_unwanted(state, action):
            scores = {each: score for each, score in scores.items() if not self._is_unwanted(state, each)}
            action = self.costs.choose(state, scores)
        if action in scores and self._changes(state, action):
            rivals = {each: score for each, score in scores.items() if score * STEADINESS > scores[action]}
            steady = {each: score for each, score in rivals.items() if not self._changes(state, each)}
            action = self.costs.choose(state, steady | {action: 0.0})
        return action

    def _is_unwanted(self, state: State, action: Action) -> bool:
        """The model adds no role to a locked predicate, nor a second ARG0 to the one that a person gave."""
        slot = slot_of(state, action)
        if not slot or slot[0] != "role" or slot in self.wanted:
            return False
        return slot[1] in self.closed or (slot[1], action.label) in self.taken

    def _changes(self, state: State, action: Action) -> bool:
        if not self.shown.goals:
            return False
        cost = self.shown.of(state, action)
        return bool(cost.count or (cost.extra and cost.extra.head in self.parsed))
