"""The stack LSTM of section 3.1, as training runs it: every cell of a batch is known beforehand."""

from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from synsem.model.inputs import Chains
from synsem.model.layers import as_array, as_tensors, dropout, dropped, gather, mask_seeds, scatter
from synsem.model.products import aligned, zeros
from synsem.model.recurrence import Recurrence


class Forest(NamedTuple):
    """Stack cells in order of depth. They count from 1: cell 0 is the empty stack."""

    pushed: np.ndarray  # the row of the vector pushed at each cell
    below: np.ndarray
    levels: np.ndarray  # where the cells of each depth start and end


def level_bounds(sorted_levels: np.ndarray) -> np.ndarray:
    """Where each run of equal levels starts and ends."""
    sizes = np.bincount(sorted_levels)
    ends = sizes.cumsum()
    return np.column_stack([ends - sizes, ends])[sizes > 0]


def chain_forest(places: np.ndarray) -> tuple[Forest, np.ndarray]:
    """Sequences as stacks that are never popped, given each row's place in its own; and each row's cell."""
    order = np.argsort(places, kind="stable")
    cells = np.empty_like(order)
    cells[order] = np.arange(1, len(order) + 1)
    below = np.where(places[order] == 0, 0, cells[order - 1])
    return Forest(order, below, level_bounds(places[order])), cells


class LSTMLayer(nn.Module):
    def __init__(self, input_size: int, size: int) -> None:
        super().__init__()
        self.from_input = nn.Linear(input_size, 4 * size)  # the input, forget, cell and output gates
        self.from_below = nn.Parameter(torch.empty(4 * size, size).uniform_(-1, 1) / size**0.5)
        self.empty = nn.Parameter(torch.zeros(size))  # the summary of an empty stack
        with torch.no_grad():
            self.from_input.weight *= 2.5  # or little of the input would get through two layers at first
            self.from_input.bias[size : 2 * size] += 0.5

    @property
    def weights(self) -> tuple[Tensor, ...]:
        return self.from_input.weight, self.from_below, self.from_input.bias, self.empty


class StackLSTM(nn.Module):
    """An LSTM in which each cell continues from the cell below it, not from the latest one."""

    def __init__(self, input_size: int, size: int, layers: int, dropout: float = 0) -> None:
        super().__init__()
        self.size, self.dropout = size, dropout
        self.layers: Any = nn.ModuleList(LSTMLayer(size if n else input_size, size) for n in range(layers))

    def forward(self, vectors: Tensor, forest: Forest) -> Tensor:
        """The summary at each cell."""
        for number, layer in enumerate(self.layers):
            if number:
                vectors = dropout(vectors, self.dropout, self.training)
                forest = forest._replace(pushed=np.arange(1, len(vectors)))
            vectors = _OneLayer.apply(forest, self.training, vectors, *layer.weights)
        return vectors


class _OneLayer(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, forest: Forest, training: bool, *tensors: Tensor) -> Tensor:
        (vectors, *weights), (pushed, below, levels) = map(as_array, tensors), forest
        layer = Recurrence(vectors, pushed.astype(np.int64), below, levels, weights, training)
        ctx.saved = layer, vectors.shape
        return torch.from_numpy(layer.hidden)

    @staticmethod
    def backward(ctx: Any, d_summaries: Tensor) -> tuple[Tensor | None, ...]:
        layer, d_vectors = ctx.saved[0], zeros(*ctx.saved[1])
        del ctx.saved
        return as_tensors(None, None, d_vectors, *layer.backward(as_array(d_summaries.clone()), d_vectors))


class BiLSTM(nn.Module):
    """Its dropout is of the weights between one word and the next."""

    def __init__(self, input_size: int, size: int, dropout: float) -> None:
        super().__init__()
        self.dropout = dropout
        self.rightwards = StackLSTM(input_size, size // 2, 1)
        self.leftwards = StackLSTM(input_size, size // 2, 1)

    def forward(self, words: Tensor, sentences: Chains) -> Tensor:
        weights = *self.rightwards.layers[0].weights, *self.leftwards.layers[0].weights
        return _BothWays.apply(sentences, self.dropout * self.training, self.training, words, *weights)


class _BothWays(torch.autograd.Function):
    """The weights are those of `LSTMLayer.weights` for each direction; the second of them is dropped."""

    @staticmethod
    def forward(ctx: Any, sentences: Chains, rate: float, training: bool, *tensors: Tensor) -> Tensor:
        words, *weights = map(as_array, tensors)
        (pushed, below, levels), cells = chain_forest(sentences.places)
        size, directions = len(weights[-1]), []
        joined = aligned(len(words), 2 * size)
        rightwards, leftwards = (
            (0, np.arange(len(words)), weights[:4]),
            (size, sentences.mirrored, weights[4:]),
        )
        for start, order, own in rightwards, leftwards:
            seeds, rows = mask_seeds(4 * size), cells[order].reshape(-1, 1)
            own[1] = dropped(own[1], seeds, rate)
            layer = Recurrence(words, order[pushed], below, levels, own, training)
            gather(joined, start, layer.hidden, rows)
            directions.append((layer, start, rows, seeds))
        ctx.saved = directions, words.shape, rate
        return torch.from_numpy(joined)

    @staticmethod
    def backward(ctx: Any, d_joined: Tensor) -> tuple[Tensor | None, ...]:
        directions, shape, rate = ctx.saved
        del ctx.saved
        d_words, d_weights = zeros(*shape), []
        for layer, start, rows, seeds in directions:
            d_hidden = zeros(*layer.hidden.shape)
            scatter(as_array(d_joined), start, d_hidden, rows)
            d_own = layer.backward(d_hidden, d_words)
            d_own[1] = dropped(d_own[1], seeds, rate)
            d_weights += d_own
        return as_tensors(None, None, None, d_words, *d_weights)
