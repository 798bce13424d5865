"""`synsem download` against a server of the test's own."""

import hashlib
import threading
import zipfile
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pytest

from synsem.cli import download

FRAMES = {"frames/bark.xml": b"<frameset/>"}


@pytest.fixture
def served(tmp_path):
    (tmp_path / "served").mkdir()
    return tmp_path / "served"


@pytest.fixture
def fetch(synsem, served, tmp_path, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=served)) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        mirror = f"http://127.0.0.1:{server.server_port}"
        yield lambda name: synsem("download", name, "-o", tmp_path / "data", "--mirror", mirror)
        server.shutdown()


def serve_frames(served, frames):
    with zipfile.ZipFile(served / download.FRAMES_ARCHIVE, "w") as archive:
        for name, content in {"README.md": b"", **frames}.items():
            archive.writestr(f"propbank-frames-commit/{name}", content)


def test_ewt_is_fetched_once_and_never_replaces_a_changed_copy(fetch, served, tmp_path, monkeypatch):
    monkeypatch.setattr(download, "EWT_SHA256", {"dev.conllu": hashlib.sha256(b"rows").hexdigest()})
    (served / "dev.conllu").write_bytes(b"rows")
    copy = tmp_path / "data" / "dev.conllu"
    result = fetch("ewt")
    assert (result.code, copy.read_bytes()) == (0, b"rows") and "CC BY-SA 4.0" in result.err
    (served / "dev.conllu").unlink()
    assert fetch("ewt").code == 0
    copy.write_bytes(b"my corrections")
    assert (fetch("ewt").code, copy.read_bytes()) == (2, b"my corrections")


def test_frames_are_repacked(fetch, served, tmp_path, monkeypatch):
    monkeypatch.setattr(download, "FRAMES_SHA256", download.frames_digest(FRAMES))
    serve_frames(served, FRAMES)
    assert fetch("frames").code == fetch("frames").code == 0
    assert zipfile.ZipFile(tmp_path / "data" / "frames-3.1.zip").namelist() == list(FRAMES)


@pytest.mark.parametrize("name", ["ewt", "frames"])
def test_a_missing_or_wrong_file_leaves_nothing(fetch, served, tmp_path, name):
    assert "404" in fetch(name).err
    (served / "en_ewt-up-train.conllu").write_bytes(b"other rows")
    serve_frames(served, FRAMES)
    result = fetch(name)
    assert result.code == 2 and "match" in result.err
    assert not list(tmp_path.glob("data/*"))


def test_the_checksums_are_those_of_the_corpora(fetch, served, shared):
    for name in download.EWT_SHA256:
        (served / name).symlink_to(shared / "data" / "en_ewt" / name)
    (served / download.FRAMES_ARCHIVE).symlink_to(shared / "data" / "propbank_frames" / "frames-3.1.zip")
    assert fetch("ewt").code == fetch("frames").code == 0
