"""Many sentences under the transition rules at once, and what the classifier may see of each."""

from typing import Any

import numpy as np

from synsem.model.compiled import compiled, inlined, record_array
from synsem.model.inputs import Chains
from synsem.sentence import ROOT
from synsem.transitions import System, rules
from synsem.transitions.records import NOTHING, B, Cell, Configuration, Heap, Item, Used
from synsem.transitions.rules import LEGAL, M_FETCH, M_SHIFT, S_LEFT, S_RIGHT
from synsem.transitions.state import configure

Array = np.ndarray

# A sight is a row of numbers about one state. It starts with the top cells of S, M and B; TOP, SECOND and
# FRONT are leaves; the facts are rows of an embedding table.
PHASE, NEEDS_SENSE, TOP, SECOND, FRONT, FACTS = range(3, 9)
SIGHT_SIZE = FACTS + 5
_KINSHIP, _PREDICATES, _DISTANCE, _LABELS = 1, 8, 12, 24  # where each kind of fact starts in that table


def fact_count(label_count: int) -> int:
    return _LABELS + 2 * label_count


class Batch:
    """The configurations of some sentences, over one heap. A word's leaf item has the number of its row."""

    def __init__(self, sentences: Chains, is_predicate: Array, system: System) -> None:
        rows = len(is_predicate)
        self.states = record_array(configure(system), len(sentences.lengths))
        self.items, self.cells = record_array(Item(), 3 * rows), record_array(Cell(), 6 * rows + 3)
        self.used = record_array(Used(), 1)
        self.tree = np.zeros((rows, 2), np.int32)  # the leaf of each word's head so far, and its label
        self.tree[:, 0] = NOTHING
        _start(*self.arrays, sentences.ends, is_predicate & system.has_roles)

    @property
    def arrays(self) -> tuple[Array, Array, Array, Array]:
        return self.states, self.items, self.cells, self.used

    @property
    def counts(self) -> tuple[int, int]:
        """How many items and cells are in use."""
        return self.used.item()

    def reserve(self, items: int, cells: int) -> None:
        """Make room for this many more: compiled code does not check its indices."""
        used_items, used_cells = self.counts
        if used_items + items > len(self.items):
            self.items = grown(self.items, used_items + items)
        if used_cells + cells > len(self.cells):
            self.cells = grown(self.cells, used_cells + cells)


def grown(array: Array, at_least: int) -> Array:
    larger = np.zeros((at_least * 3 // 2, *array.shape[1:]), array.dtype)
    larger[: len(array)] = array
    return larger


@compiled
def _start(states: Array, items: Array, cells: Array, used: Array, ends: Array, is_predicate: Array) -> None:
    heap = Heap(items, cells, used[0])
    for sentence, end in enumerate(ends):
        flags: Any = is_predicate[heap.used.items : end - 1]
        rules.start(states[sentence], heap, flags)


@inlined
def make_move(state: Configuration, heap: Heap, tree: Array, transition: int, label: int) -> None:
    """`label` is k for M-FETCH."""
    rules.apply(state, heap, transition, label, label)
    if transition == S_LEFT or transition == S_RIGHT:
        arc = heap.items[heap.used.items - 1]
        dependent = heap.items[arc.dependent].leaf
        tree[dependent, 0], tree[dependent, 1] = arc.leaf, label


@inlined
def mark_legal(state: Configuration, heap: Heap, moves: Array, legal: Array) -> None:
    """Which rows of a `Moves.table` the model may choose: root arcs and other arcs each keep their labels."""
    allowed = 0
    first, end = (M_SHIFT.value, M_FETCH.value) if state.semantic_phase else (0, M_SHIFT.value)
    for transition in range(first, end):
        allowed |= int(rules.why_not(state, heap, transition, 0) == LEGAL) << transition
    place = 2 if heap.cells[state.b].word == ROOT else 3
    for row in range(len(moves)):
        legal[row] = (allowed >> moves[row, 0]) & moves[row, place]
    if state.can_fetch:
        for row in range(len(moves)):
            if moves[row, 0] == M_FETCH:
                legal[row] = rules.why_not(state, heap, M_FETCH.value, int(moves[row, 1])) == LEGAL


@inlined
def observe(state: Configuration, heap: Heap, tree: Array, sight: Array) -> None:
    top_cell = heap.cells[state.m if state.semantic_phase else state.s]
    front = heap.items[heap.cells[state.b].item]
    sight[0], sight[1], sight[B] = state.s, state.m, state.b
    sight[PHASE], sight[NEEDS_SENSE] = state.semantic_phase, state.needs_sense
    sight[TOP], sight[SECOND], sight[FRONT] = NOTHING, NOTHING, front.leaf
    sight[FACTS], sight[FACTS + 1], sight[FACTS + 2] = 0, 0, 0
    sight[FACTS + 3] = _PREDICATES + front.is_predicate
    sight[FACTS + 4] = _LABELS + 2 * tree[front.leaf, 1]
    if top_cell.depth > 0:
        top = heap.items[top_cell.item]
        sight[TOP] = top.leaf
        sight[FACTS] = _KINSHIP + _kinship(tree, top.leaf, front.leaf)
        distance = front.leaf - top.leaf
        sight[FACTS + 1] = _DISTANCE + min(distance, 6) + (distance > 9) + (distance > 15) + (distance > 25)
        sight[FACTS + 2] = _LABELS + 2 * tree[top.leaf, 1] + 1
        sight[FACTS + 3] += 2 * top.is_predicate
    if top_cell.depth > 1:
        sight[SECOND] = heap.items[heap.cells[top_cell.below].item].leaf


@inlined
def _kinship(tree: Array, top: int, front: int) -> int:
    """How two words stand in the tree so far: parent, child, sibling, grandparent, grandchild or none."""
    above_top, above_front = tree[top, 0], tree[front, 0]
    if above_top == front or above_front == top:
        return 1 if above_top == front else 2
    if above_top != NOTHING and above_top == above_front:
        return 3
    if above_top != NOTHING and tree[above_top, 0] == front:
        return 4
    return 5 if above_front != NOTHING and tree[above_front, 0] == top else 0
