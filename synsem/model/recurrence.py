"""One layer of a stack LSTM over all the cells of a batch, forwards and backwards."""

from typing import Any

import numpy as np
import torch
from torch import Tensor

from synsem.model.arithmetic import lstm_cell, tanh
from synsem.model.compiled import vectorised, vectorised_inline
from synsem.model.layers import as_array, as_tensors
from synsem.model.products import add_product, gradients, laid_out, product, runnable, zeros
from synsem.model.tile import LANES, prefetch

Array = np.ndarray
f32 = np.float32


class Recurrence(torch.autograd.Function):
    """One product for all the inputs, and one for each depth: several times faster than autograd."""

    @staticmethod
    def forward(
        ctx: Any, pushed: Array, below: Array, levels: Array, training: bool, *tensors: Tensor
    ) -> Tensor:
        vectors, from_input, from_below, bias, empty = map(as_array, tensors)
        gates = product(vectors, pushed, laid_out(from_input.T, training), bias)
        hidden, memory = torch.empty(2, len(gates) + 1, len(empty)).numpy()
        hidden[0], memory[0] = empty, 0
        cells, matrix = (gates, hidden, memory, below, levels), laid_out(from_below.T, training)
        runnable(_upwards, matrix)(matrix, *cells)
        ctx.saved = cells, vectors, pushed, from_input, from_below, training
        return torch.from_numpy(hidden)

    @staticmethod
    def backward(ctx: Any, d_summaries: Tensor) -> tuple[Tensor | None, ...]:
        (gates, hidden, memory, below, levels), vectors, pushed, from_input, from_below, training = ctx.saved
        del ctx.saved
        d_hidden, matrix = as_array(d_summaries.clone()), laid_out(from_below, training)
        runnable(_downwards, matrix)(matrix, gates, d_hidden, memory, below, levels)
        d_gates, d_vectors = gates, zeros(*vectors.shape)
        add_product(d_vectors, pushed, d_gates, np.arange(len(gates)), laid_out(from_input, training))
        d_weights, d_bias = gradients(d_gates, [(vectors, pushed), (hidden, below)], training)
        return as_tensors(None, None, None, None, d_vectors, *d_weights, d_bias, d_hidden[0].copy())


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
