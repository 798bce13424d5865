"""The innermost loop of a bfloat16 matrix product, in LLVM's own terms: Numba would not find the instruction.

VDPBF16PS multiplies 16 pairs of bfloat16 numbers by 16 others, and adds each pair's sum to a float32 total.
A pair travels as one 32-bit word. A tile's totals stay in registers from the first pair to the last.
"""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.registry import cpu_target
from numba.extending import intrinsic

LANES = 16
HEIGHT, WIDTH = 8, 2 * LANES

_FEATURES = cpu_target.target_context.codegen().magic_tuple()[2].split(",")
# Intel's processors, known by their AMX, run the instruction no faster than they multiply float32.
HAS_TILES = "+avx512bf16" in _FEATURES and "+amx-bf16" not in _FEATURES

_INT, _WORD = ir.IntType(64), ir.IntType(32)
_FLOATS, _WORDS = ir.VectorType(ir.FloatType(), LANES), ir.VectorType(_WORD, LANES)


def _add_tile(
    typing: Any, target: Any, base: Any, rows: Any, first: Any, column: Any, left: Any, right: Any
) -> Any:
    """target[tile] = base[tile] + left @ right[:, columns], in HEIGHT `rows` from `first` and WIDTH columns.

    `left` and `right` hold pairs and must fill the tile, but the target may end inside it. Rows may repeat.
    """
    return types.void(target, base, rows, first, column, left, right), _generate


add_tile: Any = intrinsic(_add_tile)


def _generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
    target, base, rows, first, column, left, right = (
        context.make_array(kind)(context, builder, value) if isinstance(kind, types.Array) else value
        for kind, value in zip(signature.args, arguments)
    )

    def address(array: Any, indices: list[Any], kind: Any) -> Any:
        shape, strides = (cgutils.unpack_tuple(builder, part) for part in (array.shape, array.strides))
        pointer = cgutils.get_item_pointer2(context, builder, array.data, shape, strides, "A", indices)
        return builder.bitcast(pointer, kind.as_pointer())

    def call(name: str, result: Any, *values: Any) -> Any:
        kind = ir.FunctionType(result, [value.type for value in values])
        return builder.call(cgutils.get_or_insert_function(builder.module, kind, name), values)

    def spread(word: Any) -> Any:
        lane = builder.insert_element(_WORDS(None), word, _WORD(0))
        return builder.shuffle_vector(lane, lane, _WORDS(None))

    offsets = range(0, WIDTH, LANES)
    starts = [builder.add(column, _INT(j)) for j in offsets]
    totals = [[cgutils.alloca_once_value(builder, _FLOATS(None)) for _ in offsets] for _ in range(HEIGHT)]
    with cgutils.for_range(builder, builder.extract_value(right.shape, 0)) as loop:
        columns = [builder.load(address(right, [loop.index, j], _WORDS), align=4) for j in starts]
        for i, row in enumerate(totals):
            pair = spread(builder.load(address(left, [_INT(i), loop.index], _WORD)))
            for total, pairs in zip(row, columns):
                builder.store(
                    call("llvm.x86.avx512bf16.dpbf16ps.512", _FLOATS, builder.load(total), pair, pairs), total
                )

    room = spread(builder.trunc(builder.sub(builder.extract_value(target.shape, 1), column), _WORD))
    masks = [builder.icmp_signed("<", _WORDS(list(range(j, j + LANES))), room) for j in offsets]
    for i, row in enumerate(totals):
        place = builder.add(first, _INT(i))
        with builder.if_then(builder.icmp_signed("<", place, rows.nitems), likely=True):
            number = builder.load(address(rows, [place], _INT))
            for j, total, mask in zip(starts, row, masks):
                at, to = (address(array, [number, j], _FLOATS) for array in (base, target))
                before = call("llvm.masked.load.v16f32.p0", _FLOATS, at, _WORD(4), mask, _FLOATS(None))
                after = builder.fadd(before, builder.load(total))
                call("llvm.masked.store.v16f32.p0", ir.VoidType(), after, to, _WORD(4), mask)
