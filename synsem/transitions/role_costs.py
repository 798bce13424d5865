"""What semantic actions lose, counted as in `tree_costs`."""

from collections.abc import Collection

from synsem.sentence import ROOT
from synsem.transitions.actions import Action
from synsem.transitions.goals import Slot, Weights, slot_of
from synsem.transitions.records import Cell
from synsem.transitions.role_search import BoundReached, RoleSearch
from synsem.transitions.rules import M_FETCH, M_REDUCE, M_SELF, M_SHIFT, M_SWAP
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
            top = state.heap.cells[state.configuration.m]
            return self._due(state, top) + self.search.after(top.word, front)
        if action.transition == M_SHIFT:
            own = self.roles.get((front, front), 0)
            due = sum(self._due(state, cell) for cell in state.cells(state.configuration.m))
            return due + (own if own and state.allows(M_SELF) else 0)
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

    def _due(self, state: State, cell: Cell) -> int:
        """The weight of the roles between the front and a word on M that are still to be made."""
        if state.front not in self.search.links.get(cell.word, ()):
            return 0
        return sum(self.roles.get(pair, 0) for pair in state.open_roles(cell))
