"""Greedy decoding. All the sentences of a batch advance in lockstep, one action at a time."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from synsem.model.batch import mark_legal
from synsem.model.compiled import compiled, inlined, vectorised_inline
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
        self.choosers: dict[int, list[LiveStacks]] = {}  # for each phase, one for each member
        for stacks in self.stacks:
            for phase in stacks.network.phases:
                self.choosers.setdefault(phase, []).append(stacks)

    def propose(self) -> list[Proposal]:
        proposals = []
        for phase in self.choosers:
            table = self.moves[phase].table
            sentences, legal, words, asked = _options(
                *self.batch.arrays, phase == SEMANTIC, table, self.candidate_senses
            )
            if len(sentences):
                scores = np.zeros(legal.shape, np.float32)
                if len(asked):  # many steps have only one choice, and need no scores
                    self._score(scores, phase, sentences, words, asked)
                moves, best = _choose(scores, legal, words, table, self.candidate_senses)
                proposals.append(Proposal(phase, sentences, moves, scores, best))
        return proposals

    def advance(self, proposals: list[Proposal]) -> None:
        sentences, moves = proposals[0].sentences, proposals[0].moves
        for other in proposals[1:]:
            sentences, moves = (
                np.concatenate([sentences, other.sentences]),
                np.concatenate([moves, other.moves]),
            )
        for stacks in self.stacks:
            if not stacks.network.is_guide:
                stacks.advance(sentences, moves)
            elif proposals[0].phase == SYNTACTIC:
                stacks.advance(proposals[0].sentences, proposals[0].moves)

    def _score(self, scores: Array, phase: int, sentences: Array, words: Array, asked: Array) -> None:
        """Fill the `asked` rows with the mean of the members' scores."""
        share = np.float32(1 / len(self.choosers[phase]))
        for stacks in self.choosers[phase]:
            network, outputs = stacks.network, stacks.outputs(phase, sentences[asked])
            senses = self.candidate_senses, network.senses, network.sense_bias
            _add_scores(scores, share, words, asked, outputs, network.first_action[phase], *senses)


@compiled
def _options(
    states: Array,
    items: Array,
    cells: Array,
    used: Array,
    semantic: bool,
    table: Array,
    candidate_senses: Array,
) -> tuple[Array, Array, Array, Array]:
    """The sentences in a phase; for each, its legal choices and any word that needs a sense; and the
    places of those that have more than one choice."""
    heap, count, open_count = Heap(items, cells, used[0]), 0, 0
    sentences, words, asked = np.empty((3, len(states)), np.int64)
    legal = np.empty((len(states), max(len(table), candidate_senses.shape[1])), np.bool_)
    for sentence in range(len(states)):
        state = states[sentence]
        if state.b == B or state.semantic_phase != semantic:
            continue
        row = legal[count]
        row[:] = False
        sentences[count], words[count] = sentence, NOTHING
        if state.needs_sense:
            words[count] = items[cells[state.b].item].leaf
            for place in range(candidate_senses.shape[1]):
                row[place] = candidate_senses[words[count], place] != NOTHING
        else:
            mark_legal(state, heap, table, row)
        choices = 0
        for place in range(len(row)):
            choices += row[place]
        asked[open_count] = count
        count, open_count = count + 1, open_count + (choices > 1)
    return sentences[:count], legal[:count], words[:count], asked[:open_count]


@compiled
def _add_scores(
    scores: Array,
    share: np.float32,
    words: Array,
    asked: Array,
    outputs: Array,
    first_action: int,
    candidate_senses: Array,
    senses: Array,
    sense_bias: Array,
) -> None:
    for row, i in enumerate(asked):
        totals, query, own = scores[i], outputs[row, :first_action], outputs[row, first_action:]
        if words[i] == NOTHING:
            for place in range(len(own)):
                totals[place] += share * own[place]
            continue
        for place, sense in enumerate(candidate_senses[words[i]]):
            if sense != NOTHING:
                totals[place] += share * (sense_bias[sense] + _dot(query, senses[sense]))


@compiled
def _choose(
    scores: Array, legal: Array, words: Array, table: Array, candidate_senses: Array
) -> tuple[Array, Array]:
    moves, best = np.empty((len(legal), 2), np.int32), np.empty(len(legal), np.int64)
    for i in range(len(legal)):
        best[i] = _best(scores[i], legal[i])
        if words[i] == NOTHING:
            moves[i, 0], moves[i, 1] = table[best[i], 0], table[best[i], 1]
        else:
            moves[i, 0], moves[i, 1] = M_PRED, candidate_senses[words[i], best[i]]
    return moves, best


@inlined
def _finite(score: np.float32) -> np.float32:
    """Even under damaged weights a legal move must beat the illegal ones, which would corrupt the heap."""
    return score if score > np.float32(-1e30) else np.float32(-1e30)


@inlined
def _best(scores: Array, legal: Array) -> int:
    """Rule out the illegal choices, and find the place of the highest score."""
    for place in range(len(scores)):
        scores[place] = _finite(scores[place]) if legal[place] else np.float32(-np.inf)
    highest = np.int32(-(2**31))
    for place in range(len(scores)):
        highest = max(highest, _rank(scores[place]))
    best = 0
    while _rank(scores[best]) != highest:
        best += 1
    return best


@inlined
def _rank(score: np.float32) -> np.int32:
    """An integer that sorts as the float does. The maximum of integers vectorises, and that of floats not."""
    bits = np.float32(score).view(np.int32)
    return np.int32(bits ^ ((bits >> 31) & 0x7FFFFFFF))


@vectorised_inline
def _dot(left: Array, right: Array) -> np.float32:
    total = np.float32(0)
    for j in range(len(left)):
        total += left[j] * right[j]
    return total
