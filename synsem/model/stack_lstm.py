"""The stack LSTM of section 3.1, as training runs it: every cell of a batch is known beforehand."""

from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from synsem.model import arithmetic
from synsem.model.layers import Linear, dropout, take_rows
from synsem.model.products import Matrix, weight_gradient


class Forest(NamedTuple):
    """Stack cells in order of depth. They count from 1: cell 0 is the empty stack."""

    pushed: np.ndarray  # the row of the vector pushed at each cell
    below: np.ndarray
    levels: list[tuple[int, int]]


def level_bounds(sorted_levels: np.ndarray) -> list[tuple[int, int]]:
    """Where each run of equal levels starts and ends."""
    starts = np.flatnonzero(np.diff(sorted_levels, prepend=-1)).tolist()
    return list(pairwise([*starts, len(sorted_levels)]))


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
        self.from_input = Linear(input_size, 4 * size)  # the input, forget, cell and output gates
        self.from_below = nn.Parameter(torch.empty(4 * size, size).uniform_(-1, 1) / size**0.5)
        self.empty = nn.Parameter(torch.zeros(size))  # the summary of an empty stack
        with torch.no_grad():
            self.from_input.weight *= 2.5  # or little of the input would get through two layers at first
            self.from_input.bias[size : 2 * size] += 0.5


class StackLSTM(nn.Module):
    """An LSTM in which each cell continues from the cell below it, not from the latest one."""

    def __init__(
        self, input_size: int, size: int, layers: int, dropout: float = 0, weight_dropout: float = 0
    ) -> None:
        super().__init__()
        self.size, self.dropout, self.weight_dropout = size, dropout, weight_dropout
        self.layers: Any = nn.ModuleList(LSTMLayer(size if n else input_size, size) for n in range(layers))

    def forward(self, vectors: Tensor, forest: Forest) -> Tensor:
        """The summary at each cell."""
        first, *others = self.layers
        if 2 * len(vectors) < len(forest.pushed):  # a few vectors pushed again and again, as actions are
            summaries = self._recur(first, take_rows(first.from_input(vectors), forest.pushed), forest)
        else:
            summaries = self._recur(first, first.from_input(vectors, forest.pushed), forest)
        for layer in others:
            dropped = dropout(summaries, self.dropout, self.training)
            summaries = self._recur(layer, layer.from_input(dropped, np.arange(1, len(dropped))), forest)
        return summaries

    def _recur(self, layer: LSTMLayer, gates: Tensor, forest: Forest) -> Tensor:
        weight = dropout(layer.from_below, self.weight_dropout, self.training)
        return _Recurrence.apply(gates, weight, layer.empty, forest, self.training)


class _Recurrence(torch.autograd.Function):
    """One product and one compiled loop for each depth: several times faster than leaving it to autograd."""

    @staticmethod
    def forward(
        ctx: Any, gates: Tensor, weight: Tensor, empty: Tensor, forest: Forest, training: bool
    ) -> Tensor:
        activations, matrix = gates.detach().numpy(), Matrix(weight.T, training)  # `gates` is used up
        hidden, memory = torch.empty(2, len(gates) + 1, len(empty)).numpy()
        hidden[0], memory[0] = empty.detach().numpy(), 0
        rows, cells = np.arange(len(gates)), np.arange(1, len(hidden))
        for start, end in forest.levels:
            below = forest.below[start:end]
            matrix.add_product(activations, rows[start:end], hidden, below)
            arithmetic.lstm_forward(activations[start:end], hidden, memory, below, cells[start:end])
        ctx.saved = activations, weight, hidden, memory, forest, training
        return torch.from_numpy(hidden)

    @staticmethod
    def backward(ctx: Any, d_summaries: Tensor) -> tuple[Tensor | None, ...]:
        gates, weight, hidden, memory, forest, training = ctx.saved
        del ctx.saved
        d_hidden, d_memory = d_summaries.numpy().copy(), np.zeros_like(memory)
        matrix, rows, cells = Matrix(weight, training), np.arange(len(gates)), np.arange(1, len(hidden))
        for start, end in reversed(forest.levels):
            below = forest.below[start:end]
            arithmetic.lstm_backward(gates[start:end], memory, d_hidden, d_memory, below, cells[start:end])
            matrix.add_product(d_hidden, below, gates, rows[start:end])
        d_weight = weight_gradient(gates, hidden, forest.below, training)
        return torch.from_numpy(gates), d_weight, torch.from_numpy(d_hidden[0].copy()), None, None
