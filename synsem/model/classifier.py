"""Equation 1 for training: from what a step sees to its state vector, in few passes over memory."""

from typing import Any

import numpy as np
import torch
from torch import Tensor

from synsem.model.compiled import vectorised
from synsem.model.layers import Linear, as_array, join_rows, mask, mask_seeds

Array = np.ndarray
Rows = tuple[Tensor, Array]  # a table, and which of its rows each step sees


def state_vectors(
    layer: Linear, summaries: list[Rows], words: list[Rows], facts: Rows, rate: float
) -> Tensor:
    """`words` are the views of the top, second and front words; the product of top and front follows them."""
    views, front = words[-1]
    features = join_rows([*summaries, *words, (views, np.full(len(front), -1)), facts])
    first_view = sum(table.shape[1] for table, _ in summaries)
    return _Rectify.apply(layer(_Features.apply(features, first_view, views.shape[1], rate)), rate)


class _Features(torch.autograd.Function):
    """Drops units of the summaries and fills in the product, in place."""

    @staticmethod
    def forward(ctx: Any, joined: Tensor, first_view: int, size: int, rate: float) -> Tensor:
        ctx.saved = as_array(joined), first_view, size, mask_seeds(len(joined)), rate
        _finish_features(*ctx.saved)
        return joined.detach()

    @staticmethod
    def backward(ctx: Any, d_features: Tensor) -> tuple[Tensor | None, ...]:
        _features_backward(d_features.numpy(), *ctx.saved)
        del ctx.saved
        return d_features, None, None, None


@vectorised
def _finish_features(features: Array, first_view: int, size: int, seeds: Array, rate: float) -> None:
    for i in range(len(features)):
        row, seed, (top, front, product) = features[i], seeds[i], _views(features[i], first_view, size)
        for j in range(first_view):
            row[j] *= mask(seed, j, rate)
        for j in range(size):
            product[j] = top[j] * front[j]


@vectorised
def _features_backward(
    d_features: Array, features: Array, first_view: int, size: int, seeds: Array, rate: float
) -> None:
    for i in range(len(features)):
        d_row, seed, (top, front, _) = d_features[i], seeds[i], _views(features[i], first_view, size)
        d_top, d_front, d_product = _views(d_row, first_view, size)
        for j in range(first_view):
            d_row[j] *= mask(seed, j, rate)
        for j in range(size):
            d_top[j] += d_product[j] * front[j]
            d_front[j] += d_product[j] * top[j]


@vectorised
def _views(row: Array, first_view: int, size: int) -> tuple[Array, Array, Array]:
    return row[first_view:], row[first_view + 2 * size :], row[first_view + 3 * size :]


class _Rectify(torch.autograd.Function):
    """ReLU and then dropout, in place."""

    @staticmethod
    def forward(ctx: Any, states: Tensor, rate: float) -> Tensor:
        ctx.saved = as_array(states), rate
        _rectify(as_array(states), rate, mask_seeds(len(states)))
        return states.detach()

    @staticmethod
    def backward(ctx: Any, d_states: Tensor) -> tuple[Tensor | None, ...]:
        d_inputs = torch.empty(d_states.shape)
        _rectify_backward(d_inputs.numpy(), as_array(d_states), *ctx.saved)
        return d_inputs, None


@vectorised
def _rectify(states: Array, rate: float, seeds: Array) -> None:
    for i in range(len(states)):
        row, seed = states[i], seeds[i]
        for j in range(len(row)):
            row[j] = max(row[j], np.float32(0)) * mask(seed, j, rate)


@vectorised
def _rectify_backward(d_inputs: Array, d_states: Array, states: Array, rate: float) -> None:
    for i in range(len(states)):
        d_input, d_row, row = d_inputs[i], d_states[i], states[i]
        for j in range(len(row)):
            d_input[j] = d_row[j] * (np.float32(1 / (1 - rate)) if row[j] > 0 else np.float32(0))
