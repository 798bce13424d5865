"""Fetch the open data that the bundled model and the sense picker use."""

import hashlib
import tempfile
import zipfile
import zlib
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer
lazy import pooch

from synsem import formats
from synsem.cli import options
from synsem.errors import InputError

EWT_URL = (
    "https://raw.githubusercontent.com/UniversalPropositions/UP-1.0/"
    "b955f2aa8295834fcd0256c131de641116a8443a/UP_English-EWT/"
)
EWT_SHA256 = {
    "en_ewt-up-train.conllu": "7be88e3ba470f65277582f05fa596805dd095a23477142a75db7f0f5190d5355",
    "en_ewt-up-dev.conllu": "70588297850e6ce287d220dc1c24f4511268eb7c9000b9aa93ab9d2a56224c6a",
    "en_ewt-up-test.conllu": "f511b4b39cf9525945fbb89660757b401d339d2deee805a36c3b4fc9ea2cd8b7",
}
EWT_LICENCE = """\
English Web Treebank: UD 2.5 trees with PropBank roles, as published in Universal Propositions 1.0.
Licence: CC BY-SA 4.0 (trees and roles) and CDLA-Sharing-1.0 (the merged files).
Both ask for credit and share-alike.
Credit: Silveira et al. 2014 (trees); the PropBank annotators at the University of Colorado Boulder, led by
Martha Palmer (roles); Akbik et al. 2015, IBM Research (the merge)."""

FRAMES_URL = "https://github.com/propbank/propbank-frames/archive/"
FRAMES_ARCHIVE = "ccafedadc65bbb73e8b0dfff47ade8bf4ae7db3e.zip"  # tag v3.1
FRAMES_SHA256 = "016a23b41d4e404e67aaa5d8716d4e15bbd988aa1c5852b58d4b2e92cac579cb"
FRAMES_LICENCE = """\
English PropBank frame files, release 3.1.
Licence: CC BY-SA 4.0, which asks for credit and share-alike.
Credit: the PropBank framers at the University of Colorado Boulder and the University of Pennsylvania, led by
Martha Palmer (Palmer, Gildea and Kingsbury 2005; Bonial et al. 2014)."""
MAX_UNPACKED = 200 * 2**20


class Data(StrEnum):
    ewt = "ewt"
    frames = "frames"


def register(app: typer.Typer) -> None:
    app.command(epilog=options.example("synsem download ewt -o data", "synsem download frames"))(download)


def download(
    data: Annotated[
        Data, typer.Argument(help="The English Web Treebank (20 MB) or PropBank's frames (7 MB).")
    ],
    folder: Annotated[
        Path, typer.Option("--output", "-o", metavar="DIR", help="The folder to save in.")
    ] = Path("data"),
    mirror: Annotated[
        str | None, typer.Option(metavar="URL", help="Fetch the same files from under this address instead.")
    ] = None,
) -> None:
    """Fetch open data, check it, and show its licence."""
    base = mirror and mirror.rstrip("/") + "/"
    options.note(EWT_LICENCE if data is Data.ewt else FRAMES_LICENCE)
    if data is Data.ewt:
        for name, sha256 in EWT_SHA256.items():
            _refuse_to_overwrite(folder / name, sha256)
            print(_fetch((base or EWT_URL) + name, folder / name, sha256))
    else:
        print(_fetch_frames((base or FRAMES_URL) + FRAMES_ARCHIVE, folder / "frames-3.1.zip"))


def _refuse_to_overwrite(target: Path, sha256: str) -> None:
    if target.is_file() and hashlib.sha256(target.read_bytes()).hexdigest() != sha256:
        raise _in_the_way(target)


def _in_the_way(target: Path) -> InputError:
    return InputError(
        "a different file has this name; move it, or choose another folder with -o", str(target)
    )


def _fetch(url: str, target: Path, sha256: str | None) -> Path:
    pooch.get_logger().setLevel("WARNING")
    if not target.exists():
        options.note(f"Fetching {url}")
    try:
        pooch.retrieve(url, sha256, fname=target.name, path=target.parent)
    except (OSError, ValueError) as error:  # network errors are OSErrors; a wrong checksum is a ValueError
        raise InputError(f"the download failed: {error}", url) from None
    return target


def _fetch_frames(url: str, target: Path) -> Path:
    """The checksum is of the XML files, because GitHub does not promise the same archive bytes twice."""
    if target.exists():
        if frames_digest(_read_frames(target)) != FRAMES_SHA256:
            raise _in_the_way(target)
        return target
    with tempfile.TemporaryDirectory() as scratch:
        frames = _read_frames(_fetch(url, Path(scratch, FRAMES_ARCHIVE), None))
    if frames_digest(frames) != FRAMES_SHA256:
        raise InputError("the download failed: the frame files do not match their checksum", url)
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"cannot make the folder: {error.strerror}", str(target.parent)) from None
    with formats.open_output(target) as file, zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in frames.items():
            archive.writestr(name, content)
    return target


def _read_frames(path: Path) -> dict[str, bytes]:
    """The XML files of the archive's frames folder; none if it is damaged or too large."""
    try:
        with zipfile.ZipFile(path) as archive:
            files = [file for file in archive.infolist() if Path(file.filename).match("frames/*.xml")]
            if sum(file.file_size for file in files) > MAX_UNPACKED:
                return {}
            return {f"frames/{Path(file.filename).name}": archive.read(file) for file in files}
    except zipfile.BadZipFile, zlib.error, OSError:
        return {}


def frames_digest(frames: dict[str, bytes]) -> str:
    parts = (name.encode() + b"\0" + hashlib.sha256(frames[name]).digest() for name in sorted(frames))
    return hashlib.sha256(b"".join(parts)).hexdigest()
