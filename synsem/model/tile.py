"""Instructions that Numba would not find, in LLVM's terms: a product's innermost loop, and prefetch.

VDPBF16PS multiplies 16 pairs of bfloat16 numbers by 16 others, and adds each pair's sum to a float32 total.
A pair travels as one 32-bit word. A tile's totals stay in registers from the first pair to the last.
"""

from collections.abc import Iterator
from functools import partial
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.registry import cpu_target
from numba.extending import intrinsic

from synsem.model.compiled import inlined

LANES = 16  # floats in a register, and in a cache line
HEIGHT, WIDTH = 8, 2 * LANES

_FEATURES = cpu_target.target_context.codegen().magic_tuple()[2].split(",")
# The tile is tuned for AMD's processors. Intel's, known by their AMX, keep MKL, which is tuned for them.
HAS_TILES = "+avx512bf16" in _FEATURES and "+amx-bf16" not in _FEATURES

_INT, _WORD, _VOID = ir.IntType(64), ir.IntType(32), ir.VoidType()
_FLOATS, _WORDS = ir.VectorType(ir.FloatType(), LANES), ir.VectorType(_WORD, LANES)
_intrinsic: Any = intrinsic  # to mypy, callers would seem to leave out `typing`


@_intrinsic
def add_tile(
    typing: Any, target: Any, base: Any, rows: Any, first: Any, column: Any, left: Any, right: Any
) -> Any:
    """target[tile] = base[tile] + left @ right[:, columns], in HEIGHT `rows` from `first` and WIDTH columns.

    `left` and `right` hold pairs and must fill the tile, but the target may end inside it. Rows may repeat.
    """
    return types.void(target, base, rows, first, column, left, right), partial(_generate, _add_tile)


@_intrinsic
def prefetch(typing: Any, array: Any, row: Any, column: Any) -> Any:
    """Send for array[row, column] without waiting for it. It need not exist."""
    return types.void(array, types.int64, types.int64), partial(_generate, _prefetch)


@inlined
def prefetch_row(array: Any, row: int) -> None:
    """The processor cannot guess which row a gather reads next."""
    for column in range(0, array.shape[1] + LANES - 1, LANES):
        prefetch(array, row, column)


def _add_tile(
    code: Any, target: Any, base: Any, rows: Any, first: Any, column: Any, left: Any, right: Any
) -> None:
    def target_rows() -> Iterator[tuple[int, Any]]:
        for i in range(HEIGHT):
            place = code.add(first, _INT(i))
            with code.if_then(code.icmp_signed("<", place, rows.nitems), likely=True):
                yield i, code.load(_address(code, rows, [place], _INT))

    starts = [code.add(column, _INT(j)) for j in range(0, WIDTH, LANES)]
    for _, row in target_rows():
        for j in starts:
            _prefetch(code, target, row, j)

    totals = [[cgutils.alloca_once_value(code, _FLOATS(None)) for _ in starts] for _ in range(HEIGHT)]
    with cgutils.for_range(code, code.extract_value(right.shape, 0)) as loop:
        columns = [code.load(_address(code, right, [loop.index, j], _WORDS), align=4) for j in starts]
        for i in range(HEIGHT):
            pair = _in_every_lane(code, code.load(_address(code, left, [_INT(i), loop.index], _WORD)))
            for total, pairs in zip(totals[i], columns):
                more = _call(code, "llvm.x86.avx512bf16.dpbf16ps.512", _FLOATS, code.load(total), pair, pairs)
                code.store(more, total)

    rooms = [code.trunc(code.sub(code.extract_value(target.shape, 1), j), _WORD) for j in starts]
    masks = [code.icmp_signed("<", _WORDS(list(range(LANES))), _in_every_lane(code, room)) for room in rooms]
    for i, row in target_rows():
        for j, total, mask in zip(starts, totals[i], masks):
            at, to = (_address(code, array, [row, j], _FLOATS) for array in (base, target))
            before = _call(code, "llvm.masked.load.v16f32.p0", _FLOATS, at, _WORD(4), mask, _FLOATS(None))
            after = code.fadd(before, code.load(total))
            _call(code, "llvm.masked.store.v16f32.p0", _VOID, after, to, _WORD(4), mask)


def _prefetch(code: Any, array: Any, row: Any, column: Any) -> None:
    to_read, into_every_cache, as_data = _WORD(0), _WORD(3), _WORD(1)
    at = _address(code, array, [row, column], ir.IntType(8))
    _call(code, "llvm.prefetch.p0", _VOID, at, to_read, into_every_cache, as_data)


def _generate(write: Any, context: Any, code: Any, signature: Any, arguments: Any) -> None:
    values = (
        context.make_array(kind)(context, code, value) if isinstance(kind, types.Array) else value
        for kind, value in zip(signature.args, arguments)
    )
    write(code, *values)


def _address(code: Any, array: Any, indices: list[Any], kind: Any) -> Any:
    at = array.data
    for index, stride in zip(indices, cgutils.unpack_tuple(code, array.strides)):
        at = cgutils.pointer_add(code, at, code.mul(index, stride), kind.as_pointer())
    return at


def _call(code: Any, name: str, result: Any, *values: Any) -> Any:
    kind = ir.FunctionType(result, [value.type for value in values])
    return code.call(cgutils.get_or_insert_function(code.module, kind, name), values)


def _in_every_lane(code: Any, word: Any) -> Any:
    lane = code.insert_element(_WORDS(None), word, _WORD(0))
    return code.shuffle_vector(lane, lane, _WORDS(None))
