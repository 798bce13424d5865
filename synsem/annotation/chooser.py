"""Which of the parser's actions a person's pins and locks allow."""

import re
from collections.abc import Collection

from synsem.annotation import trees
from synsem.annotation.draft import ROLES, Draft
from synsem.transitions import Action, Costs, Goal, State
from synsem.transitions.goals import slot_of

NUMBERED_ROLE = re.compile(r"A(RG)?\d", re.IGNORECASE)


class Chooser:
    """Keeps the draft's chosen actions until one costs a goal, and then allows any that costs none."""

    def __init__(self, draft: Draft, goals: list[Goal], crossing: Collection[int]) -> None:
        self.actions = draft.actions
        self.costs = Costs(trees.lifted_goals(goals, draft.sentence, crossing))
        roles = [goal for goal in goals if goal.kind == "role" and goal.present]
        self.wanted = {goal[:3] for goal in roles}
        self.taken = {(goal.head, goal.label) for goal in roles if NUMBERED_ROLE.match(goal.label)}
        self.closed = {word for word in draft.sentence.senses if draft.is_locked(ROLES, word)}

    def kept(self, state: State) -> Action | None:
        """The action that the draft has for this step, if it still stands."""
        if state.step < len(self.actions):
            action = self.actions[state.step]
            if not state.why_not(action) and not self.costs.of(state, action).count:
                return action
            self.actions = self.actions[: state.step]
        return None

    def allows(self, state: State, action: Action) -> bool:
        return self.costs.is_free(state, action) and not self._is_unwanted(state, action)

    def last_resort(self, state: State) -> Action:
        """The action to take if none that the model knows is allowed, as for a label that is new to it."""
        return self.costs.choose(state, {})

    def _is_unwanted(self, state: State, action: Action) -> bool:
        """The model adds no role to a locked predicate, nor a second ARG0 to the one that a person gave."""
        slot = slot_of(state, action)
        if not slot or slot[0] != "role" or slot in self.wanted:
            return False
        return slot[1] in self.closed or (slot[1], action.label) in self.taken
