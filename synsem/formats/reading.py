"""Read sentences from a path, standard input, uploaded bytes or a string."""

import io
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, nullcontext
from functools import partial
from itertools import chain, islice
from os import PathLike
from pathlib import Path
from typing import BinaryIO, NamedTuple, Self

from synsem.errors import InputError
from synsem.formats import conllu, propbanks, shared_tasks
from synsem.formats.detect import detect_layout, looks_like_conll, title_lines
from synsem.formats.limits import MAX_UPLOAD
from synsem.formats.lines import Block, read_blocks, read_lines
from synsem.formats.table import Table, read_table
from synsem.formats.text import read_prose, read_tokenised
from synsem.sentence import Sentence

FilePath = str | PathLike[str]
Treebank = Callable[[], Iterable[Sentence]]
TableReader = Callable[[Table], Sentence]
type Make[Made] = Callable[[TableReader, str, Block], Made]  # what becomes of each sentence's lines

TABLE_READERS: dict[str, TableReader] = {
    "conllu": conllu.read_conllu,
    "conll09": shared_tasks.read_conll09,
    "conll08": shared_tasks.read_conll08,
    "conllx": conllu.read_conllx,
    "up1": conllu.read_up1,
    "finnish": propbanks.read_finnish,
}
TEXT_READERS = {"text": read_prose, "tokens": read_tokenised}
READABLE = (*TABLE_READERS, "up2", *TEXT_READERS)
SAMPLE_LINES, SAMPLE_SENTENCES = 200, 100  # what a layout is recognised from


class Broken(NamedTuple):
    """A sentence that could not be read. Writers put its text back as it was."""

    error: InputError
    text: str
    format: str


class Unread(NamedTuple):
    """A sentence that has been found, and kept as compact text until `as_read`."""

    reader: TableReader
    format: str
    text: bytes
    file: str
    line: int

    @classmethod
    def of(cls, reader: TableReader, format: str, block: Block) -> Self:
        return cls(reader, format, "\n".join(block.lines).encode(), block.file, block.line)


def read(
    path: FilePath,
    format: str | None = None,
    *,
    encoding: str = "utf-8",
    allow_text: bool = False,
    treebank: FilePath | None = None,
) -> list[Sentence]:
    """All the sentences of a file; `-` is standard input.

    The layout is recognised from the content unless `format` names it. Prose is an error unless
    `allow_text`. `treebank` is the CoNLL-U file that a stand-off file points into.
    """
    return list(stream(path, format, encoding=encoding, allow_text=allow_text, treebank=treebank))


def stream(
    path: FilePath,
    format: str | None = None,
    *,
    encoding: str = "utf-8",
    allow_text: bool = False,
    treebank: FilePath | None = None,
) -> Iterator[Sentence]:
    """As `read`, one sentence at a time."""
    return _strict(stream_lenient(path, format, encoding=encoding, allow_text=allow_text, treebank=treebank))


def stream_lenient(
    path: FilePath,
    format: str | None = None,
    *,
    encoding: str = "utf-8",
    allow_text: bool = False,
    treebank: FilePath | None = None,
) -> Iterator[Sentence | Broken]:
    """As `stream`, with a `Broken` for each bad sentence. A fault of the whole file still raises."""
    return _stream(path, format, encoding, allow_text, treebank, _read_block)


def scan(
    path: FilePath,
    format: str | None = None,
    *,
    encoding: str = "utf-8",
    allow_text: bool = False,
    treebank: FilePath | None = None,
) -> Iterator[Sentence | Unread]:
    """As `stream_lenient`, but several times quicker where few sentences are wanted. Prose comes read."""
    return _stream(path, format, encoding, allow_text, treebank, Unread.of)


def as_read(item: Sentence | Broken | Unread) -> Sentence | Broken:
    if not isinstance(item, Unread):
        return item
    return _read_block(item.reader, item.format, Block(item.text.decode().split("\n"), item.file, item.line))


def all_read(items: Iterable[Sentence | Unread]) -> Iterator[Sentence]:
    """What `scan` found, as `stream` would have given it: a bad sentence raises."""
    return _strict(map(as_read, items))


def _stream[Made](
    path: FilePath,
    format: str | None,
    encoding: str,
    allow_text: bool,
    treebank: FilePath | None,
    make: Make[Made],
) -> Iterator[Sentence | Made]:
    name = "<stdin>" if str(path) == "-" else str(path)
    treebank = treebank or _treebank_beside(Path(path))
    words = partial(stream, treebank, "conllu", encoding=encoding) if treebank else None
    try:
        with _open(path) as file:
            yield from _read(read_lines(file, name, encoding), name, format, allow_text, words, make)
    except OSError as error:
        raise InputError(f"cannot read the file: {error.strerror}", name) from None


def read_bytes(
    data: bytes,
    name: str,
    format: str | None = None,
    *,
    encoding: str = "utf-8",
    allow_text: bool = False,
    treebank: bytes | None = None,
) -> list[Sentence]:
    """As `read`, for an upload. `name` appears in messages and is never opened."""
    items = read_bytes_lenient(
        data, name, format, encoding=encoding, allow_text=allow_text, treebank=treebank
    )
    return list(_strict(items))


def read_bytes_lenient(
    data: bytes,
    name: str,
    format: str | None = None,
    *,
    encoding: str = "utf-8",
    allow_text: bool = False,
    treebank: bytes | None = None,
) -> Iterator[Sentence | Broken]:
    """As `stream_lenient`, for an upload."""
    if len(data) > MAX_UPLOAD:
        raise InputError(f"the file is larger than the limit of {MAX_UPLOAD // 2**20} MB", name)
    words = partial(read_bytes, treebank, "the treebank", "conllu", encoding=encoding) if treebank else None
    return _read(read_lines(io.BytesIO(data), name, encoding), name, format, allow_text, words, _read_block)


def read_string(text: str, format: str | None = None, *, name: str = "<text>") -> list[Sentence]:
    """The sentences of typed or pasted text, be it prose or CoNLL."""
    return read_bytes(text.encode(errors="replace"), name, format, allow_text=True)


def from_text(text: str, format: str, *, name: str = "<text>", line: int = 1) -> Sentence:
    """The one sentence that `to_text` wrote in `format`."""
    return TABLE_READERS[format](read_table(Block(text.rstrip("\n").split("\n"), name, line)))


def _open(path: FilePath) -> AbstractContextManager[BinaryIO]:
    return nullcontext(sys.stdin.buffer) if str(path) == "-" else open(path, "rb")


def _treebank_beside(path: Path) -> Path | None:
    """Universal Propositions names ja_gsd-up-dev.conllup after ja_gsd-ud-dev.conllu."""
    if "-up-" not in path.stem:
        return None
    treebank = path.with_name(path.stem.replace("-up-", "-ud-") + ".conllu")
    return treebank if treebank.is_file() else None


def _strict(items: Iterable[Sentence | Broken]) -> Iterator[Sentence]:
    for item in items:
        if isinstance(item, Broken):
            raise item.error
        yield item


def _read[Made](
    lines: Iterator[str],
    name: str,
    format: str | None,
    allow_text: bool,
    treebank: Treebank | None,
    make: Make[Made],
) -> Iterator[Sentence | Made]:
    if format is not None and format not in READABLE:
        raise InputError(f"there is no format {format!r}; choose from {', '.join(READABLE)}", name)
    first = next(((number, line) for number, line in enumerate(lines, 1) if line.strip()), None)
    if first is None:
        raise InputError("the file is empty", name, 1)
    start, sample = first[0], [first[1], *islice(lines, SAMPLE_LINES)]
    if format is None and not looks_like_conll(sample):
        if not allow_text:
            raise InputError("no CoNLL rows were found; if this is plain text, say --from text", name, start)
        format = "text"
    if format in TEXT_READERS:
        yield from TEXT_READERS[format](chain(sample, lines), name, start)
    else:
        title = title_lines(sample)
        yield from _read_tables(
            read_blocks(chain(sample[title:], lines), name, start + title), format, treebank, make
        )


def _read_tables[Made](
    blocks: Iterator[Block], format: str | None, treebank: Treebank | None, make: Make[Made]
) -> Iterator[Made]:
    sample = list(islice(blocks, SAMPLE_SENTENCES))
    format = format or detect_layout(sample)
    if format != "up2":
        reader = TABLE_READERS[format]
    elif treebank:
        reader = partial(propbanks.read_standoff, treebank={s.sent_id: s for s in treebank()})
    else:
        raise sample[0].error("a stand-off file has no words: give its CoNLL-U file too, with --treebank")
    for block in chain(sample, blocks):
        yield make(reader, format, block)


def _read_block(reader: TableReader, format: str, block: Block) -> Sentence | Broken:
    try:
        return reader(read_table(block))
    except InputError as error:
        return Broken(error.with_traceback(None), "\n".join([*block.lines, "\n"]), format)
