"""One layer of a stack LSTM over all the cells of a batch, forwards and backwards."""

import numpy as np

from synsem.model.arithmetic import lstm_cell, tanh
from synsem.model.compiled import vectorised, vectorised_inline
from synsem.model.products import add_product, aligned, gradients, laid_out, product, runnable, zeros
from synsem.model.tile import LANES, prefetch

Array = np.ndarray
f32 = np.float32


class Recurrence:
    """One product for all the inputs, and one for each depth: several times faster than autograd."""

    def __init__(
        self, vectors: Array, pushed: Array, below: Array, levels: Array, weights: list[Array], training: bool
    ) -> None:
        self.from_input, self.from_below, bias, empty = weights
        self.inputs, self.links, self.training = (vectors, pushed), (below, levels), training
        self.gates = product(vectors, pushed, laid_out(self.from_input.T, training), bias)
        self.hidden, self.memory = (aligned(len(pushed) + 1, len(empty)) for _ in range(2))
        self.hidden[0], self.memory[0] = empty, 0
        matrix = laid_out(self.from_below.T, training)
        runnable(_upwards, matrix)(matrix, self.gates, self.hidden, self.memory, *self.links)

    def backward(self, d_hidden: Array, d_vectors: Array) -> list[Array]:
        """The gradients of the weights. Adds to `d_vectors`, and uses up `d_hidden` and the gates."""
        d_gates, matrix = self.gates, laid_out(self.from_below, self.training)
        runnable(_downwards, matrix)(matrix, d_gates, d_hidden, self.memory, *self.links)
        (_, pushed), (below, _) = self.inputs, self.links
        add_product(
            d_vectors, pushed, d_gates, np.arange(len(pushed)), laid_out(self.from_input, self.training)
        )
        d_weights, d_bias = gradients(d_gates, [self.inputs, (self.hidden, below)], self.training)
        return [*d_weights, d_bias, d_hidden[0].copy()]


@vectorised
def _upwards(
    from_below: Array, gates: Array, hidden: Array, memory: Array, below: Array, levels: Array
) -> None:
    for start, end in levels:
        rows = np.arange(start, end)
        add_product(gates, rows, hidden, below[start:end], from_below)
        _cells_forward(gates[start:end], hidden, memory, below[start:end], rows + 1)


@vectorised
def _downwards(
    to_below: Array, gates: Array, d_hidden: Array, memory: Array, below: Array, levels: Array
) -> None:
    """Replaces the `gates` by their gradient."""
    d_memory = zeros(*memory.shape)
    for start, end in levels[::-1]:
        rows = np.arange(start, end)
        _cells_backward(gates[start:end], memory, d_hidden, d_memory, below[start:end], rows + 1)
        add_product(d_hidden, below[start:end], gates, rows, to_below)


# These two are inlined, or a run that compiled them would round otherwise than one that found them cached.
@vectorised_inline
def _cells_forward(gates: Array, hidden: Array, memory: Array, below: Array, cells: Array) -> None:
    """Fill `cells` from the cells `below` them. `gates` is left activated, for the backward pass."""
    size = hidden.shape[1]
    for i in range(len(cells)):
        row = gates[i]
        admit, keep, new, show = row[:size], row[size : 2 * size], row[2 * size : 3 * size], row[3 * size :]
        old, c, h = memory[below[i]], memory[cells[i]], hidden[cells[i]]
        for j in range(size):
            h[j], c[j], activated = lstm_cell(admit[j], keep[j], new[j], show[j], old[j])
            admit[j], keep[j], new[j], show[j] = activated


@vectorised_inline
def _cells_backward(
    gates: Array, memory: Array, d_hidden: Array, d_memory: Array, below: Array, cells: Array
) -> None:
    """Replace the activated `gates` by their gradient, and pass the memory's gradient down."""
    size = memory.shape[1]
    for i in range(len(cells)):
        row = gates[i]
        admit, keep, new, show = row[:size], row[size : 2 * size], row[2 * size : 3 * size], row[3 * size :]
        c, d_h, d_c = memory[cells[i]], d_hidden[cells[i]], d_memory[cells[i]]
        old, d_old = memory[below[i]], d_memory[below[i]]
        for j in range(0, size, LANES):  # by now the forward pass has long left the cache
            for gate in range(4):
                prefetch(gates, i + 2, gate * size + j)
            prefetch(memory, below[i] + 2, j)
            prefetch(d_hidden, cells[i] + 2, j)
        for j in range(size):
            a, k, n, s, squashed = admit[j], keep[j], new[j], show[j], tanh(c[j])
            d = d_c[j] + d_h[j] * s * (f32(1) - squashed * squashed)
            admit[j] = d * n * a * (f32(1) - a)
            keep[j] = d * old[j] * k * (f32(1) - k)
            new[j] = d * a * (f32(1) - n * n)
            show[j] = d_h[j] * squashed * s * (f32(1) - s)
            d_old[j] += d * k
