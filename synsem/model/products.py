"""Matrix products for training: of numbers rounded to bfloat16 where that is faster, summed in float32.

torch's own bfloat16 products cost too much a call for the few rows at one depth of a stack, and build half a
megabyte of code for every new shape. These also pick their rows as they go, which saves copying them.
"""

import numpy as np
import torch
from torch import Tensor

from synsem.model import tile
from synsem.model.arithmetic import add_rows
from synsem.model.compiled import inlined, vectorised
from synsem.model.tile import HEIGHT, LANES, WIDTH, add_tile

Array = np.ndarray
u32 = np.uint32
_BLOCK = 192  # rows at a time in a weight's gradient, so that they stay in the cache


class Matrix:
    """A weight or its transpose, laid out once for all the products of a batch."""

    def __init__(self, values: Tensor, training: bool) -> None:
        self.values, self.pairs = values.detach(), None
        if training and tile.HAS_TILES:
            if self.values.T.is_contiguous():
                self.pairs = _transposed_pairs(self.values.T.numpy())
            else:
                self.pairs = _paired_rows(self.values.contiguous().numpy(), np.arange(len(values)))

    def add_product(self, target: Array, into: Array, source: Array, rows: Array) -> None:
        """target[into] += source[rows] @ self, with a repeated row of `into` getting each addition."""
        if self.pairs is None:
            add_rows(target, into, (torch.from_numpy(source[rows]) @ self.values).numpy())
        else:
            _multiply(target, target, into, source, rows, self.pairs)

    def product(self, source: Array, rows: Array, bias: Tensor | None = None) -> Tensor:
        """source[rows] @ self + bias"""
        bias = torch.zeros(self.values.shape[1]) if bias is None else bias.detach()
        if self.pairs is None:
            return torch.addmm(bias, torch.from_numpy(source[rows]), self.values)
        target, base = torch.empty(len(rows), len(bias)), bias.expand(len(rows), -1)
        _multiply(target.numpy(), base.numpy(), np.arange(len(rows)), source, rows, self.pairs)
        return target


def weight_gradient(d_outputs: Array, source: Array, rows: Array, training: bool) -> Tensor:
    """d_outputs.T @ source[rows]"""
    if not (training and tile.HAS_TILES):
        return torch.from_numpy(d_outputs).T @ torch.from_numpy(source[rows])
    total = torch.zeros(d_outputs.shape[1], source.shape[1])
    _add_weight_gradient(total.numpy(), d_outputs, source, rows)
    return total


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
def _add_weight_gradient(total: Array, d_outputs: Array, source: Array, rows: Array) -> None:
    units = np.arange(len(total))
    for start in range(0, len(rows), _BLOCK):
        block = np.arange(start, min(start + _BLOCK, len(rows)))
        left, right = _paired_rows(d_outputs, block), _paired_rows(source, rows[start : start + _BLOCK])
        for first in range(0, len(total), HEIGHT):
            for column in range(0, total.shape[1], WIDTH):
                add_tile(total, total, units, first, column, left[:, first:].T, right)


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
            piece = paired[k, first:]
            for i in range(LANES):
                piece[i] = pairs[i, k]
    return paired


@vectorised
def _room_for_pairs(rows: int, columns: int) -> Array:
    """Whole tiles, and an odd number of whole cache lines in a row: or the rows would evict each other."""
    height, width = -(-rows // 2), -(-columns // WIDTH) * WIDTH + LANES
    room = np.empty(height * width + LANES, u32)
    start = np.int64(-room.ctypes.data % 64) // 4
    return room[start : start + height * width].reshape(height, width)


@inlined
def _round_into(halves: Array, bits: Array) -> None:
    for j in range(len(bits)):
        halves[j] = _rounded(bits[j])


@vectorised
def _rounded(bits: np.uint32) -> np.uint32:
    """A bfloat16 is the upper half of a float32."""
    return u32(u32(bits + u32(0x8000)) >> u32(16))
