"""Matrix products and dropout for training, where torch's own are the bottleneck.

bfloat16 products are four times as fast as float32 on processors that have them. But torch builds a kernel
for every new shape, at half a millisecond and half a megabyte each, so rows are padded to a few sizes.
"""

from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional

from synsem.model import arithmetic

_CPU = torch.cpu.get_capabilities()
PRODUCT_TYPE = torch.bfloat16 if _CPU.get("avx512_bf16") or _CPU.get("amx_bf16") else torch.float32
_TILE, _LONG_TILE = 256, 1024


def for_products(weight: Tensor, training: bool) -> Tensor:
    worth_a_kernel = training and weight.numel() >= 12_000
    return weight.detach().to(PRODUCT_TYPE if worth_a_kernel else torch.float32)


def add_product(target: Tensor, rows: Tensor, matrix: Tensor) -> Tensor:
    """target += rows @ matrix, at the precision of the matrix."""
    if matrix.dtype == torch.float32:
        return target.addmm_(rows, matrix)
    totals, values = target.numpy(), rows.contiguous().numpy()
    for start in range(0, len(values), _TILE):
        tile = values[start : start + _TILE]
        product = _padded(tile, 16 if len(tile) <= 32 else 32 if len(tile) <= 128 else 64) @ matrix
        arithmetic.add_bfloat16(totals[start : start + _TILE], product.view(torch.int16).numpy())
    return target


def product(rows: Tensor, matrix: Tensor) -> Tensor:
    return add_product(torch.zeros(len(rows), matrix.shape[1]), rows, matrix)


def weight_gradient(d_outputs: Tensor, inputs: Tensor, like: Tensor) -> Tensor:
    """d_outputs.T @ inputs, at the precision of `like`."""
    if like.dtype == torch.float32:
        return d_outputs.T @ inputs
    total, pair = torch.zeros(like.shape), (d_outputs.contiguous().numpy(), inputs.contiguous().numpy())
    for start in range(0, len(inputs), _LONG_TILE):
        left, right = (_padded(values[start : start + _LONG_TILE], _TILE) for values in pair)
        arithmetic.add_bfloat16(total.numpy(), (left.T @ right).view(torch.int16).numpy())
    return total


def _padded(rows: Any, multiple: int) -> Tensor:
    return torch.from_numpy(arithmetic.to_bfloat16(rows, multiple)).view(torch.bfloat16)


class Linear(nn.Linear):
    def forward(self, input: Tensor) -> Tensor:
        if not self.training:
            return functional.linear(input, self.weight, self.bias)
        return _Linear.apply(input, self.weight, self.bias)


class _Linear(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, rows: Tensor, weight: Tensor, bias: Tensor | None) -> Tensor:
        ctx.saved = rows, weight = rows.detach(), for_products(weight, True)
        start = torch.zeros(len(weight)) if bias is None else bias.detach()
        return add_product(
            start.expand(len(rows), -1).clone(memory_format=torch.contiguous_format), rows, weight.T
        )

    @staticmethod
    def backward(ctx: Any, d_outputs: Tensor) -> tuple[Tensor | None, ...]:
        rows, weight = ctx.saved
        d_rows = product(d_outputs, weight) if ctx.needs_input_grad[0] else None
        return (
            d_rows,
            weight_gradient(d_outputs, rows, weight),
            d_outputs.sum(0) if ctx.needs_input_grad[2] else None,
        )


def dropout_mask(rows: int, columns: int, rate: float) -> Tensor:
    """One random byte for each element: ten times as fast as torch's dropout."""
    bits = torch.empty(rows * columns // 8 + 1, dtype=torch.int64).random_(-(2**63), None)
    mask = arithmetic.mask_from_bytes(bits.view(torch.uint8).numpy()[: rows * columns], round(256 * rate))
    return torch.from_numpy(mask).view(rows, columns)


def dropout(values: Tensor, rate: float, training: bool) -> Tensor:
    return values * dropout_mask(len(values), values.shape[1], rate) if training and rate else values
