import json
import subprocess
import sys

import pytest
import typer

from synsem.cli import build_app
from tests.formats.samples import CONLL09, PLAIN, ROLES


@pytest.fixture
def corpus(tmp_path):
    path = tmp_path / "corpus.conllu"
    path.write_text(ROLES)
    return path


def test_convert_keeps_the_bytes_and_says_nothing(synsem, corpus):
    assert synsem("convert", corpus) == synsem("convert", "-", stdin=ROLES.encode()) == (0, ROLES, "")


def test_convert_says_what_it_drops(synsem):
    result = synsem("convert", "-", "--to", "conll09", "--no-roles", stdin=PLAIN.encode())
    assert result.out.startswith("1\tKim\tKim\t_\tNNP\t_\t_\t_\t4\t_\tnsubj\t_\t_\t_\n")
    assert "ranges (1 sentence)" in result.err and "DEPS (2 sentences)" in result.err
    assert "role" not in result.err
    assert "PPOS (1 sentence)" in synsem("convert", "-", "--to", "conllu", stdin=CONLL09.encode()).err


def test_the_output_may_be_the_input(synsem, corpus):
    corpus.chmod(0o600)
    link = corpus.with_name("link")
    link.symlink_to(corpus)
    expected = synsem("convert", corpus, "--no-roles").out
    assert synsem("convert", corpus, "--no-roles", "-o", link).code == 0
    assert (corpus.read_text(), corpus.stat().st_mode & 0o777) == (expected, 0o600)


@pytest.mark.parametrize("output", ["corpus.conllu", "new.conllu"])
def test_an_error_leaves_no_half_file(synsem, corpus, output):
    damaged = ROLES * 200 + "1\tshort\n"
    corpus.write_text(damaged)
    result = synsem("convert", corpus, "-o", corpus.with_name(output))
    assert (result.code, result.err) == (
        2,
        f"{corpus}:3401: the row has 2 columns, and CoNLL-U has at least 10\n",
    )
    assert (list(corpus.parent.iterdir()), corpus.read_text()) == ([corpus], damaged)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--to", "finnish"], "choose from conllu"),
        (["--from", "xml"], "there is no format 'xml'"),
        (["--encoding", "klingon"], "not the name of a text encoding"),
        (["-o", "no/such/folder"], "cannot write the file"),
        (["-o", "."], "cannot write the file"),
    ],
)
def test_bad_options_exit_2(synsem, corpus, monkeypatch, arguments, message):
    monkeypatch.chdir(corpus.parent)
    result = synsem("convert", corpus, *arguments)
    assert result.code == 2 and message in result.err


def test_eval(synsem, corpus):
    system = ROLES.replace("\t2\txcomp", "\t1\txcomp").encode()
    scores = json.loads(synsem("eval", corpus, "-", "--json", "--tagging", stdin=system).out)
    assert scores["labeled_attachment_score"] == {"percent": 85.71, "correct": 6, "total": 7}
    assert scores["tagging"]["upos_accuracy"]["percent"] == 100
    report = synsem("eval", corpus, "-", stdin=system).out
    assert "85.71" in report and "scored for syntax only: 1" in report


def test_every_command_has_an_example(synsem):
    for name in typer.main.get_command(build_app()).commands:
        assert f"  synsem {name}" in synsem(name, "--help").out


def test_commands_without_a_model_import_nothing_heavy(corpus):
    command = [sys.executable, "-X", "importtime", "-m", "synsem", "convert", corpus]
    result = subprocess.run(command, capture_output=True, text=True, check=True)
    imported = {line.split("|")[-1].strip() for line in result.stderr.splitlines()}
    assert result.stdout == ROLES
    assert not imported & {"torch", "numba", "pandas", "streamlit", "pooch"}


def test_a_closed_pipe_ends_quietly(corpus):
    corpus.write_text(ROLES * 2000)
    command = [sys.executable, "-m", "synsem", "convert", corpus]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.readline()
        process.stdout.close()
        assert process.stderr.read() == b""


def test_version(synsem):
    assert synsem("--version").out.startswith("synsem 0.")
