"""What syntactic actions lose. Both classes count in the `Weights` of the dependency goals.

The best parse through a state weighs `base`, less what each action so far `spent`, less the `outlook`.
"""

from collections import defaultdict
from itertools import takewhile
from operator import add

from synsem.sentence import ROOT
from synsem.transitions.actions import Action
from synsem.transitions.goals import Weights, slot_of
from synsem.transitions.rules import S_LEFT, S_REDUCE, S_RIGHT
from synsem.transitions.state import State

LONGEST_EXACT = 200  # words; the table takes cubic time

Stack = tuple[tuple[int, bool], ...]  # S from the top down: each word, and whether it has a head


class TreeTable:
    """The best tree from any state, by the dynamic programme for arc-eager of Kuhlmann et al. (2011).

    Here root is word n + 1, as it is in the buffer. Lists that run over words are kept last word first,
    so that two of them line up from their start.
    """

    exact = True

    def __init__(self, weights: Weights, length: int, single_root: bool) -> None:
        self.weights, self.base = weights, weights.absences
        self.root, self.single_root = length + 1, single_root
        self.impossible = -4 * weights.unit * (len(weights.goals) + 1)
        self.worth = [[0] * (self.root + 1) for _ in range(self.root + 1)]
        for (_, head, word), worth in weights.worth.items():
            self.worth[head or self.root][word] = worth
        # inside[i][k]: the most that the words between i and k can gain while i stays on S.
        # shifted[i][k]: the same, and then i takes k as its head.
        self.inside: dict[int, list[int]] = {}
        self.shifted: dict[int, list[int]] = {}
        self._fill()
        self._futures: dict[Stack, list[int]] = {(): self._from_empty_stack()}

    def spent(self, state: State, action: Action) -> int:
        slot = slot_of(state, action)
        return -self.weights.gain(slot, action.label) if slot else 0

    def outlook(self, state: State) -> int:
        front = (state.front or self.root) + state.configuration.semantic_phase
        if state.is_final or front > self.root:
            return 0
        stack = tuple([(cell.word, cell.has_head) for cell in state.cells(state.configuration.s)])
        return -self._future(stack)[self.root - front]

    def _fill(self) -> None:
        inside_to: dict[int, list[int]] = defaultdict(list)  # the tables' columns
        shifted_to: dict[int, list[int]] = defaultdict(list)
        for word in range(self.root - 1, 0, -1):
            row: list[int] = []
            as_head: list[int] = []  # the row, with the arc from the word to each k
            for k in range(word + 1, self.root + 1):
                # The last word that was pushed right onto `word` depends either on it or on k.
                best = 0
                if row:
                    best = max(max(map(add, as_head, inside_to[k])), max(map(add, row, shifted_to[k])))
                row.insert(0, best)
                as_head.insert(0, best + self.worth[word][k])
                inside_to[k].append(best)
                shifted_to[k].append(best + self._left_arc(k, word, at_bottom=False))
            self.inside[word] = row
            self.shifted[word] = [shifted_to[k][-1] for k in range(self.root, word, -1)]

    def _left_arc(self, head: int, word: int, at_bottom: bool) -> int:
        second_root = head == self.root and self.single_root and not at_bottom
        return self.impossible if second_root else self.worth[head][word]

    def _from_empty_stack(self) -> list[int]:
        future = [0]
        for front in range(self.root - 1, 0, -1):
            as_root = self.inside[front][0] + self.worth[self.root][front]
            future.append(max(as_root, *map(add, self.shifted[front], future)))
        return future

    def _future(self, stack: Stack) -> list[int]:
        """The most that is still to gain with this stack, for each word that might be at the front."""
        if stack in self._futures:
            return self._futures[stack]
        (top, has_head), below = stack[0], self._future(stack[1:])
        future: list[int] = []
        for front, best in zip(range(self.root, top, -1), below):
            if not has_head:
                best += self._left_arc(front, top, at_bottom=len(stack) == 1)
            if future:  # or keep the top: push the front, and come back to this stack later
                right = self.worth[top][front] + max(map(add, self.inside[front], future))
                best = max(best, right, max(map(add, self.shifted[front], future)))
            future.append(best)
        self._futures[stack] = future
        return future


class TreeEstimate:
    """For long sentences: the arcs that an action puts out of reach one by one (Goldberg and Nivre 2012)."""

    exact = False

    def __init__(self, weights: Weights) -> None:
        self.weights = weights
        self.arcs: dict[int, list[tuple[int, int, int]]] = defaultdict(list)  # by each of their two words
        self.base = weights.absences
        for (_, head, word), worth in weights.worth.items():
            if worth > 0:
                self.base += worth
                self.arcs[head].append((head, word, worth))
                self.arcs[word].append((head, word, worth))

    def spent(self, state: State, action: Action) -> int:
        top, front = state.top, state.front
        if action.transition in (S_LEFT, S_REDUCE):
            ahead = range(front, len(state.sentence) + 1) if front else range(0)
            closed = sum(
                worth
                for head, word, worth in self.arcs[top]
                if word in ahead
                or (word == top and action.transition == S_LEFT and (head in ahead or not head))
            )
        else:
            leftmost = min((min(head or word, word) for head, word, _ in self.arcs[front]), default=front)
            cells = takewhile(lambda cell: cell.word >= leftmost, state.cells(state.configuration.s))
            has_head = {cell.word: cell.has_head for cell in cells}
            closed = sum(
                worth
                for head, word, worth in self.arcs[front]
                if head in has_head
                or has_head.get(word) is False
                or (word == front and action.transition == S_RIGHT and (head > front or head == ROOT))
            )
        slot = slot_of(state, action)
        return closed - (self.weights.gain(slot, action.label) if slot else 0)

    def outlook(self, state: State) -> int:
        return 0
