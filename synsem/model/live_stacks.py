"""The vectors of a batch of parses in progress: after each action, only what it made is computed."""

import numpy as np

from synsem.model import arithmetic
from synsem.model.affine import outputs, store_row
from synsem.model.arithmetic import copy_into
from synsem.model.batch import FACTS, FRONT, SECOND, SIGHT_SIZE, TOP, Batch, grown, make_move, observe
from synsem.model.compiled import compiled, inlined, vectorised
from synsem.model.composition import describe_items
from synsem.model.encoders import Encoding
from synsem.model.frozen import FrozenNetwork
from synsem.model.frozen_lstm import CellPool
from synsem.model.inputs import Chains
from synsem.model.network import STACK_NAMES
from synsem.model.stack_lstm import chain_forest
from synsem.model.tile import prefetch_row
from synsem.model.vocabulary import UNKNOWN, Vocabulary
from synsem.transitions.records import NOTHING, Heap
from synsem.transitions.rules import M_FETCH, M_PRED

Array = np.ndarray


class LiveStacks:
    def __init__(
        self,
        network: FrozenNetwork,
        vocabulary: Vocabulary,
        encoding: Encoding,
        sentences: Chains,
        is_predicate: Array,
        blank: str | None,
    ) -> None:
        self.network, self.action_rows = network, vocabulary.action_rows
        self.batch = Batch(sentences, is_predicate, network.system)
        self.views = encoding.views.numpy()
        self.items = np.zeros((len(self.batch.items) + 1, network.sizes.item_size), np.float32)
        self.items[: len(is_predicate)] = encoding.leaves.numpy()
        self.slots = sentences.starts[sentences.owners], chain_forest(sentences.places)[1]
        self.cells = CellPool(network.history, 3 * len(is_predicate) + 3)
        # A is never popped, so one cell for each sentence will do.
        self.history = CellPool(network.history, len(sentences.lengths))
        network.history.make_empty(self.history, slice(None))
        for stack, lstm in network.stacks.items():
            lstm.make_empty(self.cells, stack)
        self.stack_numbers = np.array(list(network.stacks))
        names = [*(STACK_NAMES[stack] for stack in network.stacks), "A"]
        self.blanked = names.index(blank) if blank in names else NOTHING
        self._push_cells(3, self.batch.counts[1])

    def keep_cells(self) -> list[Array]:
        """Before the first move: give every cell a slot of its own, so that a search can go back.

        Returns the arrays that a move still overwrites.
        """
        self.slots = self.slots[0], self.slots[1][:0]
        self._reserve(0, 0)
        self._push_cells(3, self.batch.counts[1])
        history = [vectors for layer in self.history.layers for vectors in layer]
        return [self.batch.states.view(np.uint8), self.batch.tree, *history]

    def outputs(self, phase: int, sentences: Array) -> Array:
        """The classifier's outputs for these sentences (equation 1)."""
        network = self.network
        sights = _observe(*self.batch.arrays, self.batch.tree, sentences, *self.slots)
        stacks = self.cells.summaries, self.stack_numbers, self.history.summaries
        state = network.states[phase]
        features = state.room(len(sentences))
        _features(*features, sights, sentences, *stacks, self.views, 2 * phase, network.facts, self.blanked)
        return outputs(network.outputs[phase].of_rectified(state.of_stored(*features)))

    def advance(self, sentences: Array, moves: Array) -> None:
        """Make one move in each of these sentences."""
        network, batch = self.network, self.batch
        first_item, first_cell = batch.counts
        fetched = (
            int(moves[moves[:, 0] == M_FETCH, 1].sum()) if network.system.transitions == "complete" else 0
        )
        self._reserve(len(moves), 2 * len(moves) + fetched)
        actions = _advance(*batch.arrays, batch.tree, sentences, moves, self.action_rows)
        item_count, cell_count = batch.counts
        if item_count > first_item:
            new = np.arange(first_item, item_count)
            parts = describe_items(batch.items, new, network.label_count)
            products = outputs(network.compose.of_pairs(self.items, parts[0], self.items, parts[1]))
            arithmetic.compose_rows(products, parts[2], network.label_terms, parts[3], self.items, new)
        if cell_count > first_cell:
            self._push_cells(first_cell, cell_count)
        network.history.push(self.history, network.actions, actions, sentences, sentences)

    def _push_cells(self, first: int, end: int) -> None:
        plan, groups = _schedule_cells(self.batch.items, self.batch.cells, first, end, *self.slots)
        for stack, start, stop in groups.tolist():
            rows = plan[0, start:stop], plan[1, start:stop], plan[2, start:stop]
            self.network.stacks[stack].push(self.cells, self.items, *rows)

    def _reserve(self, items: int, cells: int) -> None:
        self.batch.reserve(items, cells)
        if len(self.items) <= len(self.batch.items):  # the last row stays zero, for NOTHING
            self.items = grown(self.items, len(self.batch.items) + 1)
        if not len(self.slots[1]) and len(self.cells.summaries) < (count := len(self.batch.cells)):
            self.cells.layers = [tuple(grown(each, count) for each in layer) for layer in self.cells.layers]


@inlined
def _slot(items: Array, cells: Array, number: int, first_rows: Array, by_depth: Array) -> int:
    """Where a cell's vectors are kept. Unless cells are kept, each depth of a stack reuses one slot."""
    cell = cells[number]
    if cell.depth == 0 or not len(by_depth):
        return number
    row = first_rows[items[cell.item].leaf] + cell.depth - 1
    return 2 + cell.stack * len(by_depth) + by_depth[row]


@compiled
def _observe(
    states: Array,
    items: Array,
    cells: Array,
    used: Array,
    tree: Array,
    sentences: Array,
    first_rows: Array,
    by_depth: Array,
) -> Array:
    """The sights, with slots in place of cells."""
    heap, sights = Heap(items, cells, used[0]), np.empty((len(sentences), SIGHT_SIZE), np.int32)
    for i, sentence in enumerate(sentences):
        observe(states[sentence], heap, tree, sights[i])
        for stack in range(3):
            sights[i, stack] = _slot(items, cells, sights[i, stack], first_rows, by_depth)
    return sights


@compiled
def _advance(
    states: Array,
    items: Array,
    cells: Array,
    used: Array,
    tree: Array,
    sentences: Array,
    moves: Array,
    action_rows: Array,
) -> Array:
    """Returns each move's row of the action embedding."""
    heap, rows = Heap(items, cells, used[0]), np.empty(len(sentences), np.int64)
    for i, sentence in enumerate(sentences):
        transition, label = moves[i, 0], moves[i, 1]
        make_move(states[sentence], heap, tree, transition, label)
        rows[i] = action_rows[transition, UNKNOWN if transition == M_PRED or transition == M_FETCH else label]
    return rows


@compiled
def _schedule_cells(
    items: Array, cells: Array, first: int, end: int, first_rows: Array, by_depth: Array
) -> tuple[Array, Array]:
    """Sort new cells into groups that can be computed together: one stack, and the cells below all ready.

    Returns three rows (the item, the slot below, the slot) and each group's stack, start and end in them.
    """
    group_of, sizes = np.empty(end - first, np.int64), np.zeros(3 * (end - first), np.int64)
    for number in range(first, end):
        below = cells[number].below
        group_of[number - first] = group_of[below - first] + 3 if below >= first else cells[number].stack
        sizes[group_of[number - first]] += 1
    groups, count, placed = np.empty((end - first, 3), np.int64), 0, 0
    for group in range(len(sizes)):
        size = int(sizes[group])
        sizes[group] = placed  # from here on, where the group's next cell goes
        if size:
            groups[count, 0], groups[count, 1], groups[count, 2] = group % 3, placed, placed + size
            count, placed = count + 1, placed + size
    plan = np.empty((3, end - first), np.int64)
    for number in range(first, end):
        place = sizes[group_of[number - first]]
        sizes[group_of[number - first]] += 1
        plan[0, place] = cells[number].item
        plan[1, place] = _slot(items, cells, cells[number].below, first_rows, by_depth)
        plan[2, place] = _slot(items, cells, number, first_rows, by_depth)
    return plan, groups[:count]


@vectorised
def _features(
    values: Array,
    steps: Array,
    sights: Array,
    sentences: Array,
    summaries: Array,
    stacks: Array,
    history: Array,
    views: Array,
    first_view: int,
    facts: Array,
    blanked: int,
) -> None:
    """Store the stacks' summaries; then, beyond the paper, the words in play and the facts about them."""
    size = views.shape[2]
    row, nothing = np.empty(values.shape[1], np.float32), np.zeros(size, np.float32)
    for i in range(len(sights)):
        soon = sights[min(i + 2, len(sights) - 1)]
        for stack in stacks:
            prefetch_row(summaries, soon[stack])
        for place in (TOP, SECOND, FRONT):
            prefetch_row(views[soon[place]], first_view + (place == FRONT))
        at = 0
        for stack in stacks:
            at = copy_into(row, at, summaries[sights[i, stack]])
        at = copy_into(row, at, history[sentences[i]])
        top = nothing if sights[i, TOP] == NOTHING else views[sights[i, TOP], first_view]
        second = nothing if sights[i, SECOND] == NOTHING else views[sights[i, SECOND], first_view]
        front = views[sights[i, FRONT], first_view + 1]
        at = copy_into(row, copy_into(row, copy_into(row, at, top), second), front)
        product, total = row[at : at + size], row[at + size :]
        for j in range(size):
            product[j] = top[j] * front[j]
        copy_into(total, 0, facts[sights[i, FACTS]])
        for place in range(FACTS + 1, SIGHT_SIZE):
            fact = facts[sights[i, place]]
            for j in range(len(fact)):
                total[j] += fact[j]
        if blanked != NOTHING:
            row[blanked * history.shape[1] : (blanked + 1) * history.shape[1]] = 0
        store_row(values, steps, i, row)
