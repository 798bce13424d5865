"""Models by name, never by a path from the browser. They load in the background, once for all visitors."""

from concurrent.futures import Future, ThreadPoolExecutor
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

import streamlit as st

from synsem.errors import InputError
from synsem.ui.jobs import rerun_when
from synsem.ui.visitor import visitor

if TYPE_CHECKING:
    from synsem.parser import Parser

BUNDLED = "bundled"
DEFAULT_FILE = "default-model.txt"  # the --model that it was chosen over, and the name, on two lines

_loader = ThreadPoolExecutor(1, thread_name_prefix="synsem-model")


def names() -> list[str]:
    """The models this visitor may use. The first is the default."""
    return list(_folders())


def folder(name: str) -> Path | None:
    """None is the bundled model's."""
    folders = _folders()
    if name not in folders:
        raise InputError(f"there is no model called {name!r}")
    return folders[name]


def name_of(path: Path) -> str | None:
    return next((name for name, its in _folders().items() if its == path), None)


def make_default(name: str) -> None:
    """On every page, until the app is started with another --model."""
    who = visitor()
    who.folder.mkdir(parents=True, exist_ok=True)
    (who.folder / DEFAULT_FILE).write_text(f"{who.launch.model or ''}\n{name}", encoding="utf-8")


def get(name: str | None = None) -> Parser:
    """The model, after a wait with a spinner if it is still loading. Raises InputError if it is damaged."""
    loading = _loading(name)
    if not loading.done():
        with st.spinner(
            "Loading the model. The very first time, its decoder is compiled too.", show_time=True
        ):
            loading.exception()
    return loading.result()


def if_ready(name: str | None = None) -> Parser | None:
    """The model, or None at once if it is still loading; then call `rerun_when_ready`."""
    loading = _loading(name)
    return loading.result() if loading.done() else None


def rerun_when_ready(name: str | None = None) -> None:
    rerun_when(_loading(name).done)


def warm_up() -> None:
    """Start loading the default model. Call it last in a page: importing torch slows the other threads."""
    _loading(None)


def _folders() -> dict[str, Path | None]:
    who = visitor()
    folders: dict[str, Path | None] = {}
    if who.launch.model:
        given = Path(who.launch.model)
        folders[given.name if given.name != BUNDLED else f"{BUNDLED} (given)"] = given
    folders[BUNDLED] = None
    for settings in sorted(who.folder.glob("models/[!.]*/model.json")):
        name = settings.parent.name
        if settings.parent not in folders.values():
            folders[f"{name} (saved)" if name in folders else name] = settings.parent
    if (choice := who.folder / DEFAULT_FILE).is_file():
        given_then, _, name = choice.read_text(encoding="utf-8", errors="replace").partition("\n")
        if name in folders and who.launch.model in (None, given_then):
            return {name: folders[name]} | folders
    return folders


def _loading(name: str | None) -> Future[Parser]:
    path = folder(name or names()[0])
    changed = max((file.stat().st_mtime_ns for file in path.rglob("*.safetensors")), default=0) if path else 0
    return _start_loading(path, changed)


@lru_cache(maxsize=6)
def _start_loading(folder: Path | None, changed: int) -> Future[Parser]:
    return _loader.submit(_load, folder)


def _load(folder: Path | None) -> Parser:
    from synsem.parser import Parser

    parser = Parser.load(folder)
    parser.trace(["Ready"])  # the first parse loads the compiled decoder
    return parser
