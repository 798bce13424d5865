"""Ask for a row of an array before it is needed. The processor cannot guess which row a gather reads next."""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from synsem.model.compiled import inlined

_CACHE_LINE = 64  # bytes


@inlined
def prefetch(row: np.ndarray) -> None:
    """Only a hint: it changes no result."""
    for offset in range(0, row.nbytes + _CACHE_LINE - 1, _CACHE_LINE):
        _prefetch_line(np.intp(row.ctypes.data) + offset)  # type: ignore[call-arg]


@intrinsic
def _prefetch_line(typing: Any, address: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        number = ir.IntType(32)
        kind = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, number, number, number])
        for_reading, into_every_cache, as_data = number(0), number(3), number(1)
        builder.call(
            cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0"),
            [builder.inttoptr(arguments[0], cgutils.voidptr_t), for_reading, into_every_cache, as_data],
        )

    return types.void(types.intp), generate
