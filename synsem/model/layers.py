"""Linear layers, dropout and picking rows, where torch's own are the bottleneck of training."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from synsem.model.compiled import vectorised
from synsem.model.products import add_product, aligned, gradients, laid_out, product, zeros

Array = np.ndarray
f32, u32 = np.float32, np.uint32


def as_array(values: Tensor) -> Array:
    return np.ascontiguousarray(values.numpy(force=True))


def as_tensors(*arrays: Array | None) -> tuple[Tensor | None, ...]:
    return tuple(None if array is None else torch.from_numpy(array) for array in arrays)


class Linear(nn.Linear):
    def forward(self, input: Tensor, rows: Array | None = None) -> Tensor:
        """Given `rows`, the outputs for input[rows]."""
        if not self.training:
            return functional.linear(
                input if rows is None else take_rows(input, rows), self.weight, self.bias
            )
        return _Linear.apply(input, self.weight, self.bias, rows)


class _Linear(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, input: Tensor, weight: Tensor, bias: Tensor | None, picked: Array | None) -> Tensor:
        source, rows = as_array(input), np.arange(len(input)) if picked is None else picked.astype(np.int64)
        matrix, start = as_array(weight), np.zeros(len(weight), f32) if bias is None else as_array(bias)
        ctx.saved = source, matrix, rows, picked is None
        return torch.from_numpy(product(source, rows, laid_out(matrix.T, True), start))

    @staticmethod
    def backward(ctx: Any, d_outputs: Tensor) -> tuple[Tensor | None, ...]:
        (source, matrix, rows, is_whole), d_rows, d_input = ctx.saved, as_array(d_outputs), None
        del ctx.saved  # or it would be kept as long as the loss is
        if ctx.needs_input_grad[0] and is_whole:
            d_input = product(d_rows, rows, laid_out(matrix, True), np.zeros(source.shape[1], f32))
        elif ctx.needs_input_grad[0]:
            d_input = zeros(*source.shape)
            add_product(d_input, rows, d_rows, np.arange(len(rows)), laid_out(matrix, True))
        (d_weight,), d_bias = gradients(d_rows, [(source, rows)], True)
        return as_tensors(d_input, d_weight, d_bias if ctx.needs_input_grad[2] else None, None)


def take_rows(table: Tensor, rows: Array) -> Tensor:
    return join_rows([(table, rows)])


def join_rows(parts: Sequence[tuple[Tensor, Array]]) -> Tensor:
    """Some rows of each table, side by side. Several numbers give a sum, and negative ones add nothing."""
    tables = list(dict.fromkeys(table for table, _ in parts))  # a table in several parts gets one gradient
    places, plan, start = {table: place for place, table in enumerate(tables)}, [], 0
    for table, rows in parts:
        numbers = np.ascontiguousarray(rows[:, None] if rows.ndim == 1 else rows, np.int64)
        plan.append((places[table], numbers, start))
        start += table.shape[1]
    return _JoinRows.apply(plan, start, *tables)


class _JoinRows(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, plan: list[tuple[int, Array, int]], width: int, *tables: Tensor) -> Tensor:
        joined = aligned(len(plan[0][1]), width)
        for place, rows, start in plan:
            gather(joined, start, as_array(tables[place]), rows)
        ctx.saved = plan, [table.shape for table in tables]
        return torch.from_numpy(joined)

    @staticmethod
    def backward(ctx: Any, d_joined: Tensor) -> tuple[Tensor | None, ...]:
        (plan, shapes), d_rows = ctx.saved, as_array(d_joined)
        d_tables = [zeros(*shape) for shape in shapes]
        for place, rows, start in plan:
            scatter(d_rows, start, d_tables[place], rows)
        return as_tensors(None, None, *d_tables)


# Under an `if`, Numba would count references to each row taken, which costs more than copying it.
@vectorised
def gather(joined: Array, start: int, table: Array, rows: Array) -> None:
    for i in range(len(rows)):
        piece = joined[i, start : start + table.shape[1]]
        piece[:] = 0
        for k in range(rows.shape[1]):
            row = table[max(rows[i, k], 0)]
            for j in range(len(row) * (rows[i, k] >= 0)):
                piece[j] += row[j]


@vectorised
def scatter(d_joined: Array, start: int, d_table: Array, rows: Array) -> None:
    for i in range(len(rows)):
        piece = d_joined[i, start:]
        for k in range(rows.shape[1]):
            row = d_table[max(rows[i, k], 0)]
            for j in range(len(row) * (rows[i, k] >= 0)):
                row[j] += piece[j]


def dropout(values: Tensor, rate: float, training: bool, groups: Array | None = None) -> Tensor:
    """Given `groups`, rows with the same number share a mask."""
    if not (training and rate):
        return values
    seeds = mask_seeds(len(values))
    return _Dropout.apply(values, seeds if groups is None else seeds[groups], rate)


def mask_seeds(rows: int) -> Array:
    """A row's mask is a hash of its seed: making it twice is quicker than keeping it."""
    return torch.randint(2**32, (rows,)).numpy()


class _Dropout(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, values: Tensor, seeds: Array, rate: float) -> Tensor:
        ctx.saved = seeds, rate
        return torch.from_numpy(dropped(as_array(values), seeds, rate))

    @staticmethod
    def backward(ctx: Any, d_dropped: Tensor) -> tuple[Tensor | None, ...]:
        return _Dropout.forward(ctx, d_dropped, *ctx.saved), None, None


@vectorised
def dropped(values: Array, seeds: Array, rate: float) -> Array:
    result = aligned(*values.shape)
    for i in range(len(values)):
        row, out, seed = values[i], result[i], seeds[i]
        for j in range(len(row)):
            out[j] = row[j] * mask(seed, j, rate)
    return result


@vectorised
def mask(seed: int, place: int, rate: float) -> np.float32:
    """Zero for a dropped unit, and for the others what makes up for it."""
    bits = u32(u32(seed) + u32(place))  # mixed as at the end of MurmurHash3
    bits = u32(u32(bits ^ bits >> u32(16)) * u32(0x85EBCA6B))
    bits = u32(u32(bits ^ bits >> u32(13)) * u32(0xC2B2AE35))
    return f32(1 / (1 - rate)) if bits >= u32(rate * 2**32) else f32(0)
