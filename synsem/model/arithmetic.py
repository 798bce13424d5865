"""Compiled loops over rows of numbers. Each row's result depends on that row alone."""

import numpy as np

from synsem.model.compiled import vectorised

Array = np.ndarray
f32 = np.float32


@vectorised
def tanh(x: np.float32) -> np.float32:
    """A Padé approximant, good to 1e-5. Unlike a call into the C library, it vectorises."""
    x = min(max(x, f32(-6.25)), f32(6.25))
    s = x * x
    above = (((s + f32(990)) * s + f32(135135)) * s + f32(4729725)) * s + f32(34459425)
    below = (((f32(45) * s + f32(13860)) * s + f32(945945)) * s + f32(16216200)) * s + f32(34459425)
    return x * above / below


@vectorised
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
def lstm_forward(gates: Array, hidden: Array, memory: Array, below: Array, cells: Array) -> None:
    """Fill `cells` from the cells `below` them. `gates` is left activated, for the backward pass."""
    size = hidden.shape[1]
    # A sigmoid is a tanh of half the size, so one long loop activates all four gates.
    scales = np.full(4 * size, f32(0.5))
    scales[2 * size : 3 * size] = 1
    for i in range(len(cells)):
        row = gates[i]
        for j in range(4 * size):
            row[j] = tanh(row[j] * scales[j]) * scales[j] + (f32(1) - scales[j])
        admit, keep, new, show = row[:size], row[size : 2 * size], row[2 * size : 3 * size], row[3 * size :]
        old, c, h = memory[below[i]], memory[cells[i]], hidden[cells[i]]
        for j in range(size):  # through h, since c may be the very array that `old` is
            h[j] = keep[j] * old[j] + admit[j] * new[j]
        for j in range(size):
            c[j] = h[j]
            h[j] = show[j] * tanh(h[j])


@vectorised
def lstm_backward(
    gates: Array, memory: Array, d_hidden: Array, d_memory: Array, below: Array, cells: Array
) -> None:
    """Replace the activated `gates` by their gradient, and pass the memory's gradient down."""
    size = memory.shape[1]
    for i in range(len(cells)):
        row = gates[i]
        admit, keep, new, show = row[:size], row[size : 2 * size], row[2 * size : 3 * size], row[3 * size :]
        c, d_h, d_c = memory[cells[i]], d_hidden[cells[i]], d_memory[cells[i]]
        old, d_old = memory[below[i]], d_memory[below[i]]
        for j in range(size):
            a, k, n, s, squashed = admit[j], keep[j], new[j], show[j], tanh(c[j])
            d = d_c[j] + d_h[j] * s * (f32(1) - squashed * squashed)
            admit[j] = d * n * a * (f32(1) - a)
            keep[j] = d * old[j] * k * (f32(1) - k)
            new[j] = d * a * (f32(1) - n * n)
            show[j] = d_h[j] * squashed * s * (f32(1) - s)
            d_old[j] += d * k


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


@vectorised
def quantise(rows: Array) -> tuple[Array, Array]:
    """Each row as 8-bit integers, and the size of one step of them."""
    integers, steps = np.empty(rows.shape, np.int8), np.empty(len(rows), f32)
    magnitudes = rows.view(np.int32)  # floats without their sign sort like their bits, and this vectorises
    largest = steps.view(np.int32)
    for i in range(len(rows)):
        bits, most = magnitudes[i], np.int32(1 << 27)
        for j in range(len(bits)):
            most = max(most, np.int32(bits[j] & 0x7FFFFFFF))
        largest[i] = most
        steps[i] /= f32(127)
        row, out, scale = rows[i], integers[i], f32(1) / steps[i]
        for j in range(len(row)):
            out[j] = np.int32(np.rint(row[j] * scale))
    return integers, steps


@vectorised
def dequantise(products: Array, row_steps: Array, column_steps: Array, bias: Array) -> Array:
    """Integer products back to floats, in place."""
    result = products.view(f32)
    for i in range(len(result)):
        row, step = result[i], row_steps[i]
        for j in range(len(row)):
            row[j] = f32(f32(row[j]).view(np.int32)) * step * column_steps[j] + bias[j]
    return result
