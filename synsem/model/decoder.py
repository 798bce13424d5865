"""Greedy decoding. All the sentences of a batch advance in lockstep, one action at a time."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from synsem.model.batch import FRONT, mark_legal
from synsem.model.compiled import compiled, inlined, vectorised
from synsem.model.encoders import Encoding
from synsem.model.frozen import FrozenNetwork
from synsem.model.inputs import Chains
from synsem.model.live_stacks import LiveStacks
from synsem.model.network import SEMANTIC, SYNTACTIC
from synsem.model.vocabulary import Vocabulary
from synsem.transitions.records import NOTHING, B, Heap
from synsem.transitions.rules import M_PRED

Array = np.ndarray


class Proposal(NamedTuple):
    """The model's choice for the sentences that are in one phase."""

    phase: int
    sentences: Array
    moves: Array  # transition, and label, sense or k; a caller may put other legal moves here
    scores: Array  # minus infinity for what is not allowed; for M-PRED, of the word's candidate senses
    best: Array  # the place of the highest score


class Decoder:
    """Call `propose` and `advance` in turn until nothing is proposed."""

    def __init__(
        self,
        networks: Sequence[FrozenNetwork],
        vocabulary: Vocabulary,
        encodings: Sequence[Encoding],
        sentences: Chains,
        candidate_senses: Array,
        blank: str | None = None,
    ) -> None:
        """A word with a candidate sense is a predicate. `blank` names a stack whose summary is zeroed."""
        self.moves, self.candidate_senses = vocabulary.moves, candidate_senses
        is_predicate = candidate_senses[:, 0] != NOTHING
        self.stacks = [
            LiveStacks(network, vocabulary, encoding, sentences, is_predicate, blank)
            for network, encoding in zip(networks, encodings)
        ]
        self.batch = self.stacks[-1].batch
        self.choosers = {phase: stacks for stacks in self.stacks for phase in stacks.network.phases}

    def propose(self) -> list[Proposal]:
        proposals = []
        for phase, stacks in self.choosers.items():
            sentences = _in_phase(self.batch.states, phase == SEMANTIC)
            if len(sentences):
                network = stacks.network
                sights, outputs = stacks.outputs(phase, sentences)
                senses = self.candidate_senses, network.senses, network.sense_bias
                table, first = self.moves[phase].table, network.first_action[phase]
                choice = _choose(*stacks.batch.arrays, sentences, sights, outputs, first, table, *senses)
                proposals.append(Proposal(phase, sentences, *choice))
        return proposals

    def advance(self, proposals: list[Proposal]) -> None:
        sentences, moves = proposals[0].sentences, proposals[0].moves
        if len(self.stacks) > 1 and proposals[0].phase == SYNTACTIC:
            self.stacks[0].advance(sentences, moves)  # a hybrid model's syntax-only network
        for other in proposals[1:]:
            sentences, moves = (
                np.concatenate([sentences, other.sentences]),
                np.concatenate([moves, other.moves]),
            )
        self.stacks[-1].advance(sentences, moves)

    @property
    def compositions(self) -> Array:
        """The items of the heap: beyond the leaves, one for each arc and sense that was made."""
        return self.batch.items[: self.batch.counts[0]]


@compiled
def _in_phase(states: Array, semantic: bool) -> Array:
    found, count = np.empty(len(states), np.int64), 0
    for sentence in range(len(states)):
        if states[sentence].b != B and states[sentence].semantic_phase == semantic:
            found[count] = sentence
            count += 1
    return found[:count]


@compiled
def _choose(
    states: Array,
    items: Array,
    cells: Array,
    used: Array,
    sentences: Array,
    sights: Array,
    outputs: Array,
    first_action: int,
    table: Array,
    candidate_senses: Array,
    senses: Array,
    sense_bias: Array,
) -> tuple[Array, Array, Array]:
    heap, legal = Heap(items, cells, used[0]), np.empty(len(table), np.bool_)
    moves, best = np.empty((len(sentences), 2), np.int32), np.empty(len(sentences), np.int64)
    scores = np.empty((len(sentences), max(len(table), candidate_senses.shape[1])), np.float32)
    for i in range(len(sentences)):
        state = states[sentences[i]]
        if state.needs_sense:
            word, count = sights[i, FRONT], 0
            for sense in candidate_senses[word]:
                if sense != NOTHING:
                    match = _dot(outputs[i, :first_action], senses[sense])
                    scores[i, count] = _finite(sense_bias[sense] + match)
                    count += 1
            best[i] = _best(scores[i], count)
            moves[i, 0], moves[i, 1] = M_PRED, candidate_senses[word, best[i]]
        else:
            mark_legal(state, heap, table, legal)
            row, own = scores[i], outputs[i, first_action:]
            for place in range(len(table)):
                row[place] = _finite(own[place]) if legal[place] else np.float32(-np.inf)
            best[i] = _best(row, len(table))
            moves[i, 0], moves[i, 1] = table[best[i], 0], table[best[i], 1]
    return moves, scores, best


@inlined
def _finite(score: np.float32) -> np.float32:
    """Even under damaged weights a legal move must beat the illegal ones, which would corrupt the heap."""
    return score if score > np.float32(-1e30) else np.float32(-1e30)


@inlined
def _best(scores: Array, count: int) -> int:
    """The place of the highest of the first `count` scores. The others are ruled out."""
    scores[count:] = -np.inf
    best, highest = 0, scores[0]
    for place in range(count):
        if scores[place] > highest:
            best, highest = place, scores[place]
    return best


@vectorised
def _dot(left: Array, right: Array) -> np.float32:
    total = np.float32(0)
    for j in range(len(left)):
        total += left[j] * right[j]
    return total
