"""Equation 1 for training: from what each step sees to its state vector.

The features are the stacks' summaries; then, beyond the paper, the views of the top, second and front words,
the product of top and front, and the facts. A word stays in its place for several steps, so its view is
multiplied by the weights once for all of them.
"""

from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from synsem.model.compiled import vectorised
from synsem.model.layers import as_array, as_tensors, join_rows, mask, mask_seeds, scatter
from synsem.model.products import add_product, gradients, laid_out, product, zeros

Array = np.ndarray
f32 = np.float32
Rows = tuple[Tensor, Array]  # a table, and which of its rows each step sees


def state_vectors(
    layer: nn.Linear, summaries: list[Rows], views: Tensor, words: Array, facts: Rows, rate: float
) -> Tensor:
    """`words` has a row for top, second and front: the row of `views` at each step, negative for none."""
    gap_for_product = views, np.full(words.shape[1], -1)
    own = join_rows([*summaries, gap_for_product, facts])
    first_view = sum(table.shape[1] for table, _ in summaries)
    return _States.apply(words, first_view, rate, layer.training, own, views, layer.weight, layer.bias)


class _States(torch.autograd.Function):
    @staticmethod
    def forward(
        ctx: Any, words: Array, first_view: int, rate: float, training: bool, *tensors: Tensor
    ) -> Tensor:
        own, views, weight, bias = map(as_array, tensors)  # a step's `own` features are finished in place
        before, *from_words, after = np.hsplit(weight, first_view + views.shape[1] * np.arange(4))
        from_own, seeds, steps = np.hstack([before, after]), mask_seeds(len(own)), np.arange(len(own))
        _finish_features(own, first_view, views, words, seeds, rate)
        states, places = product(own, steps, laid_out(from_own.T, training), bias), []
        for rows, from_word in zip(words, from_words if views.size else ()):
            distinct, which = _distinct(rows, len(views))
            terms = product(views, distinct, laid_out(from_word.T, training), np.zeros_like(bias))
            if len(distinct):  # the loop takes a first row, even where it does not read it
                _add_terms(states, terms, which)
            places.append((from_word, distinct, which))
        _rectify(states, mask_seeds(len(own)), rate)
        ctx.saved = states, own, from_own, places, training, (first_view, views, words, seeds, rate)
        return torch.from_numpy(states)

    @staticmethod
    def backward(ctx: Any, d_states: Tensor) -> tuple[Tensor | None, ...]:
        states, own, from_own, places, training, finishing = ctx.saved
        del ctx.saved
        first_view, views, _, _, rate = finishing
        d_sums, steps = _rectify_backward(as_array(d_states), states, rate), np.arange(len(own))
        d_views, d_from_words = zeros(*views.shape), []
        for from_word, distinct, which in places:
            d_terms = zeros(len(distinct), d_sums.shape[1])
            if len(distinct):
                scatter(d_sums, 0, d_terms, which)
            add_product(d_views, distinct, d_terms, np.arange(len(distinct)), laid_out(from_word, training))
            d_from_words += gradients(d_terms, [(views, distinct)], training)[0]
        (d_from_own,), d_bias = gradients(d_sums, [(own, steps)], training)
        d_own = product(d_sums, steps, laid_out(from_own, training), np.zeros(own.shape[1], f32))
        _features_backward(d_own, d_views, *finishing)
        d_weight = np.hstack([d_from_own[:, :first_view], *d_from_words, d_from_own[:, first_view:]])
        return as_tensors(None, None, None, None, d_own, d_views, d_weight, d_bias)


@vectorised
def _finish_features(
    own: Array, first_view: int, views: Array, words: Array, seeds: Array, rate: float
) -> None:
    """Drop units of the summaries, and fill in the product of top and front."""
    for i in range(len(own)):
        row, seed, gap = own[i], seeds[i], own[i, first_view:]
        top, front = views[max(words[0, i], 0)], views[words[2, i]]
        for j in range(first_view):
            row[j] *= mask(seed, j, rate)
        for j in range(len(top) * (words[0, i] >= 0)):
            gap[j] = top[j] * front[j]


@vectorised
def _features_backward(
    d_own: Array, d_views: Array, first_view: int, views: Array, words: Array, seeds: Array, rate: float
) -> None:
    for i in range(len(d_own)):
        d_row, seed, d_gap = d_own[i], seeds[i], d_own[i, first_view:]
        top, front = views[max(words[0, i], 0)], views[words[2, i]]
        d_top, d_front = d_views[max(words[0, i], 0)], d_views[words[2, i]]
        for j in range(first_view):
            d_row[j] *= mask(seed, j, rate)
        for j in range(len(top) * (words[0, i] >= 0)):
            d_top[j] += d_gap[j] * front[j]
            d_front[j] += d_gap[j] * top[j]


@vectorised
def _distinct(rows: Array, count: int) -> tuple[Array, Array]:
    """The different numbers from 0 to `count` among the `rows`; and each row's place among those, or -1."""
    places, distinct, found = np.full(count, -1), np.empty_like(rows), 0
    which = np.full((len(rows), 1), -1)
    for i in range(len(rows)):
        if rows[i] >= 0:
            if places[rows[i]] < 0:
                places[rows[i]], distinct[found], found = found, rows[i], found + 1
            which[i, 0] = places[rows[i]]
    return distinct[:found], which


@vectorised
def _add_terms(sums: Array, terms: Array, which: Array) -> None:
    for i in range(len(sums)):
        row, term = sums[i], terms[max(which[i, 0], 0)]
        for j in range(len(term) * (which[i, 0] >= 0)):
            row[j] += term[j]


@vectorised
def _rectify(sums: Array, seeds: Array, rate: float) -> None:
    """ReLU and then dropout."""
    for i in range(len(sums)):
        row, seed = sums[i], seeds[i]
        for j in range(len(row)):
            row[j] = max(row[j], f32(0)) * mask(seed, j, rate)


@vectorised
def _rectify_backward(d_states: Array, states: Array, rate: float) -> Array:
    d_sums = np.empty_like(states)
    for i in range(len(states)):
        d_sum, d_row, row = d_sums[i], d_states[i], states[i]
        for j in range(len(row)):
            d_sum[j] = d_row[j] * (f32(1 / (1 - rate)) if row[j] > 0 else f32(0))
    return d_sums
