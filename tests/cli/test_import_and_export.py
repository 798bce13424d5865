import json
import subprocess
import sys

import pytest

from tests.formats.samples import CONLL09, PLAIN, ROLES


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("SYNSEM_DATA", str(tmp_path / "data"))
    for name, text in {"plain.conllu": PLAIN, "roles.conllu": ROLES, "old.txt": CONLL09}.items():
        (tmp_path / name).write_text(text, "utf-8")
    return tmp_path


def test_a_draft_is_exported_only_with_all(synsem, folder):
    assert synsem("import", "plain.conllu").code == 0
    assert (folder / "data/workspace.sqlite").is_file()
    assert synsem("export") == (0, "", "Exported 0 accepted; left out 2 not accepted.\n")
    assert synsem("export", "--all") == (0, PLAIN, "Exported 0 accepted, and 2 not accepted as imported.\n")


def test_gold_comes_back_in_its_own_layout_or_another(synsem):
    for name in ("roles.conllu", "old.txt"):
        synsem("import", name, "--as", "gold", "--workspace", "w ?#.db")
    export = ("export", "--workspace", "w ?#.db", "--corpus")
    assert (synsem(*export, "roles").out, synsem(*export, "old").out) == (ROLES, CONLL09)
    assert synsem(*export, "roles", "--no-roles").out == synsem("convert", "roles.conllu", "--no-roles").out
    assert "no place for" in synsem(*export, "roles", "--to", "conll09").err
    assert json.loads(synsem(*export, "old", "--actions").out.split("\n")[0])["actions"][2] == "S-LEFT(SBJ)"
    assert "say which corpus" in synsem(*export[:3]).err


def test_each_annotators_file_comes_back(synsem):
    other = PLAIN.replace("\tnsubj\t", "\tcsubj\t").replace("Jo\tJo", "Joe\tJo")
    synsem("import", "plain.conllu", "--annotator", "ann", "--as", "gold")
    merged = synsem("import", "-", "--corpus", "plain", "--annotator", "bob", stdin=other.encode())
    assert "<stdin>:12: the tokenisation of sentence b differs" in merged.err
    assert synsem("export", "--annotator", "ann").out == PLAIN
    assert synsem("export", "--annotator", "bob", "--all").out == other
    assert "say whose work" in synsem("export").err
    assert "no work by 'anne'" in synsem("export", "--annotator", "anne").err


def test_broken_sentences_are_listed_and_kept(synsem):
    text = PLAIN + "1\tshort\trow\n\n"
    result = synsem("import", "-", "--as", "gold", stdin=text.encode())
    assert (result.code, result.err.split(": ")[0]) == (0, "<stdin>:17")
    assert synsem("export", "--all")[1:] == (
        text,
        "Exported 2 accepted, and 1 not accepted (1 broken) as imported.\n",
    )


@pytest.mark.parametrize("data", [b"", b"\0\1\2", "café".encode("latin-1"), b"# sent_id = 1\n1\ta\t_\n"])
def test_an_unreadable_file_makes_no_workspace(synsem, folder, data):
    result = synsem("import", "-", stdin=data)
    assert (result.code, result.err.split(":")[0]) == (2, "<stdin>")
    assert not (folder / "data").exists()


def test_no_file_is_lost_to_a_slip(synsem, folder):
    assert "not a synsem workspace" in synsem("import", "roles.conllu", "--workspace", "plain.conllu").err
    synsem("import", "plain.conllu", "--workspace", "w.db")
    assert "the workspace itself" in synsem("export", "--workspace", "w.db", "--all", "-o", "w.db").err
    assert "no sentence is accepted" in synsem("export", "--workspace", "w.db", "-o", "plain.conllu").err
    assert (folder / "plain.conllu").read_text("utf-8") == synsem(
        "export", "--workspace", "w.db", "--all"
    ).out
    assert synsem("export", "--workspace", "missing.db").code == 2
    assert not (folder / "missing.db").exists()


def test_the_workspace_needs_no_heavy_import():
    check = (
        "import sys, synsem.annotation; assert not {'torch', 'numba', 'pandas', 'streamlit'} & {*sys.modules}"
    )
    subprocess.run([sys.executable, "-c", check], check=True)
