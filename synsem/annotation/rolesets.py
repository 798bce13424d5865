"""PropBank frame files, in the 3.1 or the 3.4 schema: what each sense and its numbered roles mean."""

import zipfile
import zlib
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import BinaryIO, NamedTuple, NoReturn
from xml.parsers import expat

from synsem.errors import InputError

MAX_UNPACKED = 200 * 2**20  # bytes; PropBank 3.1 has 17 MB
MAX_FILES = 100_000  # it has 7,311


class Roleset(NamedTuple):
    sense: str
    meaning: str
    roles: dict[str, str]  # by "0", "1"... or, for a modifier, "M-LOC"


class Rolesets:
    def __init__(self, files: Iterable[tuple[str, bytes]] = ()) -> None:
        self.by_sense: dict[str, Roleset] = {}
        self._by_alias: dict[str, dict[str, None]] = defaultdict(dict)
        for name, data in files:
            self._add(name, data)

    def __len__(self) -> int:
        return len(self.by_sense)

    def of(self, *words: str) -> list[Roleset]:
        """The rolesets that have one of these words as an alias: `take` also finds take_off.07."""
        senses = {sense: None for word in words for sense in self._by_alias.get(word.lower(), ())}
        return [self.by_sense[sense] for sense in senses]

    def _add(self, name: str, data: bytes) -> None:
        roleset: Roleset | None = None
        text: list[str] = []

        def index(alias: str) -> None:
            for key in {alias.lower(), alias.lower().partition("_")[0]}:
                if roleset:
                    self._by_alias[key][roleset.sense] = None

        def start(tag: str, attributes: dict[str, str]) -> None:
            nonlocal roleset
            if tag == "alias":
                text.clear()
                parser.CharacterDataHandler, parser.EndElementHandler = text.append, end_alias
            elif tag == "role" and roleset:
                number = attributes.get("n", "").upper()
                key = f"M-{attributes.get('f', '').upper()}" if number == "M" else number
                roleset.roles[key] = " ".join(attributes.get("descr", "").split())
            elif tag == "roleset" and "id" in attributes:
                roleset = Roleset(attributes["id"], " ".join(attributes.get("name", "").split()), {})
                self.by_sense[roleset.sense] = roleset
                index(roleset.sense.rpartition(".")[0])

        def end_alias(_: str) -> None:
            parser.CharacterDataHandler = parser.EndElementHandler = None
            index("".join(text).strip())

        def refuse(*_: object) -> NoReturn:
            raise InputError("a frame file may not declare entities", name, parser.CurrentLineNumber)

        # Expat fetches no DTD unless it is asked to, and with no entities nothing can expand.
        parser = expat.ParserCreate()
        parser.StartElementHandler, parser.EntityDeclHandler = start, refuse
        try:
            parser.Parse(data, True)
        except InputError:
            raise
        except (expat.ExpatError, LookupError, ValueError) as error:
            raise InputError(f"this is not well-formed XML: {error}", name) from None


def read_rolesets(source: Path | BinaryIO, name: str) -> Rolesets:
    """The frame files in a folder or a zip. Nothing is unpacked to disk."""
    try:
        is_folder = isinstance(source, Path) and source.is_dir()
        rolesets = Rolesets(
            _in_folder(source, name) if isinstance(source, Path) and is_folder else _in_zip(source, name)
        )
    except OSError as error:
        raise InputError(f"cannot read the frame files: {error.strerror or error}", name) from None
    except zipfile.BadZipFile, zlib.error, EOFError, RuntimeError:
        raise InputError("this is not a zip file, or it is damaged or encrypted", name) from None
    if not rolesets:
        raise InputError("it holds no PropBank frame files", name)
    return rolesets


def _in_folder(folder: Path, name: str) -> Iterator[tuple[str, bytes]]:
    paths = sorted(path for path in folder.rglob("*.xml") if _is_frame_file(path.name))
    _check_size([path.stat().st_size for path in paths], name)
    return ((path.name, path.read_bytes()) for path in paths)


def _in_zip(source: Path | BinaryIO, name: str) -> Iterator[tuple[str, bytes]]:
    with zipfile.ZipFile(source) as archive:
        members = [member for member in archive.infolist() if _is_frame_file(member.filename)]
        _check_size([member.file_size for member in members], name)
        for member in members:
            if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                raise InputError("only ordinary (deflated) zip files are read", name)
            with archive.open(member) as file:  # reading no more than the size it claims
                yield member.filename, file.read(member.file_size)


def _is_frame_file(path: str) -> bool:
    return path.endswith(".xml") and not path.rpartition("/")[2].startswith(".")


def _check_size(sizes: list[int], name: str) -> None:
    if sum(sizes) > MAX_UNPACKED or len(sizes) > MAX_FILES:
        raise InputError(
            f"the frame files pass the limit of {MAX_UNPACKED // 2**20} MB unpacked, or {MAX_FILES:,} files",
            name,
        )
