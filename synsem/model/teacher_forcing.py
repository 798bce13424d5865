"""Scores along known derivations. Nothing waits for a choice, so each layer runs once for a whole batch."""

from functools import partial
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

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
from synsem.model.compiled import compiled
from synsem.model.encoders import VIEWS, Encoding
from synsem.model.inputs import Chains
from synsem.model.layers import dropout
from synsem.model.network import SEMANTIC, STACK_NAMES, Network
from synsem.model.stack_lstm import Forest, chain_forest, level_bounds, take_rows
from synsem.model.vocabulary import UNKNOWN, Vocabulary
from synsem.transitions.records import NOTHING, Heap
from synsem.transitions.rules import M_FETCH, M_PRED

Array = np.ndarray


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
    sights, legal = _replay(*batch.arrays, batch.tree, derivations.sentences.owners, moves, *tables)
    summaries = _summaries(network, vocabulary, encoding, batch, derivations)
    views = functional.pad(encoding.views, (0, 0, 0, 0, 0, 1)).flatten(
        0, 1
    )  # a last word of zeros for NOTHING
    drop = partial(dropout, rate=network.sizes.dropout, training=network.training)

    decisions = {}
    for phase in network.phases:
        steps = np.flatnonzero(sights[:, PHASE] == phase)
        sight = sights[steps].astype(np.int64)
        parts = [
            take_rows(vectors, rows[sight[:, stack]]) for stack, (vectors, rows) in summaries.stacks.items()
        ]
        parts.append(take_rows(summaries.history, summaries.history_rows[steps]))
        features = drop(torch.cat(parts, 1))
        if network.sizes.is_contextual:
            top, second, front = (
                take_rows(views, (sight[:, place] * VIEWS + 2 * phase + (place == FRONT)) % len(views))
                for place in (TOP, SECOND, FRONT)
            )
            facts = network.facts(sight[:, FACTS:])
            features = torch.cat([features, top, second, front, top * front, facts], 1)
        outputs = network.outputs[phase](drop(network.state_layer(phase)(features).relu()))
        first, count = network.first_action[phase], len(tables[phase])
        query, scores = outputs.split([first, count], 1)
        choosing = np.flatnonzero(~sight[:, NEEDS_SENSE].astype(bool))
        allowed = legal[steps[choosing], :count]
        name = "semantic" if phase == SEMANTIC else "syntactic"
        decisions[name] = Decisions(steps[choosing], _masked(take_rows(scores, choosing), allowed))
        if phase == SEMANTIC:
            naming = np.flatnonzero(sight[:, NEEDS_SENSE])
            candidates = candidate_senses[sight[naming, FRONT]]
            decisions["senses"] = Decisions(
                steps[naming], _score_senses(network, take_rows(query, naming), candidates)
            )
    return decisions


class _Summaries(NamedTuple):
    stacks: dict[int, tuple[Tensor, Array]]  # for each stack: summaries, and which belongs to each cell
    history: Tensor
    history_rows: Array  # before each step


def _summaries(
    network: Network, vocabulary: Vocabulary, encoding: Encoding, batch: Batch, derivations: Derivations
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

    stacks = {}
    for stack in network.stack_numbers:
        order = np.flatnonzero(cells["stack"] == stack)
        order = order[np.argsort(cells["depth"][order], kind="stable")]
        rows = np.zeros(len(cells), np.int64)
        rows[order] = np.arange(1, len(order) + 1)
        own = cells[order]
        forest = Forest(own["item"], rows[own["below"]], level_bounds(own["depth"]))
        stacks[stack] = network.stacks[STACK_NAMES[stack]](vectors, forest), rows

    places = derivations.sentences.places
    forest, after = chain_forest(places)
    actions = vocabulary.action_rows[transitions, labels]
    history = network.history(network.actions.weight, forest._replace(pushed=actions[forest.pushed]))
    return _Summaries(stacks, history, np.where(places == 0, 0, np.roll(after, 1)))


def _score_senses(network: Network, queries: Tensor, candidates: Array) -> Tensor:
    ids = torch.from_numpy(np.maximum(candidates, UNKNOWN)).long()
    matches = (network.composition.senses(ids) * queries[:, None]).sum(2)
    return _masked(matches + network.sense_bias[ids], candidates != NOTHING)


def _masked(scores: Tensor, allowed: Array) -> Tensor:
    return scores + torch.from_numpy(np.where(allowed, np.float32(0), np.float32(-np.inf)))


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
) -> tuple[Array, Array]:
    """Make every move, and note before each what the classifier sees and what it may choose."""
    heap = Heap(items, cells, used[0])
    sights = np.empty((len(moves), SIGHT_SIZE), np.int32)
    legal = np.zeros((len(moves), max(len(syntactic_moves), len(semantic_moves))), np.bool_)
    for step, sentence in enumerate(owners):
        state = states[sentence]
        observe(state, heap, tree, sights[step])
        mark_legal(state, heap, semantic_moves if state.semantic_phase else syntactic_moves, legal[step])
        make_move(state, heap, tree, moves[step, 0], moves[step, 1])
    return sights, legal
