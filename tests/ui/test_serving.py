import subprocess
import sys
from types import SimpleNamespace

import pytest
import streamlit as st
from streamlit.testing.v1 import AppTest

from synsem.errors import InputError
from synsem.folders import APP_FOLDER
from synsem.ui import corpora, visitor
from synsem.ui.launch import Launch

ROW = b"1\tword\t_\t_\t_\t_\t0\troot\t_\t_\n\n"


@pytest.fixture(autouse=True)
def data(tmp_path, monkeypatch):
    monkeypatch.setenv("SYNSEM_DATA", str(tmp_path / "data"))
    return tmp_path / "data"


@pytest.fixture
def connect(monkeypatch):
    """The visitor that a connection with these properties is taken for."""

    def identify(ip_address=None, cookies=None, listening="127.0.0.1", **headers):
        context = SimpleNamespace(ip_address=ip_address, cookies=cookies or {}, headers=headers)
        monkeypatch.setattr(st, "context", context)
        monkeypatch.setattr(st, "session_state", SimpleState())
        monkeypatch.setattr(st, "get_option", {"server.address": listening}.get)
        return visitor.visitor()

    return identify


class SimpleState(dict):
    __getattr__, __setattr__ = dict.__getitem__, dict.__setitem__


def test_streamlit_run_listens_on_this_machine_only_from_any_folder(tmp_path):
    code = (
        "import sys, streamlit as st; from streamlit.web import bootstrap, cli\n"
        "names = 'server.address', 'browser.gatherUsageStats', 'server.showEmailPrompt'\n"
        "bootstrap.run = lambda *_: print(*map(st.get_option, names))\n"
        "cli.main(['run', sys.argv[1]])"
    )
    command = [sys.executable, "-c", code, APP_FOLDER / "app.py"]
    shown = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, stdin=subprocess.DEVNULL)
    assert shown.stdout.split() == ["127.0.0.1", "False", "False"]


def test_the_first_page_runs_with_no_browser():
    app = AppTest.from_file(APP_FOLDER / "app.py", default_timeout=60).run()
    assert not app.exception and not app.error
    assert app.selectbox("pick-sentence").options == ["1. all are expected to reopen soon"]


def test_only_a_direct_connection_from_this_machine_is_the_owner(connect, data):
    assert connect(Host="localhost:8501", Origin="http://localhost:8501").folder == data
    for connection in (
        {"ip_address": "192.0.2.7", "Host": "localhost:8501"},
        {"Host": "class.example:8501"},
        {"Host": "127.0.0.1:8501", "Origin": "https://class.example"},
        {"Host": "127.0.0.1:8501", "X-Forwarded-For": "192.0.2.7"},
    ):
        guest = connect(**connection)
        assert not guest.is_owner and not guest.folder.is_relative_to(data)


def test_a_cookie_names_a_scratch_folder_and_never_a_path(connect):
    guest = connect("192.0.2.7")
    assert connect("192.0.2.7", {visitor.COOKIE: guest.guest_id}).folder == guest.folder
    stranger = connect("192.0.2.7", {visitor.COOKIE: "../.."})
    assert stranger.folder.resolve().parent == guest.folder.resolve().parent and stranger != guest


def test_files_are_shared_only_by_a_server_meant_for_others(connect, monkeypatch):
    for name, value in Launch(["class.conllu"], workspace="mine.sqlite").environment().items():
        monkeypatch.setenv(name, value)
    assert connect("192.0.2.7", listening="0.0.0.0").launch == Launch(["class.conllu"])
    assert connect(Host="rebound.example").launch == Launch()


@pytest.mark.parametrize(
    "name", ["../../up.conllu", "/etc/up", "..", ".hidden", "a\\b", "x" * 999, "語" * 99, "a.b.c"]
)
def test_an_upload_stays_in_the_uploads_folder_whatever_its_name(connect, data, name):
    connect()
    kept = corpora.add(name, ROW)
    assert corpora.get(kept).sentences[0].forms == ("word",)
    assert [path.parent for path in data.parent.rglob("*") if path.is_file()] == [data / "uploads"]


def test_an_upload_replaces_nothing(connect):
    connect()
    other = ROW.replace(b"word", b"other")
    names = [corpora.add(*upload) for upload in [("a.conllu", ROW), ("a.conllu", other), ("a.conllu", ROW)]]
    assert names == ["a", "a-2", "a"] and corpora.add("figure1.conllu", ROW) == "figure1-2"
    corpora.remove("a")
    corpora.remove("figure1")
    assert "a" not in corpora.names() and {"a-2", "figure1"} <= set(corpora.names())


def test_an_unreadable_upload_is_not_kept(connect):
    connect()
    with pytest.raises(InputError, match=r"^picture\.png"):
        corpora.add("picture.png", b"\x89PNG\x00\xff")
    assert "picture" not in corpora.names()
