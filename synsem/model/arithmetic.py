"""Compiled loops over rows of numbers. Each row's result depends on that row alone."""

from typing import Any

import numpy as np

from synsem.model.compiled import vectorised, vectorised_inline

Array = np.ndarray
f32 = np.float32


@vectorised_inline
def _squash(x: np.float32, w: int) -> np.float32:
    """tanh(x / w) / w, as the quotient of degrees 5 and 6 that fits it best: good to 2e-5.

    Unlike a call into the C library, it vectorises. The compiler folds `w` into the coefficients.
    """
    x = min(max(x, f32(-6.5 * w)), f32(6.5 * w))
    s, v = x * x, w * w
    above = (s + f32(79.175835 * v)) * s + f32(697.88785 * v * v)
    below = (f32(0.035824856) * s + f32(11.939988 * v)) * s + f32(311.71579 * v * v)
    return x * above / (below * s + f32(697.92098 * v * v * v))


@vectorised_inline
def tanh(x: np.float32) -> np.float32:
    return _squash(x, 1)


@vectorised_inline
def sigmoid(x: np.float32) -> np.float32:
    return _squash(x, 2) + f32(0.5)


@vectorised_inline
def lstm_cell(admit: Any, keep: Any, new: Any, show: Any, old: Any) -> tuple[Any, Any, tuple[Any, ...]]:
    """One unit's output, its memory and its activated gates, from the gates' inputs and the old memory."""
    admit, keep, new, show = sigmoid(admit), sigmoid(keep), tanh(new), sigmoid(show)
    memory = keep * old + admit * new
    return show * tanh(memory), memory, (admit, keep, new, show)


@vectorised_inline
def copy_into(target: Array, start: int, source: Array) -> int:
    """Several times faster than slice assignment. Returns where the next piece starts."""
    piece = target[start : start + len(source)]
    for j in range(len(source)):
        piece[j] = source[j]
    return start + len(source)


@vectorised
def side_by_side(left: Array, left_rows: Array, right: Array, right_rows: Array) -> Array:
    joined = np.empty((len(left_rows), left.shape[1] + right.shape[1]), f32)
    for i in range(len(joined)):
        middle = copy_into(joined[i], 0, left[left_rows[i]])
        copy_into(joined[i], middle, right[right_rows[i]])
    return joined


@vectorised
def add_rows(target: Array, rows: Array, source: Array) -> None:
    for i in range(len(rows)):
        into, addend = target[rows[i]], source[i]
        for j in range(len(addend)):
            into[j] += addend[j]


@vectorised
def compose_rows(
    products: Array, kinds: Array, terms: Array, labels: Array, items: Array, rows: Array
) -> None:
    """Equations 2 to 4. `products` has all three compositions side by side; `kinds` picks one."""
    size = items.shape[1]
    for i in range(len(rows)):
        product, term, item = products[i, kinds[i] * size :], terms[labels[i]], items[rows[i]]
        for j in range(size):
            item[j] = tanh(product[j] + term[j])
