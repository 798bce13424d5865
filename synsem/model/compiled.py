"""Numba set-up: the transition rules, compiled as they stand, over arrays of their records."""

import hashlib
import inspect
from collections.abc import Callable
from dataclasses import fields
from pathlib import Path
from typing import Any

import numba
import numpy as np
from numba.extending import register_jitable
from platformdirs import user_cache_path

from synsem.transitions import records, rules

for _, _rule in inspect.getmembers(rules, inspect.isfunction):
    register_jitable(forceinline=True)(_rule)

# Numba's cache watches only the file that a function stands in, so its folder is named after all they call.
_SOURCES = [Path(records.__file__), Path(rules.__file__), *sorted(Path(__file__).parent.glob("*.py"))]
_DIGEST = hashlib.sha256(b"".join(source.read_bytes() for source in _SOURCES)).hexdigest()
_CACHE = user_cache_path("synsem") / f"compiled-{_DIGEST[:12]}"


def _compiler[Function: Callable[..., Any]](**options: Any) -> Callable[[Function], Function]:
    def compile_on_first_call(function: Function) -> Function:
        shared_setting, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(_CACHE)  # type: ignore[attr-defined]
        try:
            return numba.njit(cache=True, nogil=True, error_model="numpy", **options)(function)
        finally:
            numba.config.CACHE_DIR = shared_setting  # type: ignore[attr-defined]

    return compile_on_first_call


compiled = _compiler()
inlined = _compiler(forceinline=True)  # a call would count references to every array of the heap
_FINITE = {"contract", "nnan", "ninf", "nsz", "reassoc"}
vectorised = _compiler(fastmath=_FINITE)  # for finite numbers only
vectorised_inline = _compiler(fastmath=_FINITE, forceinline=True)  # a call keeps a loop from vectorising


def record_array(template: Any, count: int) -> np.ndarray:
    """`count` copies of a record, as an array whose elements have the same attributes in compiled code."""
    members = fields(template)
    dtype = np.dtype([(m.name, np.bool_ if m.type is bool else np.int32) for m in members], align=True)
    row = np.array([tuple(getattr(template, member.name) for member in members)], dtype)
    return np.tile(row.view(np.uint8), count).view(dtype)
