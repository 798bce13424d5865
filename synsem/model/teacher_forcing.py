"""Scores along known derivations. Nothing waits for a choice, so each layer runs once for a whole batch."""

from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from synsem.model.batch import (
    FACTS,
    FRONT,
    NEEDS_SENSE,
    PHASE,
    SECOND,
    SIGHT_SIZE,
    TOP,
    Batch,
    make_move,
    mark_legal,
    observe,
)
from synsem.model.classifier import state_vectors
from synsem.model.compiled import compiled
from synsem.model.encoders import VIEWS, Encoding
from synsem.model.inputs import Chains
from synsem.model.layers import dropout, take_rows
from synsem.model.network import SEMANTIC, STACK_NAMES, Network
from synsem.model.stack_lstm import Forest, chain_forest, level_bounds
from synsem.model.vocabulary import UNKNOWN, Vocabulary
from synsem.transitions.records import NOTHING, Heap
from synsem.transitions.rules import M_FETCH, M_PRED

Array = np.ndarray
PHASES = ("syntactic", "semantic")  # the names of their decisions


class Derivations(NamedTuple):
    """The moves of a batch, one row for each step."""

    sentences: Chains
    moves: Array  # transition, and label, sense or k


class Decisions(NamedTuple):
    """The scores at some steps, minus infinity for what is not allowed there."""

    steps: Array
    scores: Tensor


def score_derivations(
    network: Network,
    vocabulary: Vocabulary,
    encoding: Encoding,
    batch: Batch,
    derivations: Derivations,
    candidate_senses: Array,
) -> dict[str, Decisions]:
    """Scores for "syntactic" and "semantic" actions, and "senses" among each word's `candidate_senses`."""
    moves, tables = derivations.moves, [phase.table for phase in vocabulary.moves]
    fetched = int(moves[moves[:, 0] == M_FETCH, 1].sum())
    batch.reserve(len(moves), 2 * len(moves) + fetched)
    sights, legal, choices = _replay(*batch.arrays, batch.tree, derivations.sentences.owners, moves, *tables)
    naming = sights[:, NEEDS_SENSE] != 0
    asked = np.where(naming, (candidate_senses != NOTHING).sum(1)[sights[:, FRONT]], choices) > 1
    summaries = _summaries(network, vocabulary, encoding, batch, derivations, sights[asked])
    views = encoding.views.flatten(0, 1)
    rate = network.sizes.dropout if network.training else 0.0

    decisions = {}
    for phase in network.phases:
        steps = np.flatnonzero(asked & (sights[:, PHASE] == phase))
        sight = sights[steps]
        parts = [(vectors, rows[sight[:, stack]]) for stack, (vectors, rows) in summaries.stacks.items()]
        parts.append((summaries.history, summaries.history_rows[steps]))
        # NOTHING is negative, and so gives zeros. In the paper's model, views and facts have a size of 0.
        top, second, front = sight[:, [TOP, SECOND, FRONT]].T.astype(np.int64) * VIEWS + 2 * phase
        words = np.array([top, second, front + 1])
        facts = network.facts.rows(sight[:, FACTS:])
        states = state_vectors(network.state_layer(phase), parts, views, words, facts, rate)
        outputs = network.outputs[phase](states)
        first, count = network.first_action[phase], len(tables[phase])
        query, scores = outputs.split([first, count], 1)
        choosing = np.flatnonzero(~naming[steps])
        penalties = torch.from_numpy(_penalties(legal[steps[choosing]], count))
        decisions[PHASES[phase]] = Decisions(steps[choosing], take_rows(scores, choosing) + penalties)
        if phase == SEMANTIC:
            named = np.flatnonzero(naming[steps])
            candidates = candidate_senses[sight[named, FRONT]]
            decisions["senses"] = Decisions(
                steps[named], _score_senses(network, take_rows(query, named), candidates)
            )
    return decisions


class _Summaries(NamedTuple):
    stacks: dict[int, tuple[Tensor, Array]]  # for each stack: summaries, and which belongs to each cell
    history: Tensor
    history_rows: Array  # before each step


def _summaries(
    network: Network,
    vocabulary: Vocabulary,
    encoding: Encoding,
    batch: Batch,
    derivations: Derivations,
    sights: Array,
) -> _Summaries:
    item_count, cell_count = batch.counts
    items, cells = batch.items[:item_count], batch.cells[:cell_count]
    transitions, labels = derivations.moves.T
    labels = np.where((transitions == M_PRED) | (transitions == M_FETCH), UNKNOWN, labels)
    if network.training:  # now and then a label is unknown, so that the unknown rows are trained
        items["label"][torch.rand(len(items)).numpy() < np.where(items["made_by"] == M_PRED, 0.15, 0.01)] = (
            UNKNOWN
        )
        labels[torch.rand(len(labels)).numpy() < 0.01] = UNKNOWN
    # The paper drops units in every layer; a contextual encoder has already dropped its own.
    dropping = network.training and not network.sizes.is_contextual
    vectors = dropout(network.composition(encoding.leaves, items), network.sizes.dropout, dropping)

    stacks, needed = {}, _cells_in_use(cells, sights)
    for stack in network.stack_numbers:
        order = np.flatnonzero(needed & (cells["stack"] == stack))
        order = order[np.argsort(cells["depth"][order], kind="stable")]
        rows = np.zeros(len(cells), np.int64)
        rows[order] = np.arange(1, len(order) + 1)
        pushed, below, depths = (cells[field][order] for field in ("item", "below", "depth"))
        forest = Forest(pushed, rows[below], level_bounds(depths))
        stacks[stack] = network.stacks[STACK_NAMES[stack]](vectors, forest), rows

    places = derivations.sentences.places
    forest, after = chain_forest(places)
    actions = vocabulary.action_rows[transitions, labels]
    history = network.history(network.actions.weight, forest._replace(pushed=actions[forest.pushed]))
    return _Summaries(stacks, history, np.where(places == 0, 0, np.roll(after, 1)))


@compiled
def _cells_in_use(cells: Array, sights: Array) -> Array:
    """Those that some step sees on top of a stack, and all below them."""
    needed = np.zeros(len(cells), np.bool_)
    for step in range(len(sights)):
        for stack in range(3):
            cell = sights[step, stack]
            while cells[cell].depth > 0 and not needed[cell]:
                needed[cell], cell = True, cells[cell].below
    return needed


def _score_senses(network: Network, queries: Tensor, candidates: Array) -> Tensor:
    ids = torch.from_numpy(np.maximum(candidates, UNKNOWN)).long()
    matches = (network.composition.senses(ids) * queries[:, None]).sum(2)
    penalties = _penalties(candidates != NOTHING, candidates.shape[1])
    return matches + network.sense_bias[ids] + torch.from_numpy(penalties)


@compiled
def _penalties(allowed: Array, count: int) -> Array:
    penalties = np.empty((len(allowed), count), np.float32)
    for i in range(len(allowed)):
        for j in range(count):
            penalties[i, j] = 0 if allowed[i, j] else -np.inf
    return penalties


@compiled
def _count(flags: Array) -> int:
    count = 0
    for j in range(len(flags)):
        count += flags[j]
    return count


@compiled
def _replay(
    states: Array,
    items: Array,
    cells: Array,
    used: Array,
    tree: Array,
    owners: Array,
    moves: Array,
    syntactic_moves: Array,
    semantic_moves: Array,
) -> tuple[Array, Array, Array]:
    """Make every move, and note before each what the classifier sees, its choices and their number."""
    heap = Heap(items, cells, used[0])
    sights = np.empty((len(moves), SIGHT_SIZE), np.int32)
    legal = np.zeros((len(moves), max(len(syntactic_moves), len(semantic_moves))), np.bool_)
    choices = np.empty(len(moves), np.int64)
    for step, sentence in enumerate(owners):
        state = states[sentence]
        observe(state, heap, tree, sights[step])
        mark_legal(state, heap, semantic_moves if state.semantic_phase else syntactic_moves, legal[step])
        choices[step] = _count(legal[step])
        make_move(state, heap, tree, moves[step, 0], moves[step, 1])
    return sights, legal, choices
