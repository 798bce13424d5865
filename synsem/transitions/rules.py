"""The transition system: Table 1 of the paper, and the constraints on it.

This is its only definition. `State` runs these functions as they stand and the model compiles them with
Numba, so they keep to integers, loops and the records in `records.py`.
"""

from collections.abc import Sequence
from enum import IntEnum
from typing import Any

from synsem.sentence import ROOT
from synsem.transitions.records import NOTHING, B, Configuration, Heap, M, S


class Transition(IntEnum):
    S_SHIFT = 0
    S_REDUCE = 1
    S_RIGHT = 2
    S_LEFT = 3
    M_SHIFT = 4
    M_REDUCE = 5
    M_RIGHT = 6
    M_LEFT = 7
    M_SWAP = 8
    M_PRED = 9
    M_SELF = 10
    M_FETCH = 11

    def __str__(self) -> str:
        return self.name.replace("_", "-")

    @property
    def is_semantic(self) -> bool:
        return self >= M_SHIFT


S_SHIFT, S_REDUCE, S_RIGHT, S_LEFT = tuple(Transition)[:4]
M_SHIFT, M_REDUCE, M_RIGHT, M_LEFT, M_SWAP, M_PRED, M_SELF, M_FETCH = tuple(Transition)[4:]


class Reason(IntEnum):
    """Why a transition is illegal; `reasons.py` puts each into words."""

    LEGAL = 0
    FINISHED = 1
    NOT_IN_SYSTEM = 2
    SYNTACTIC_PHASE = 3
    SEMANTIC_PHASE = 4
    S_IS_EMPTY = 5
    TOP_HAS_HEAD = 6
    TOP_HAS_NO_HEAD = 7
    ROOT_AS_DEPENDENT = 8
    S_NOT_CLEARED = 9
    SECOND_ROOT_BY_SHIFT = 10
    SECOND_ROOT_BY_RIGHT = 11
    M_IS_EMPTY = 12
    M_NOT_CLEARED = 13
    ROOT_HAS_NO_ROLES = 14
    SENSE_COMES_FIRST = 15
    SENSE_ALREADY_GIVEN = 16
    FRONT_NOT_PREDICATE = 17
    TOP_NOT_PREDICATE = 18
    ROLE_EXISTS = 19
    NOTHING_TO_SWAP = 20
    SWAP_AFTER_SWAP = 21
    FETCH_OUT_OF_REACH = 22
    FETCH_WITHOUT_ROLE = 23
    ROLE_MUST_FOLLOW_FETCH = 24


LEGAL = Reason.LEGAL
SHALLOWEST_FETCH = 3  # M-SWAP already reaches the second item


def start(state: Configuration, heap: Heap, is_predicate: Sequence[bool]) -> None:
    """Fill the buffer: the first word at the front, root at the end."""
    length = len(is_predicate)
    first = heap.used.items
    heap.used.items += length + 1
    state.s, state.m, state.b = S, M, B
    for position in range(length, -1, -1):
        leaf = heap.items[first + position]
        leaf.word = position + 1 if position < length else ROOT
        leaf.is_predicate = position < length and is_predicate[position]
        leaf.leaf, leaf.made_by = first + position, NOTHING
        state.b = push(heap, B, state.b, first + position, False)
    state.last = NOTHING
    begin_word(state, heap)


def apply(state: Configuration, heap: Heap, transition: int, label: Any, k: int) -> None:
    """Make a legal transition. As in Table 1, u is the top of the stack in play and v the front of B."""
    top = heap.cells[state.m if state.semantic_phase else state.s]
    front = heap.cells[state.b]
    u, v = top.item, front.item
    state.last = transition
    if transition == S_SHIFT:
        state.s = push(heap, S, state.s, v, False)
        end_syntactic_phase(state, heap)
    elif transition == S_REDUCE:
        state.s = top.below
    elif transition == S_RIGHT:
        state.s = replace_top(heap, state.s, compose(heap, transition, u, v, label))
        state.s = push(heap, S, state.s, v, True)
        end_syntactic_phase(state, heap)
    elif transition == S_LEFT:
        state.s = top.below
        state.b = replace_top(heap, state.b, compose(heap, transition, v, u, label))
    elif transition == M_SHIFT:
        state.m = push(heap, M, state.m, v, False)
        state.b = front.below
        begin_word(state, heap)
    elif transition == M_REDUCE:
        state.m = top.below
    elif transition == M_RIGHT:
        state.m = replace_top(heap, state.m, compose(heap, transition, u, v, label))
    elif transition == M_LEFT:
        state.b = replace_top(heap, state.b, compose(heap, transition, v, u, label))
    elif transition == M_PRED:
        state.b = replace_top(heap, state.b, compose(heap, transition, v, NOTHING, label))
        state.needs_sense = False
    elif transition == M_SELF:
        state.b = replace_top(heap, state.b, compose(heap, transition, v, v, label))
    else:
        state.m = bring_to_top(heap, state.m, 2 if transition == M_SWAP else k)


def why_not(state: Configuration, heap: Heap, transition: int, k: int) -> Reason:
    """The constraint that forbids a transition, or LEGAL. Only M-FETCH reads k."""
    semantic = transition >= M_SHIFT
    if state.b == B:
        return Reason.FINISHED
    if not (state.has_m if semantic else state.has_s) or (transition == M_FETCH and not state.can_fetch):
        return Reason.NOT_IN_SYSTEM
    if not state.semantic_phase:
        return Reason.SYNTACTIC_PHASE if semantic else why_not_syntactic(state, heap, transition)
    return why_not_semantic(state, heap, transition, k) if semantic else Reason.SEMANTIC_PHASE


def why_not_syntactic(state: Configuration, heap: Heap, transition: int) -> Reason:
    top, front = heap.cells[state.s], heap.cells[state.b]
    # Every word still headless after the last word's turn can only attach to root.
    last_chance = state.single_root and front.depth == 2
    if top.depth == 0:
        return LEGAL if transition == S_SHIFT else Reason.S_IS_EMPTY
    if transition == S_LEFT:
        return Reason.TOP_HAS_HEAD if top.has_head else LEGAL
    if transition == S_REDUCE:
        return LEGAL if top.has_head else Reason.TOP_HAS_NO_HEAD
    if front.word == ROOT:
        return Reason.S_NOT_CLEARED if transition == S_SHIFT else Reason.ROOT_AS_DEPENDENT
    if transition == S_SHIFT:
        return Reason.SECOND_ROOT_BY_SHIFT if last_chance else LEGAL
    return Reason.SECOND_ROOT_BY_RIGHT if last_chance and top.headless > 1 else LEGAL


def why_not_semantic(state: Configuration, heap: Heap, transition: int, k: int) -> Reason:
    top, front = heap.cells[state.m], heap.cells[state.b]
    if state.needs_sense:
        return LEGAL if transition == M_PRED else Reason.SENSE_COMES_FIRST
    if state.last == M_FETCH and transition != M_LEFT and transition != M_RIGHT:
        return Reason.ROLE_MUST_FOLLOW_FETCH
    if transition == M_SHIFT:
        return Reason.M_NOT_CLEARED if front.word == ROOT and top.depth > 0 else LEGAL
    if transition == M_REDUCE:
        return Reason.M_IS_EMPTY if top.depth == 0 else LEGAL
    if front.word == ROOT:
        return Reason.ROOT_HAS_NO_ROLES
    if transition == M_PRED:
        return (
            Reason.SENSE_ALREADY_GIVEN if heap.items[front.item].is_predicate else Reason.FRONT_NOT_PREDICATE
        )
    if transition == M_SELF:
        return why_no_role(heap, front.item, front.word, Reason.FRONT_NOT_PREDICATE)
    if top.depth == 0:
        return Reason.M_IS_EMPTY
    if transition == M_LEFT:
        return why_no_role(heap, front.item, top.word, Reason.FRONT_NOT_PREDICATE)
    if transition == M_RIGHT:
        return why_no_role(heap, top.item, front.word, Reason.TOP_NOT_PREDICATE)
    if transition == M_SWAP:
        if top.depth < 2:
            return Reason.NOTHING_TO_SWAP
        return Reason.SWAP_AFTER_SWAP if state.last == M_SWAP else LEGAL
    if k < SHALLOWEST_FETCH or k > top.depth:
        return Reason.FETCH_OUT_OF_REACH
    for _ in range(k - 1):
        top = heap.cells[top.below]
    left = why_no_role(heap, front.item, top.word, Reason.FRONT_NOT_PREDICATE)
    right = why_no_role(heap, top.item, front.word, Reason.TOP_NOT_PREDICATE)
    return LEGAL if left == LEGAL or right == LEGAL else Reason.FETCH_WITHOUT_ROLE


def why_no_role(heap: Heap, predicate: int, argument_word: int, if_not_predicate: Reason) -> Reason:
    """A role needs a predicate at its head, and an ordered pair of words takes only one."""
    item = heap.items[predicate]
    if not item.is_predicate:
        return if_not_predicate
    while item.made_by != M_PRED:  # its roles so far are the compositions since its sense
        if heap.items[item.dependent].word == argument_word:
            return Reason.ROLE_EXISTS
        item = heap.items[item.head]
    return LEGAL


def begin_word(state: Configuration, heap: Heap) -> None:
    state.semantic_phase = False
    if not state.has_s:
        end_syntactic_phase(state, heap)


def end_syntactic_phase(state: Configuration, heap: Heap) -> None:
    """The front was copied to S. Roles take their turn with it; with no M, the copy is a move."""
    if state.has_m:
        state.semantic_phase = True
        state.needs_sense = state.b != B and heap.items[heap.cells[state.b].item].is_predicate
    else:
        state.b = heap.cells[state.b].below


def compose(heap: Heap, transition: int, head: int, dependent: int, label: Any) -> int:
    """The paper's g_s, g_m and g_d: a new item that is `head` with `dependent` and `label` taken in."""
    number = heap.used.items
    heap.used.items += 1
    item, old = heap.items[number], heap.items[head]
    item.word, item.leaf, item.is_predicate = old.word, old.leaf, old.is_predicate
    item.made_by, item.head, item.dependent, item.label = transition, head, dependent, label
    return number


def push(heap: Heap, stack: int, below: int, item: int, has_head: bool) -> int:
    number = heap.used.cells
    heap.used.cells += 1
    cell, under = heap.cells[number], heap.cells[below]
    cell.stack, cell.below, cell.depth = stack, below, under.depth + 1
    cell.item, cell.word, cell.has_head = item, heap.items[item].word, has_head
    cell.headless = under.headless if has_head else under.headless + 1
    return number


def replace_top(heap: Heap, top: int, item: int) -> int:
    cell = heap.cells[top]
    return push(heap, cell.stack, cell.below, item, cell.has_head)


def bring_to_top(heap: Heap, top: int, k: int) -> int:
    """Move the k-th item of M to its top: pop k items, and push them back with the deepest last."""
    popped = []
    for _ in range(k):
        popped.append(heap.cells[top].item)
        top = heap.cells[top].below
    for place in range(k - 2, -1, -1):
        top = push(heap, M, top, popped[place], False)
    return push(heap, M, top, popped[k - 1], False)
