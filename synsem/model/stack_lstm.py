"""The stack LSTM of section 3.1, as training runs it: every cell of a batch is known beforehand."""

from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from synsem.model.layers import dropout
from synsem.model.recurrence import Recurrence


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
        self.from_input = nn.Linear(input_size, 4 * size)  # the input, forget, cell and output gates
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
        pushed, levels = forest.pushed.astype(np.int64), np.array(forest.levels, np.int64).reshape(-1, 2)
        for number, layer in enumerate(self.layers):
            if number:
                vectors, pushed = dropout(vectors, self.dropout, self.training), np.arange(1, len(vectors))
            from_below = dropout(layer.from_below, self.weight_dropout, self.training)
            weights = layer.from_input.weight, from_below, layer.from_input.bias, layer.empty
            vectors = Recurrence.apply(pushed, forest.below, levels, self.training, vectors, *weights)
        return vectors
