"""Lossless readers and writers for CoNLL layouts, and a reader for plain text."""

from synsem.formats.conllu import without_roles
from synsem.formats.reading import (
    READABLE,
    Broken,
    from_text,
    read,
    read_bytes,
    read_bytes_lenient,
    read_string,
    stream,
    stream_lenient,
)
from synsem.formats.writing import (
    NO_ROLES,
    WRITABLE,
    describe_losses,
    losses,
    open_output,
    own_format,
    to_text,
    write,
    write_stream,
)

__all__ = [
    "NO_ROLES",
    "READABLE",
    "WRITABLE",
    "Broken",
    "describe_losses",
    "from_text",
    "losses",
    "open_output",
    "own_format",
    "read",
    "read_bytes",
    "read_bytes_lenient",
    "read_string",
    "stream",
    "stream_lenient",
    "to_text",
    "without_roles",
    "write",
    "write_stream",
]
