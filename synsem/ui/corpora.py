"""Corpora by name: files from the command line, the samples, and the visitor's own uploads."""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import nullcontext
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import count, islice
from pathlib import Path, PurePath
from typing import Any

import streamlit as st

from synsem import formats
from synsem.errors import InputError
from synsem.folders import APP_FOLDER
from synsem.formats import Broken, Unread
from synsem.sentence import Sentence
from synsem.ui.text import escape
from synsem.ui.visitor import visitor

LARGE_BYTES = 20_000_000  # opening a smaller file takes no time to speak of
SAMPLED_SENTENCES = 200
FIGURE_1 = "figure1"
TYPED = "typed text"  # the corpus that the URL holds, in its `text` and `split` parameters


class Items(Sequence[Sentence | Broken]):
    """A file's sentences, each read when it is asked for. That saves most of the time and the memory."""

    def __init__(self, found: Iterable[Sentence | Unread]) -> None:
        self._found = list(found)

    def __len__(self) -> int:
        return len(self._found)

    def __getitem__(self, place: Any) -> Any:
        found = self._found[place]
        return list(map(formats.as_read, found)) if isinstance(place, slice) else formats.as_read(found)


@dataclass(frozen=True, eq=False)
class Corpus:
    """It is the same object until the file changes, so it can key a cache."""

    name: str
    items: Sequence[Sentence | Broken]  # sentence number n is items[n - 1]

    def readable(self) -> Iterator[tuple[int, Sentence]]:
        """The sentences that are not broken, with their numbers."""
        return ((number, item) for number, item in enumerate(self.items, 1) if isinstance(item, Sentence))

    @cached_property
    def sample(self) -> list[Sentence]:
        """The first sentences: enough to tell the corpus's layers, labels and language."""
        return [sentence for _, sentence in islice(self.readable(), SAMPLED_SENTENCES)]

    @cached_property
    def numbered(self) -> dict[int, Sentence]:
        """All of `readable`, kept. It takes seconds for a large corpus."""
        return dict(self.readable())

    @property
    def sentences(self) -> list[Sentence]:
        return list(self.numbered.values())


def names() -> list[str]:
    """The corpora this visitor may open. The first is the default."""
    return [TYPED] * ("text" in st.query_params) + list(_paths())


def get(name: str) -> Corpus:
    if name == TYPED and "text" in st.query_params:
        return typed(st.query_params["text"], st.query_params.get("split") == "spaces")
    path = _paths().get(name)
    if path is None or not path.is_file():
        raise InputError(f"there is no corpus called {name!r} here; upload its file to open it")
    status = path.stat()
    is_large = status.st_size > LARGE_BYTES
    with st.spinner(f"Opening {escape(name)}") if is_large else nullcontext():
        return _read(name, path, status.st_mtime_ns, status.st_size)


@lru_cache(maxsize=64)
def typed(text: str, at_spaces: bool) -> Corpus:
    return Corpus(TYPED, tuple(formats.read_string(text, "tokens" if at_spaces else "text", name=TYPED)))


def add(file_name: str, data: bytes) -> str:
    """Keep an upload in the visitor's folder and return its name. An unreadable file raises InputError."""
    wanted = PurePath(re.sub(r"[^\w.+ -]", "_", file_name).strip(". ")[-60:] or "upload")
    paths = _paths()
    for attempt in count(1):
        name = wanted.stem if attempt == 1 else f"{wanted.stem}-{attempt}"
        path = _uploads() / f"{name}{wanted.suffix or '.txt'}"
        if name in paths and paths[name].is_file() and paths[name].read_bytes() == data:
            return name
        if name not in paths and not path.exists():
            break
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"cannot keep the upload: {error.strerror}", file_name) from None
    with formats.open_output(path) as file:
        file.write(data)
    try:
        get(name)
    except InputError as error:
        path.unlink()
        raise InputError(error.cause, file_name, error.line) from None
    return name


def is_upload(name: str) -> bool:
    return name in (paths := _paths()) and paths[name].parent == _uploads()


def remove(name: str) -> None:
    """Delete the visitor's copy of an upload."""
    if is_upload(name):
        _paths()[name].unlink(missing_ok=True)


def _uploads() -> Path:
    return visitor().folder / "uploads"


def _paths() -> dict[str, Path]:
    samples = sorted(
        (APP_FOLDER / "sample_data").glob("*.conll*"), key=lambda path: (path.stem != FIGURE_1, path)
    )
    paths: dict[str, Path] = {}
    for path in [*map(Path, visitor().launch.files), *samples, *sorted(_uploads().glob("[!.]*"))]:
        candidates = (path.stem if attempt == 1 else f"{path.stem}-{attempt}" for attempt in count(1))
        paths[next(name for name in candidates if name not in paths)] = path
    return paths


@lru_cache(maxsize=16)
def _read(name: str, path: Path, changed: int, size: int) -> Corpus:
    corpus = Corpus(name, Items(formats.scan(path, allow_text=True)))
    if not corpus.sample:
        first = next(iter(corpus.items), None)
        raise first.error if isinstance(first, Broken) else InputError("it has no sentences", path.name)
    return corpus
