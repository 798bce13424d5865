"""x W + b for parsing, in float32 or in 8-bit integers.

In int8 the sums are exact and each row has its own scale, so no row affects another. The product itself is
torch's. The loop that gathers its rows also rounds them (`store_row`), and the loop that uses its sums also
scales them back (`output`), which saves two passes over memory.
"""

from collections.abc import Callable
from typing import Literal

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from synsem.model.compiled import vectorised, vectorised_inline
from synsem.model.tile import prefetch_row

Array = np.ndarray
Precision = Literal["float32", "int8"]
Sums = tuple[Array, Array, Array, Array]  # the product, the steps of its rows and of its columns, and b
f32 = np.float32

_CPU = torch.cpu.get_capabilities()
_TILE, _STRIP = 256, 32  # rows


def fastest_precision() -> Precision:
    """torch multiplies 8-bit integers quickly only with AVX-512 VNNI; elsewhere they are far slower."""
    return "int8" if _CPU.get("avx512_vnni") else "float32"


class Affine(nn.Module):
    def __init__(self, weight: Tensor, bias: Tensor | None, precision: Precision) -> None:
        super().__init__()
        self.out_features, self.in_features = weight.shape
        self.number_type = np.dtype(precision)
        values, self.steps = self.room(len(weight))
        _store_rows(values, self.steps, weight.detach().contiguous().numpy())
        self.multiply = _multiplier(torch.from_numpy(values))
        self.bias = np.zeros(len(weight), f32) if bias is None else bias.detach().numpy().copy()

    def room(self, rows: int) -> tuple[Array, Array]:
        """For `store_row` to fill: the rows' values, and the size of one step of each row's."""
        return np.empty((rows, self.in_features), self.number_type), np.empty(rows, f32)

    def of_stored(self, values: Array, steps: Array) -> Sums:
        return self.multiply(torch.from_numpy(values)).numpy(), steps, self.steps, self.bias

    def of_pairs(self, left: Array, left_rows: Array, right: Array, right_rows: Array) -> Sums:
        """x is `left[left_rows]` and `right[right_rows]`, side by side."""
        values, steps = self.room(len(left_rows))
        _store_pairs(values, steps, left, left_rows, right, right_rows)
        return self.of_stored(values, steps)

    def of_rectified(self, sums: Sums) -> Sums:
        """x is another layer's outputs after a ReLU."""
        values, steps = self.room(len(sums[0]))
        _store_rectified(values, steps, sums)
        return self.of_stored(values, steps)

    def forward(self, rows: Tensor) -> Tensor:
        inputs, results = rows.contiguous().numpy(), np.empty((len(rows), self.out_features), f32)
        for start in range(0, len(inputs), _TILE):  # a tile's sums are still in the cache when they are used
            tile = inputs[start : start + _TILE]
            values, steps = self.room(len(tile))
            _store_rows(values, steps, tile)
            _write_outputs(self.of_stored(values, steps), results[start : start + _TILE])
        return torch.from_numpy(results)


def outputs(sums: Sums) -> Array:
    results = np.empty(sums[0].shape, f32)
    _write_outputs(sums, results)
    return results


def quantise(rows: Array) -> tuple[Array, Array]:
    """Each row as 8-bit integers, and the size of one step of them."""
    integers, steps = np.empty(rows.shape, np.int8), np.empty(len(rows), f32)
    _store_rows(integers, steps, rows)
    return integers, steps


def _multiplier(weight: Tensor) -> Callable[[Tensor], Tensor]:
    """From rows to rows @ weight.T."""
    matrix = weight.T
    if weight.dtype == torch.int8:
        return lambda rows: torch._int_mm(rows, matrix)
    matrix = matrix.contiguous()
    if not (_CPU.get("avx512_f") and torch.backends.mkldnn.is_available()):
        return lambda rows: rows @ matrix

    # MKL, which is behind `@`, leaves AVX-512 unused on AMD's processors. oneDNN uses it, but builds a kernel
    # of half a megabyte for every new shape, so it is given only a few numbers of rows.
    packed = torch.ops.mkldnn._reorder_linear_weight(weight, _TILE)

    def multiply(rows: Tensor) -> Tensor:
        if len(rows) < _STRIP:
            return rows @ matrix
        tiles = functional.pad(rows, (0, 0, 0, -len(rows) % _STRIP)).split(_TILE)
        parts = [torch.ops.mkldnn._linear_pointwise(tile, packed, None, "none", [], "") for tile in tiles]
        return (torch.cat(parts) if parts[1:] else parts[0])[: len(rows)]

    return multiply


@vectorised_inline
def output(sums: Sums, row: int, column: int) -> np.float32:
    """One number of x W + b."""
    totals, row_steps, column_steps, bias = sums
    j = np.uintp(column)  # an index that might be negative would be read lane by lane
    return f32(totals[row, j]) * row_steps[row] * column_steps[j] + bias[j]


@vectorised
def _write_outputs(sums: Sums, results: Array) -> None:
    for i in range(len(results)):
        for j in range(results.shape[1]):
            results[i, j] = output(sums, i, j)


@vectorised_inline
def store_row(values: Array, steps: Array, i: int, row: Array) -> None:
    steps[i] = _step_for(values[i], row)
    _put(values[i], row, steps[i])


@vectorised_inline
def _step_for(target: Array, row: Array) -> np.float32:
    if isinstance(target[0], f32):  # type: ignore[misc]
        return f32(1)
    most = np.int32(1 << 27)
    for j in range(len(row)):  # floats without their sign sort like their bits, and this vectorises
        most = max(most, np.int32(f32(row[j]).view(np.int32) & 0x7FFFFFFF))
    return np.int32(most).view(f32) / f32(127)


@vectorised_inline
def _put(target: Array, row: Array, step: np.float32) -> None:
    scale = f32(1) / step
    for j in range(len(row)):
        if isinstance(target[0], f32):  # type: ignore[misc]
            target[j] = row[j]
        else:
            target[j] = np.int32(np.rint(row[j] * scale))


@vectorised
def _store_rows(values: Array, steps: Array, rows: Array) -> None:
    for i in range(len(rows)):
        store_row(values, steps, i, rows[i])


@vectorised
def _store_pairs(
    values: Array, steps: Array, left: Array, left_rows: Array, right: Array, right_rows: Array
) -> None:
    for i in range(len(values)):
        soon = min(i + 4, len(values) - 1)
        prefetch_row(left, left_rows[soon])
        prefetch_row(right, right_rows[soon])
        target, first, second = values[i], left[left_rows[i]], right[right_rows[i]]
        steps[i] = max(_step_for(target, first), _step_for(target, second))
        _put(target, first, steps[i])
        _put(target[len(first) :], second, steps[i])


@vectorised
def _store_rectified(values: Array, steps: Array, sums: Sums) -> None:
    row = np.empty(values.shape[1], f32)
    for i in range(len(values)):
        for j in range(len(row)):
            row[j] = max(output(sums, i, j), f32(0))
        store_row(values, steps, i, row)
