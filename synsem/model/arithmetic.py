"""Compiled loops over rows of numbers. Each row's result depends on that row alone."""

from typing import Any

import numpy as np

from synsem.model.compiled import vectorised, vectorised_inline

Array = np.ndarray
f32 = np.float32


@vectorised_inline
def tanh(x: np.float32) -> np.float32:
    """A Padé approximant, good to 1e-5. Unlike a call into the C library, it vectorises."""
    x = min(max(x, f32(-6.25)), f32(6.25))
    s = x * x
    above = (((s + f32(990)) * s + f32(135135)) * s + f32(4729725)) * s + f32(34459425)
    below = (((f32(45) * s + f32(13860)) * s + f32(945945)) * s + f32(16216200)) * s + f32(34459425)
    return x * above / below


@vectorised_inline
def sigmoid(x: np.float32) -> np.float32:
    return tanh(x * f32(0.5)) * f32(0.5) + f32(0.5)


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
