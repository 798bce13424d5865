"""What the editor draws on besides the sentence: the model, the corpus's labels, and frame files."""

import io
import zipfile
from collections import Counter
from collections.abc import Iterable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import streamlit as st

from synsem import formats
from synsem.annotation import Assistant, Editor
from synsem.annotation.desk import Desk
from synsem.annotation.rolesets import Rolesets, read_rolesets
from synsem.annotation.session import Session
from synsem.errors import InputError
from synsem.sentence import BLANK, Sentence
from synsem.ui import models
from synsem.ui.text import message
from synsem.ui.visitor import visitor

if TYPE_CHECKING:
    from synsem.parser import Parser

SAMPLED_SENTENCES = 200
UPLOADED_FRAMES = "frames.zip"

_loader = ThreadPoolExecutor(1, thread_name_prefix="synsem-frames")
_models_asked_for: set[str] = set()


class Helpers(NamedTuple):
    session: Session
    model: str
    is_loading: bool = False
    remark: str = ""  # why the model is not helping


def helpers(desk: Desk, *, may_start_loading: bool = True) -> Helpers:
    """A model that does not fit the corpus stays out of it until the annotator switches re-decoding on."""
    settings = desk.settings()
    name = st.query_params.get("model") or settings.get("model")
    name = name if name in models.names() else models.names()[0]
    blank, wanted = bool(settings.get("starts_blank")), settings.get("redecodes")
    if may_start_loading:
        _models_asked_for.add(name)
    try:
        parser = models.if_ready(name) if name in _models_asked_for else None
        mismatch = parser and _mismatch(parser, desk)
    except InputError as error:
        return Helpers(
            Session(desk, Editor(None, False), False, blank), name, remark=f"No model: {message(error)}"
        )
    redecodes = not mismatch if wanted is None else bool(wanted)
    editor = Editor(Assistant(parser) if parser else None, redecodes)
    session = Session(desk, editor, suggests=redecodes or not mismatch, starts_blank=blank)
    remark = f"{'No suggestions while Re-decode is off. ' * (not redecodes)}{mismatch}" if mismatch else ""
    return Helpers(session, name, is_loading=parser is None, remark=remark)


@lru_cache(maxsize=16)
def inventory(desk: Desk) -> dict[str, list[str]]:
    """The labels and tags near the start of the corpus, commonest first."""
    sentences = _sample(desk)
    return {
        "labels": _by_frequency(s.labels for s in sentences),
        "roles": _by_frequency([arc.label for arc in s.roles] for s in sentences),
        "senses": _by_frequency(s.senses.values() for s in sentences),
        **{name: _by_frequency(getattr(s, name) for s in sentences) for name in ("upos", "xpos", "feats")},
    }


def rolesets() -> Future[Rolesets] | None:
    """The visitor's frame files, which load in the background. An upload goes before `--frames`."""
    who = visitor()
    paths = [who.folder / UPLOADED_FRAMES, *([Path(who.launch.frames)] if who.launch.frames else [])]
    path = next((path for path in paths if path.exists()), None)
    return _start_loading(path, path.stat().st_mtime_ns) if path else None


def keep_frames(files: Sequence[tuple[str, bytes]]) -> None:
    """Keep an uploaded zip, or the XML files of a folder. Raises InputError if they are not frame files."""
    name, data = files[0]
    if name.lower().endswith(".xml"):
        packed = io.BytesIO()
        with zipfile.ZipFile(packed, "w") as archive:
            for member, content in dict(files).items():
                archive.writestr(f"{Path(member).stem}.xml", content)
        data = packed.getvalue()
    elif len(files) > 1:
        raise InputError("upload one zip, or any number of XML files")
    read_rolesets(io.BytesIO(data), name)
    visitor().folder.mkdir(parents=True, exist_ok=True)
    with formats.open_output(visitor().folder / UPLOADED_FRAMES) as file:
        file.write(data)


@lru_cache(maxsize=4)
def _start_loading(path: Path, changed: int) -> Future[Rolesets]:
    return _loader.submit(read_rolesets, path, path.name)


@lru_cache(maxsize=16)
def _mismatch(parser: Parser, desk: Desk) -> str | None:
    parser.tag(_sample(desk)[:1])  # raises if the model needs tags that the corpus lacks
    return parser.mismatch(_sample(desk))


@lru_cache(maxsize=16)
def _sample(desk: Desk) -> list[Sentence]:
    """As imported, so that an annotator's new labels never make the model look foreign."""
    items = (item for entry in desk.entries(range(1, SAMPLED_SENTENCES + 1)) for item in entry.imported)
    return [item for item in items if isinstance(item, Sentence)]


def _by_frequency(columns: Iterable[Iterable[str]]) -> list[str]:
    counts = Counter(cell for column in columns for cell in column if cell != BLANK)
    return [cell for cell, _ in counts.most_common()]
