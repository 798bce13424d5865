"""From words to the vectors that start on the buffer, and to tags, lemmas and predicates."""

from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from synsem.model.architecture import Architecture
from synsem.model.inputs import FEATS, PREDICATE, Chains, Inputs
from synsem.model.layers import Linear, dropout, take_rows
from synsem.model.stack_lstm import BiLSTM
from synsem.model.transformer import Transformer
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
        return take_rows(*self.rows(ids))

    def rows(self, ids: np.ndarray) -> tuple[Tensor, np.ndarray]:
        return self.weight, ids if ids.ndim == 1 else np.where(ids == UNKNOWN, -1, ids)


class Pretrained(nn.Module):
    """Fixed word vectors under a learned projection, which `Symbols` replaces once training is over."""

    def __init__(self, table: Tensor, size: int) -> None:
        super().__init__()
        self.table, self.projection = table, Linear(table.shape[1], size, bias=False)

    @property
    def weight(self) -> Tensor:
        return self.table @ self.projection.weight.T

    def forward(self, ids: np.ndarray) -> Tensor:
        return self.projection(self.table, ids)


class AddAndNorm(nn.LayerNorm):
    GAIN = 2  # an LSTM's outputs are small

    def forward(self, rows: Tensor, change: Tensor) -> Tensor:  # type: ignore[override]
        return super().forward(torch.add(rows, change, alpha=self.GAIN))


class PaperEncoder(nn.Module):
    """A word is its form, tags and pretrained vector. A BiLSTM of its own identifies predicates (4.1)."""

    def __init__(self, sizes: Architecture, vocabulary: Vocabulary) -> None:
        super().__init__()
        word_size = sizes.word_size + sizes.tag_size
        vector_size = sizes.vector_size if len(vocabulary.vector_words) > 1 else 0
        self.dropout = sizes.dropout
        self.words = Symbols(len(vocabulary.words), sizes.word_size)
        self.tags = Symbols(len(vocabulary.tags), sizes.tag_size, scale=0.6)
        self.vectors: Any = Symbols(len(vocabulary.vector_words), vector_size)
        self.to_leaf = Linear(word_size + vector_size, sizes.item_size)
        self.identifier_lemmas = Symbols(len(vocabulary.words), sizes.word_size)
        self.identifier_tags = Symbols(len(vocabulary.tags), sizes.tag_size)
        self.identifier = BiLSTM(word_size, sizes.stack_size, sizes.dropout)
        self.taggers = nn.ModuleDict({"predicates": Linear(sizes.stack_size, 2)})

    def forward(self, inputs: Inputs) -> Encoding:
        parts = [self.words(inputs.words), self.tags(inputs.tags[:, PREDICATE + 1 :])]
        if self.to_leaf.in_features > sum(part.shape[1] for part in parts):
            parts.append(self.vectors(inputs.vectors))
        leaves = self.to_leaf(self._drop(torch.cat(parts, 1))).relu()
        return Encoding(leaves, leaves.new_zeros(len(leaves), VIEWS, 0), None)

    def tagger_input(self, inputs: Inputs, encoding: Encoding) -> Tensor:
        lemmas = np.where(inputs.lemmas == UNKNOWN, inputs.words, inputs.lemmas)
        parts = (
            self.identifier_lemmas(lemmas),
            self.identifier_tags(inputs.tags[:, PREDICATE + 1 : FEATS.start]),
        )
        return self._drop(self.identifier(self._drop(torch.cat(parts, 1)), inputs.sentences))

    def _drop(self, values: Tensor) -> Tensor:
        return dropout(values, self.dropout, self.training)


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
        # Given tags must be large enough to be heard beside a transformer.
        self.tags = Symbols(len(vocabulary.tags), sizes.word_size, scale=1.2 if sizes.transformer else 0.3)
        if sizes.transformer:
            self.transformer = Transformer(sizes.transformer, vocabulary.subwords)
            self.hints = Symbols(len(vocabulary.tags), self.transformer.size, scale=0.03)
            self.from_transformer = Linear(self.transformer.size, size)
        self.layers = nn.ModuleList(BiLSTM(size, size, sizes.dropout) for _ in range(sizes.context_layers))
        self.norms = nn.ModuleList(AddAndNorm(size) for _ in range(sizes.context_layers))
        self.to_leaf = Linear(size, sizes.item_size)
        self.to_views = Linear(size, VIEWS * sizes.view_size)
        outputs = {column: len(values) for column, values in vocabulary.predicted.items()} | {"predicates": 2}
        self.taggers = nn.ModuleDict({column: Linear(size, count) for column, count in outputs.items()})

    def forward(self, inputs: Inputs) -> Encoding:
        context = self.embed(inputs)
        if self.sizes.transformer:
            read = self.transformer(inputs, self.hints(inputs.tags))
            context = context / 2 + 2 * self.from_transformer(read)
        for layer, norm in zip(self.layers, self.norms):
            change = layer(self._drop(context, inputs.sentences), inputs.sentences)
            context = norm(context, change)
        context = self._drop(context, inputs.sentences)
        views = self.to_views(context).view(len(context), VIEWS, -1)
        return Encoding(functional.hardtanh(self.to_leaf(context)), views, context)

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
        return dropout(words, self.sizes.context_dropout, self.training, sentences.owners)
