"""Python's garbage collector, kept out of the way of heavy work."""

import atexit
import gc
import sys
from collections.abc import Iterator
from contextlib import contextmanager

_RARELY = 200_000  # new objects between collections, where Python's own setting is 2,000


@contextmanager
def collecting_rarely() -> Iterator[None]:
    """Sentences are made of many small tuples, which set off full collections: each a walk over all of torch.

    Uses may overlap, in one thread or in several. The one that changed the setting puts it back.
    """
    usual = gc.get_threshold()[0]
    is_first = 0 < usual < _RARELY
    if is_first:
        gc.set_threshold(_RARELY)
    try:
        yield
    finally:
        if is_first:
            gc.set_threshold(usual)


def skip_collection_at_exit() -> None:
    """For commands: with torch loaded, Python's last collections take a quarter of a second."""
    atexit.register(_freeze)


def _freeze() -> None:
    if "triton" not in sys.modules:  # which transformers imports, and which would print a report of leaks
        gc.freeze()
