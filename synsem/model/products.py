"""Matrix products for training: of numbers rounded to bfloat16 where that is faster, summed in float32.

torch's own bfloat16 products cost too much a call for the few rows at one depth of a stack, and build half a
megabyte of code for every new shape. These also pick their rows as they go, which saves copying them.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
import torch
from numba.extending import overload
from numpy.lib.stride_tricks import as_strided

from synsem.model import tile
from synsem.model.arithmetic import add_rows
from synsem.model.compiled import inlined, vectorised
from synsem.model.tile import HEIGHT, LANES, WIDTH, add_tile, prefetch

Array = np.ndarray
u32 = np.uint32
_BLOCK = 384  # rows at a time in a weight's gradient, so that they stay in the cache


def laid_out(weight: Array, training: bool) -> Array:
    """A weight or its transpose, in the form that `product` and `add_product` take."""
    if not (training and tile.HAS_TILES):
        return torch.from_numpy(weight).contiguous().numpy()
    if weight.strides[0] < weight.strides[1]:
        return _transposed_pairs(np.ascontiguousarray(weight.T))
    return _paired_rows(np.ascontiguousarray(weight), np.arange(len(weight)))


def product(source: Array, rows: Array, matrix: Array, bias: Array) -> Array:
    """source[rows] @ matrix + bias"""
    if matrix.dtype != u32:
        return torch.addmm(*map(torch.from_numpy, (bias, source[rows], matrix))).numpy()
    return _product(source, rows, matrix, bias)


def add_product(target: Array, into: Array, source: Array, rows: Array, matrix: Array) -> None:
    """target[into] += source[rows] @ matrix, with a repeated row of `into` getting each addition."""
    if matrix.dtype != u32:
        add_rows(target, into, torch.mm(*map(torch.from_numpy, (source[rows], matrix))).numpy())
    else:
        _multiply(target, target, into, source, rows, matrix)


@overload(add_product)
def _in_compiled_code(target, into, source, rows, matrix):  # type: ignore[no-untyped-def]
    return lambda target, into, source, rows, matrix: _multiply(target, target, into, source, rows, matrix)


def runnable(loop: Any, matrix: Array) -> Callable[..., None]:
    """A compiled loop that calls `add_product`; or, since only Python can call torch, its source."""
    return loop if matrix.dtype == u32 else loop.py_func


def gradients(
    d_outputs: Array, inputs: list[tuple[Array, Array]], training: bool
) -> tuple[list[Array], Array]:
    """Of the weights that multiplied each source[rows] of `inputs`, and of the bias."""
    if not (training and tile.HAS_TILES):
        d_rows = torch.from_numpy(d_outputs)
        return [(d_rows.T @ torch.from_numpy(s[rows])).numpy() for s, rows in inputs], d_rows.sum(0).numpy()
    return _gradients(d_outputs, tuple(inputs))


@vectorised
def zeros(rows: int, columns: int) -> Array:
    array = aligned(rows, columns)
    array[:] = 0
    return array


@vectorised
def aligned(rows: int, columns: int) -> Array:
    """An array that starts a cache line: a load or store across two lines takes twice as long."""
    room = np.empty(rows * columns + LANES, np.float32)
    start = np.int64(-room.ctypes.data % 64) // 4
    return room[start : start + rows * columns].reshape(rows, columns)


@vectorised
def _product(source: Array, rows: Array, right: Array, bias: Array) -> Array:
    target = aligned(len(rows), len(bias))
    _multiply(target, _in_every_row(bias, len(rows)), np.arange(len(rows)), source, rows, right)
    return target


@inlined
def _in_every_row(row: Array, count: int) -> Array:
    return as_strided(row, (count, len(row)), (0, row.itemsize))


@vectorised
def _multiply(target: Array, base: Array, into: Array, source: Array, rows: Array, right: Array) -> None:
    halves = np.zeros((HEIGHT, 2 * len(right)), np.uint16)
    bits, left = source.view(u32), halves.view(u32)
    for first in range(0, len(rows), HEIGHT):
        for i in range(min(HEIGHT, len(rows) - first)):
            _round_into(halves[i], bits[rows[first + i]])
        for column in range(0, target.shape[1], WIDTH):
            add_tile(target, base, into, first, column, left, right)


@vectorised
def _gradients(d_outputs: Array, inputs: tuple[tuple[Array, Array], ...]) -> tuple[list[Array], Array]:
    units, d_bias = np.arange(d_outputs.shape[1]), zeros(1, d_outputs.shape[1])
    d_weights = [aligned(len(units), source.shape[1]) for source, _ in inputs]
    for start in range(0, max(len(d_outputs), 1), _BLOCK):
        block = np.arange(start, min(start + _BLOCK, len(d_outputs)))
        left = _paired_rows(d_outputs, block)
        add_rows(d_bias, 0 * block, d_outputs[start:])
        for total, (source, rows) in zip(d_weights, inputs):
            right = _paired_rows(source, rows[start : start + _BLOCK])
            so_far = total if start else _in_every_row(np.zeros(total.shape[1], np.float32), len(total))
            for first in range(0, len(total), HEIGHT):
                for column in range(0, total.shape[1], WIDTH):
                    add_tile(total, so_far, units, first, column, left[:, first:].T, right)
    return d_weights, d_bias[0]


@vectorised
def _paired_rows(matrix: Array, rows: Array) -> Array:
    """matrix[rows], with every two rows merged into one row of pairs."""
    bits, nothing = matrix.view(u32), np.zeros(matrix.shape[1], u32)
    paired = _room_for_pairs(len(rows), matrix.shape[1])
    for k in range(len(paired)):
        pairs, even = paired[k], bits[rows[2 * k]]
        odd = bits[rows[2 * k + 1]] if 2 * k + 1 < len(rows) else nothing
        for j in range(len(even)):
            pairs[j] = _rounded(even[j]) | _rounded(odd[j]) << u32(16)
    return paired


@vectorised
def _transposed_pairs(matrix: Array) -> Array:
    """The paired rows of matrix.T."""
    paired = _room_for_pairs(matrix.shape[1], len(matrix))
    halves = np.zeros((LANES, 2 * len(paired)), np.uint16)
    bits, pairs = matrix.view(u32), halves.view(u32)
    for first in range(0, len(matrix), LANES):
        for i in range(min(LANES, len(matrix) - first)):
            _round_into(halves[i], bits[first + i])
        for k in range(len(paired)):
            for line in range(2):  # a little of the next rows each time
                prefetch(bits, first + LANES, (2 * k + line) * LANES)
            piece = paired[k, first:]
            for i in range(LANES):
                piece[i] = pairs[i, k]
    return paired


@vectorised
def _room_for_pairs(rows: int, columns: int) -> Array:
    """Whole tiles, and an odd number of whole cache lines in a row: or the rows would evict each other."""
    return aligned(-(-rows // 2), -(-columns // WIDTH) * WIDTH + LANES).view(u32)


@inlined
def _round_into(halves: Array, bits: Array) -> None:
    for j in range(len(bits)):
        halves[j] = _rounded(bits[j])


@vectorised
def _rounded(bits: np.uint32) -> np.uint32:
    """A bfloat16 is the upper half of a float32."""
    return u32(u32(bits + u32(0x8000)) >> u32(16))
