"""From bytes to lines, and from lines to the blocks that blank lines separate."""

import io
from collections.abc import Iterable, Iterator
from typing import BinaryIO, NamedTuple

from synsem.errors import InputError
from synsem.formats.limits import MAX_LINE, MAX_SENTENCE_LINES, TOO_MANY_WORDS

CHUNK = 1 << 16


class Block(NamedTuple):
    """The lines of one sentence."""

    lines: list[str]
    file: str
    line: int

    def error(self, cause: str, offset: int = 0) -> InputError:
        return InputError(cause, self.file, self.line + offset)


def read_lines(stream: BinaryIO, file: str, encoding: str) -> Iterator[str]:
    """Lines without their ends. Only CR and LF end a line: U+2028 and the like can be words."""
    try:
        text = io.TextIOWrapper(stream, encoding, errors="surrogateescape")
    except LookupError:
        raise InputError(f"{encoding!r} is not the name of a text encoding", file) from None
    line, unfinished = 1, ""
    try:
        while chunk := text.read(CHUNK):
            _check_characters(chunk, file, line, encoding)
            chunk = unfinished + chunk
            lines = chunk.split("\n")
            if len(lines[0]) > MAX_LINE:
                raise InputError(f"the line is longer than the limit of {MAX_LINE:,} characters", file, line)
            unfinished = lines.pop()
            line += len(lines)
            yield from _without_byte_order_marks(lines) if "\ufeff" in chunk else lines
    except UnicodeError:
        raise InputError(_wrong_encoding(encoding), file, line) from None
    finally:
        if not stream.closed:
            text.detach()  # the stream is the caller's to close
    yield from _without_byte_order_marks([unfinished])


def _without_byte_order_marks(lines: list[str]) -> list[str]:
    # Not only the first line: concatenated files bring their marks along.
    return [line.removeprefix("\ufeff") for line in lines]


def _wrong_encoding(encoding: str) -> str:
    return f"the text is not {encoding.upper()}; name its encoding with --encoding, such as cp1252 or utf-16"


def _check_characters(chunk: str, file: str, line: int, encoding: str) -> None:
    if "\0" in chunk:
        cause = f"this is a binary file, or {_wrong_encoding(encoding)}"
        raise InputError(cause, file, line + chunk.count("\n", 0, chunk.index("\0")))
    try:
        chunk.encode()  # undecodable bytes were kept as surrogates, so that their line can be named
    except UnicodeEncodeError as error:
        raise InputError(_wrong_encoding(encoding), file, line + chunk.count("\n", 0, error.start)) from None


def read_blocks(lines: Iterable[str], file: str, first_line: int = 1) -> Iterator[Block]:
    """Comments that stand alone belong to the sentence after them."""
    block: list[str] = []
    start, has_rows = first_line, False
    for number, line in enumerate(lines, first_line):
        if line and not line.isspace():
            block.append(line)
            has_rows = has_rows or line[0] != "#"
            if number - start >= MAX_SENTENCE_LINES:
                raise InputError(
                    f"{TOO_MANY_WORDS}, or blank lines between sentences are missing", file, start
                )
        elif block and not has_rows:
            block.append("")
        else:
            if block:
                yield Block(block, file, start)
            block, start, has_rows = [], number + 1, False
    if block:
        yield Block(block, file, start)
