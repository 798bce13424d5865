"""From words to the vectors that start on the buffer, and to tags, lemmas and predicates."""

from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from synsem.model.architecture import Architecture
from synsem.model.inputs import FEATS, PREDICATE, Chains, Inputs
from synsem.model.stack_lstm import StackLSTM
from synsem.model.vocabulary import UNKNOWN, Vocabulary

VIEWS = 4  # of a word: on top of S, at the front facing S, on top of M, at the front facing M


class Encoding(NamedTuple):
    leaves: Tensor  # the stack item of each bare word
    views: Tensor  # words x VIEWS x view_size; the paper's model has a view_size of 0
    context: Tensor | None  # what the taggers read, when the encoder has worked it out anyway


class Symbols(nn.Module):
    """Embeddings; a row of several ids is summed, leaving out UNKNOWN."""

    def __init__(self, count: int, size: int, scale: float = 0.3) -> None:
        super().__init__()
        self.weight = nn.Parameter(scale * torch.randn(count, size))

    def forward(self, ids: np.ndarray) -> Tensor:
        if ids.ndim == 1:
            return self.weight.index_select(0, torch.from_numpy(ids.astype(np.int64)).to(self.weight.device))
        present = ids != UNKNOWN
        bags = ids[present], Chains(present.sum(1)).starts
        members, starts = (torch.from_numpy(part).to(self.weight.device) for part in bags)
        return functional.embedding_bag(members, self.weight, starts, mode="sum")


class Pretrained(nn.Module):
    """Fixed word vectors under a learned projection, which `Symbols` replaces once training is over."""

    table: Tensor

    def __init__(self, table: Tensor, size: int) -> None:
        super().__init__()
        self.register_buffer("table", table, persistent=False)
        self.projection = nn.Linear(table.shape[1], size, bias=False)

    @property
    def weight(self) -> Tensor:
        return self.projection(self.table)

    def forward(self, ids: np.ndarray) -> Tensor:
        return self.projection(self.table[ids]).float()


class BiLSTM(nn.Module):
    def __init__(self, input_size: int, size: int, dropout: float) -> None:
        super().__init__()
        self.rightwards = StackLSTM(input_size, size // 2, 1, dropout)
        self.leftwards = StackLSTM(input_size, size // 2, 1, dropout)

    def forward(self, words: Tensor, sentences: Chains) -> Tensor:
        mirror = torch.from_numpy(sentences.mirrored).to(words.device)
        leftwards = self.leftwards.over_chains(words.index_select(0, mirror), sentences).index_select(
            0, mirror
        )
        return torch.cat([self.rightwards.over_chains(words, sentences), leftwards], 1)


class PaperEncoder(nn.Module):
    """A word is its form, tags and pretrained vector. A BiLSTM of its own identifies predicates (4.1)."""

    def __init__(self, sizes: Architecture, vocabulary: Vocabulary) -> None:
        super().__init__()
        word_size = sizes.word_size + sizes.tag_size
        vector_size = sizes.vector_size if len(vocabulary.vector_words) > 1 else 0
        self.dropout = nn.Dropout(sizes.dropout)
        self.words = Symbols(len(vocabulary.words), sizes.word_size)
        self.tags = Symbols(len(vocabulary.tags), sizes.tag_size)
        self.vectors: Any = Symbols(len(vocabulary.vector_words), vector_size)
        self.to_leaf = nn.Linear(word_size + vector_size, sizes.item_size)
        self.identifier_lemmas = Symbols(len(vocabulary.words), sizes.word_size)
        self.identifier_tags = Symbols(len(vocabulary.tags), sizes.tag_size)
        self.identifier = BiLSTM(word_size, sizes.stack_size, sizes.dropout)
        self.taggers = nn.ModuleDict({"predicates": nn.Linear(sizes.stack_size, 2)})

    def forward(self, inputs: Inputs) -> Encoding:
        parts = [self.words(inputs.words), self.tags(inputs.tags[:, PREDICATE + 1 :])]
        if self.to_leaf.in_features > sum(part.shape[1] for part in parts):
            parts.append(self.vectors(inputs.vectors))
        leaves = self.to_leaf(self.dropout(torch.cat(parts, 1))).relu()
        return Encoding(leaves, leaves.new_zeros(len(leaves), VIEWS, 0), None)

    def tagger_input(self, inputs: Inputs, encoding: Encoding) -> Tensor:
        lemmas = np.where(inputs.lemmas == UNKNOWN, inputs.words, inputs.lemmas)
        parts = (
            self.identifier_lemmas(lemmas),
            self.identifier_tags(inputs.tags[:, PREDICATE + 1 : FEATS.start]),
        )
        return self.dropout(self.identifier(self.dropout(torch.cat(parts, 1)), inputs.sentences))


class ContextEncoder(nn.Module):
    """BiLSTM layers over whatever the input gives, shared by the stacks and the taggers.

    Training hides the tags, lemmas and predicates of many sentences, so any of them may be missing.
    """

    def __init__(self, sizes: Architecture, vocabulary: Vocabulary) -> None:
        super().__init__()
        size = 4 * sizes.word_size
        self.sizes = sizes
        self.words = Symbols(len(vocabulary.words), sizes.word_size)
        self.spellings = Symbols(len(vocabulary.spellings), sizes.word_size, scale=0.15)
        self.vectors: Any = Symbols(len(vocabulary.vector_words), sizes.word_size)
        self.tags = Symbols(len(vocabulary.tags), sizes.word_size)
        self.layers = nn.ModuleList(BiLSTM(size, size, sizes.dropout) for _ in range(sizes.context_layers))
        self.norms = nn.ModuleList(nn.LayerNorm(size) for _ in range(sizes.context_layers))
        self.to_leaf = nn.Linear(size, sizes.item_size)
        self.to_views = nn.Linear(size, VIEWS * sizes.view_size)
        outputs = {column: len(values) for column, values in vocabulary.predicted.items()} | {"predicates": 2}
        self.taggers = nn.ModuleDict({column: nn.Linear(size, count) for column, count in outputs.items()})

    def forward(self, inputs: Inputs) -> Encoding:
        context = self.embed(inputs)
        for layer, norm in zip(self.layers, self.norms):
            change = layer(self._drop(context, inputs.sentences), inputs.sentences)
            context = norm(torch.add(context, change, alpha=2))  # an LSTM's outputs are small
        context = self._drop(context, inputs.sentences)
        views = self.to_views(context).view(len(context), VIEWS, -1)
        return Encoding(self.to_leaf(context).clamp(-1, 1), views, context)

    def embed(self, inputs: Inputs) -> Tensor:
        given = self.tags(inputs.tags) + self.words(inputs.lemmas[:, None])
        parts = (
            self.words(inputs.words),
            self.spellings(inputs.spellings),
            self.vectors(inputs.vectors),
            given,
        )
        return torch.cat(parts, 1)

    def tagger_input(self, inputs: Inputs, encoding: Encoding) -> Tensor:
        assert encoding.context is not None
        return encoding.context

    def _drop(self, words: Tensor, sentences: Chains) -> Tensor:
        """Dropout with one mask for a whole sentence, so that a word cannot ask its neighbours."""
        if not self.training:
            return words
        masks = functional.dropout(
            words.new_ones(len(sentences.lengths), words.shape[1]), self.sizes.context_dropout
        )
        return words * masks[sentences.owners]
