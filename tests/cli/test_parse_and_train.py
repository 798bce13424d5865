import signal
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

import pytest
import torch

from synsem import Sentence, formats
from synsem.cli import parse
from tests.toys import toy_corpus

STORY = b"Dr. Lee opened the door. Nobody was waiting.\n"


def test_a_model_with_a_transformer_exits_without_a_word():
    model = Path(__file__).parents[1] / "parser" / "stored" / "format-4-accurate"
    command = [sys.executable, "-m", "synsem", "parse", "-", "--model", model]
    assert subprocess.run(command, input=STORY, capture_output=True, check=True).stderr == b""


def test_text_on_standard_input_comes_back_parsed(synsem):
    code, out, err = synsem("parse", "-", stdin=STORY)
    first, second = formats.read_string(out)
    assert (code, err) == (0, "")
    assert first.text == "Dr. Lee opened the door."
    assert first.senses == {3: "open.01"}
    assert not second.tree_problems()


def test_parse_keeps_the_format_and_never_leaves_half_a_file(synsem, tmp_path):
    path = tmp_path / "toys.conll09"
    formats.write(toy_corpus(3), path, "conll09")
    assert synsem("parse", path, "-o", path).code == 0
    assert [s.source.format for s in formats.read(path)] == ["conll09"] * 3
    damaged = path.read_bytes() + b"1\tshort\trow\n"
    path.write_bytes(damaged)
    code, _, err = synsem("parse", path, "-o", path)
    assert (code, path.read_bytes()) == (2, damaged)
    assert f"toys.conll09:{damaged.count(10)}: " in err


def test_a_conll09_file_that_marks_no_predicate_gets_them_identified(synsem):
    words = ["1\tShe\tshe\t_\tPRP", "2\tsold\tsell\t_\tVBD", "3\tit\tit\t_\tPRP"]
    rows = "".join(word + "\t_" * 9 + "\n" for word in words).encode()
    assert "sell.01" in synsem("parse", "-", stdin=rows).out
    assert "sell.01" not in synsem("parse", "-", "--given", "predicates", stdin=rows).out


def test_jobs_and_a_cluster_give_the_same_output_in_the_same_order(synsem, monkeypatch, tmp_path):
    from distributed import LocalCluster

    monkeypatch.setattr(parse, "CHUNK_WORDS", 20)
    formats.write(toy_corpus(40), path := tmp_path / "toys.conllu")
    alone = synsem("parse", path)
    assert len(formats.read_string(alone.out)) == 40
    assert synsem("parse", path, "--jobs", 2).out == alone.out
    with LocalCluster(
        n_workers=1, processes=False, protocol="tcp", host="127.0.0.1", dashboard_address=None
    ) as cluster:
        assert synsem("parse", path, "--scheduler", cluster.scheduler_address).out == alone.out


def test_a_job_names_the_line_of_a_bad_row(synsem, monkeypatch, tmp_path):
    monkeypatch.setattr(parse, "CHUNK_WORDS", 20)
    good = "".join(map(formats.to_text, toy_corpus(20)))
    (path := tmp_path / "toys.conllu").write_text(good + "1\tshort\trow\n\n" + good)
    code, _, err = synsem("parse", path, "--jobs", 2, "-o", tmp_path / "out.conllu")
    assert code == 2
    assert err.startswith(f"{path}:{good.count(chr(10)) + 1}: ")
    assert list(tmp_path.iterdir()) == [path]


def test_what_the_format_drops_is_counted_over_all_the_chunks(synsem, monkeypatch):
    monkeypatch.setattr(parse, "CHUNK_WORDS", 8)
    code, out, err = synsem("parse", "-", "--to", "conll09", "--no-roles", stdin=STORY * 5)
    assert (code, len(formats.read_string(out))) == (0, 10)
    assert "comments (10 sentences)" in err
    assert "open.01" not in out and formats.NO_ROLES not in err


def test_the_end_of_a_file_is_shared_between_the_jobs(monkeypatch):
    monkeypatch.setattr(parse, "CHUNK_WORDS", 40)
    sentences = [Sentence.from_words(["word"] * 5)] * 22
    assert [len(chunk) for chunk in parse._chunks(sentences, 2)] == [8, 8, 3, 3]


@pytest.mark.skipif(torch.cuda.is_available(), reason="this machine has a GPU")
def test_cuda_without_a_gpu_is_a_clear_error(synsem):
    code, _, err = synsem("parse", "-", "--device", "cuda", stdin=STORY)
    assert code == 2
    assert "no CUDA device" in err


def test_a_trained_model_parses_without_its_training_files(synsem, tmp_path):
    corpus, model = tmp_path / "toys.conllu", tmp_path / "model"
    formats.write(toy_corpus(6), corpus)
    code, out, err = synsem(
        "train", "--train", corpus, "--dev", corpus, "--out", model, "--preset", "paper", "--epochs", 2
    )
    assert (code, out) == (0, "")
    assert "derives 6 of 6 sentences" in err
    assert err.count("dev: LAS") == 2
    assert sorted(path.name for path in model.iterdir()) == [
        "model.json",
        "vocabulary.json",
        "weights.safetensors",
    ]
    text = corpus.read_bytes()
    corpus.unlink()
    assert len(formats.read_string(synsem("parse", "-", "--model", model, stdin=text).out)) == 6


def test_trace_settles_given_from_the_whole_file_as_parse_does(synsem):
    words = ["1\tShe\tshe\t_\tPRP", "2\tsold\tsell\t_\tVBD", "3\tit\tit\t_\tPRP"]
    rows = "".join(word + "\t_" * 9 + "\n" for word in words)
    assert "M-PRED(sell.01)" in synsem("trace", "-", stdin=rows.encode()).out
    marked_later = rows + "\n" + formats.to_text(toy_corpus(1)[0], "conll09")
    code, out, _ = synsem("trace", "-", stdin=marked_later.encode())
    assert code == 0 and "M-PRED" not in out


@pytest.mark.parametrize("to", ["conllu", "conll09", "conll08"])
def test_a_parse_from_words_holds_none_of_the_gold_tags(synsem, to):
    row = b"1\tHello\tGOLD\thello\tGOLD\tUH\tGOLD\tX=y\t0\t_\troot\t_\t_\t_\n"
    code, out, _ = synsem("parse", "-", "--given", "words", "--to", to, stdin=row)
    assert code == 0 and "hello" in out and "GOLD" not in out


@pytest.mark.parametrize(
    "options", [["--transitions", "complete"], ["--oracle", "--given", "tags"], ["-o", "step.png"]]
)
def test_trace_refuses_what_it_would_not_carry_out(synsem, options, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert synsem("trace", "-", *options, stdin=formats.to_text(toy_corpus(1)[0]).encode()).code == 2


def test_ctrl_c_ends_a_job_without_a_traceback():
    with ExitStack() as cleanup:
        assert parse._processes(1, cleanup).submit(signal.getsignal, signal.SIGINT).result() == signal.SIG_DFL


def test_extra_is_read_in_the_named_encoding_and_ctrl_c_says_how_to_resume(synsem, tmp_path, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr("synsem.training.members.calibrate", interrupt)
    corpus = tmp_path / "toys.conllu"
    corpus.write_text(formats.to_text(toy_corpus(1)[0]).replace("the", "thé"), "latin-1")
    files = "--train", corpus, "--dev", corpus, "--extra", corpus, "--out", tmp_path / "model"
    code, _, err = synsem("train", *files, "--preset", "paper", "--epochs", 1, "--encoding", "latin-1")
    assert code == 130
    assert "derives 2 of 2" in err and "--resume" in err
