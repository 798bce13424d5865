"""The C allocator's settings during training."""

import ctypes
import platform
from collections.abc import Iterator
from contextlib import contextmanager

_TRIM_THRESHOLD, _MMAP_THRESHOLD = -1, -3  # from glibc's malloc.h
_MIB, _NEVER = 2**20, -1


@contextmanager
def reusing_memory() -> Iterator[None]:
    """glibc would hand each batch's memory back, and the next batch would fault it in page by page."""
    set_option = ctypes.CDLL(None).mallopt if platform.libc_ver()[0] == "glibc" else lambda *_: None
    set_option(_MMAP_THRESHOLD, 32 * _MIB)
    set_option(_TRIM_THRESHOLD, _NEVER)
    try:
        yield
    finally:
        set_option(_TRIM_THRESHOLD, 64 * _MIB)  # where glibc itself takes it after such large blocks
