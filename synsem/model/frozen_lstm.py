"""LSTMs for parsing: the cells lie in a pool, and each push fills many of them at once."""

import numpy as np
import torch
from torch import Tensor, nn

from synsem.model.affine import Affine, Precision, Sums, output
from synsem.model.arithmetic import copy_into, lstm_cell
from synsem.model.compiled import vectorised
from synsem.model.inputs import Chains
from synsem.model.stack_lstm import BiLSTM, StackLSTM, chain_forest

Array = np.ndarray


class CellPool:
    """The hidden and memory vectors of stack cells, a pair of arrays for each layer."""

    def __init__(self, lstm: FrozenLSTM, count: int) -> None:
        self.layers = [tuple(np.empty((2, count, lstm.size), np.float32)) for _ in lstm.gates]

    @property
    def summaries(self) -> Array:
        return self.layers[-1][0]


class FrozenLSTM:
    def __init__(self, lstm: StackLSTM, precision: Precision, symbols: Tensor | None = None) -> None:
        """If only `symbols` are ever pushed, what each adds to the first layer's gates is worked out now."""
        self.size = lstm.size
        self.empties = [layer.empty.detach().numpy().copy() for layer in lstm.layers]
        weights = [torch.cat([layer.from_input.weight, layer.from_below], 1) for layer in lstm.layers]
        biases = [layer.from_input.bias[None] for layer in lstm.layers]
        if symbols is not None:
            first = lstm.layers[0]
            weights[0], biases[0] = first.from_below, symbols @ first.from_input.weight.T + biases[0]
        self.gates = [Affine(weight, None, precision) for weight in weights]
        self.biases = [bias.detach().numpy().copy() for bias in biases]

    def make_empty(self, pool: CellPool, cells: int | slice) -> None:
        for (hidden, memory), empty in zip(pool.layers, self.empties):
            hidden[cells], memory[cells] = empty, 0

    def push(self, pool: CellPool, vectors: Array, rows: Array, below: Array, cells: Array) -> None:
        """Fill `cells` by pushing `vectors[rows]` on the cells `below`."""
        for gates, biases, (hidden, memory) in zip(self.gates, self.biases, pool.layers):
            sums = gates.of_pairs(vectors, rows, hidden, below)
            _fill_cells(sums, biases, rows, hidden, memory, below, cells)
            vectors, rows = hidden, cells


class FrozenBiLSTM(nn.Module):
    def __init__(self, lstm: BiLSTM, precision: Precision) -> None:
        super().__init__()
        self.directions = FrozenLSTM(lstm.rightwards, precision), FrozenLSTM(lstm.leftwards, precision)

    def forward(self, words: Tensor, sentences: Chains) -> Tensor:
        """These stacks are never popped, so one cell for each sentence will do."""
        forest, vectors = chain_forest(sentences.places)[0], words.contiguous().numpy()
        owners, size = sentences.owners[forest.pushed], self.directions[0].size
        pool = CellPool(self.directions[0], len(sentences.lengths))
        results = np.empty((len(words), 2 * size), np.float32)
        orders = forest.pushed, sentences.mirrored[forest.pushed]
        for lstm, rows, column in zip(self.directions, orders, (0, size)):
            lstm.make_empty(pool, slice(None))
            for start, end in forest.levels.tolist():
                cells = owners[start:end]
                lstm.push(pool, vectors, rows[start:end], cells, cells)
                _copy_rows(results, rows[start:end], column, pool.summaries, cells)
        return torch.from_numpy(results)


@vectorised
def _copy_rows(target: Array, target_rows: Array, column: int, source: Array, source_rows: Array) -> None:
    for i in range(len(target_rows)):
        copy_into(target[target_rows[i]], column, source[source_rows[i]])


@vectorised
def _fill_cells(
    sums: Sums, biases: Array, rows: Array, hidden: Array, memory: Array, below: Array, cells: Array
) -> None:
    """`biases` has one row for all the cells, or one for each symbol."""
    size = hidden.shape[1]
    for i in range(len(cells)):
        gates = sums[0], sums[1], sums[2], biases[rows[i] if len(biases) > 1 else 0]
        h, c = hidden[cells[i]], memory[cells[i]]
        if cells[i] != below[i]:
            copy_into(c, 0, memory[below[i]])
        for j in range(size):
            admit, keep = output(gates, i, j), output(gates, i, size + j)
            new, show = output(gates, i, 2 * size + j), output(gates, i, 3 * size + j)
            h[j], c[j], _ = lstm_cell(admit, keep, new, show, c[j])
