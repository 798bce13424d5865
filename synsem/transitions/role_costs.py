"""What semantic actions lose, counted as in `tree_costs`."""

from collections.abc import Collection

from synsem.sentence import ROOT
from synsem.transitions.actions import Action
from synsem.transitions.goals import Slot, Weights, slot_of
from synsem.transitions.role_search import BoundReached, RoleSearch
from synsem.transitions.rules import M_FETCH, M_REDUCE, M_SHIFT, M_SWAP
from synsem.transitions.state import State


class RoleCosts:
    def __init__(self, weights: Weights, predicates: Collection[int], closed: bool) -> None:
        self.weights, self.closed, self.exact = weights, closed, True
        # A role is only made if it gains something, but every predicate has to take a sense.
        self.worth = {
            slot: worth
            for slot, worth in weights.worth.items()
            if slot[1] in predicates and slot[2] != ROOT and (worth > 0 or slot[0] == "sense")
        }
        self.base = weights.absences + sum(self.worth.values())
        self.roles = {slot[1:]: worth for slot, worth in self.worth.items() if slot[0] == "role"}
        self.search = RoleSearch(self.roles)

    def spent(self, state: State, action: Action) -> int:
        """The weight that the action itself puts out of reach."""
        front = state.front
        if front == ROOT:
            return 0
        if action.transition == M_REDUCE:
            return self._due(state, [state.top]) + self.search.after(state.top, front)
        if action.transition == M_SHIFT:
            return self._due(state, [front, *(cell.word for cell in state.cells(state.configuration.m))])
        if slot := slot_of(state, action):
            penalty = self.weights.unit if self.closed and self.is_extra(slot) else 0
            return self.worth.get(slot, 0) - self.weights.gain(slot, action.label) + penalty
        return 0

    def outlook(self, state: State) -> int:
        """The weight of the roles that are within reach one by one, but must be lost for the others."""
        if state.is_final or state.front == ROOT:
            return 0
        floor = 0
        if self.exact and not state.configuration.can_fetch:
            try:
                words = [cell.word for cell in state.cells(state.configuration.m)]
                floor = self.search.least_loss(state.front, words)
            except BoundReached:
                self.exact = False
        if state.configuration.last not in (M_SWAP, M_FETCH):
            return floor
        # These two limit what may come next, which the search does not know: so look one action ahead.
        losses = []
        for action in state.allowed():
            losses.append(self.spent(state, action) + self.outlook(state.apply(action)))
            if losses[-1] == floor:
                break
        return min(losses)

    def is_extra(self, slot: Slot) -> bool:
        return slot[0] == "role" and slot not in self.weights.wanted

    def _due(self, state: State, words: list[int]) -> int:
        """The weight of the roles between the front and these words that are still to be made."""
        front = state.front
        pairs = {pair for word in words for pair in ((front, word), (word, front)) if pair in self.roles}
        return sum(self.roles[pair] for pair in pairs - state.roles_at_front()) if pairs else 0
