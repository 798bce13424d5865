import os
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

import synsem
from synsem import InputError
from synsem.model.folder import load_model
from synsem.training.background import DEV, PLAN, TRAIN, Plan, Runs
from tests.toys import toy_corpus
from tests.training.test_accurate import save_encoder

TRAIN_SENTENCES, DEV_SENTENCES = toy_corpus(30), toy_corpus(5, seed=1)


def wait_for(condition):
    deadline = time.monotonic() + 240
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


@pytest.fixture
def runs(tmp_path):
    yield (runs := Runs(tmp_path))
    for run in runs.all().values():
        run.stop()


def test_a_killed_run_resumes_to_the_model_of_an_unbroken_one(runs, toy_model, tmp_path):
    start = toy_model(preset="default")
    options = {"start_from": str(start), "epochs": 6}
    run = runs.start("tuned", Plan("toy", options, "toy"), TRAIN_SENTENCES, DEV_SENTENCES)
    wait_for(lambda: len(run.progress().epochs) > 1 or run.status() != "running")
    os.kill(run.progress().pid, signal.SIGKILL)
    wait_for(lambda: run.status() != "running")
    assert run.status() == "interrupted"
    assert not run.model.exists()

    run.resume()
    wait_for(lambda: run.status() != "running")
    assert run.status() == "finished"
    assert [epoch["epoch"] for epoch in run.progress().epochs] == list(range(7))
    synsem.train(run.folder / TRAIN, run.folder / DEV, tmp_path / "whole", **options)
    assert (
        len({(folder / "weights.safetensors").read_bytes() for folder in (run.model, tmp_path / "whole")})
        == 1
    )

    run.delete()
    assert not run.model.exists() and not runs.all() and start.exists()


def test_two_clicks_start_one_worker_and_stop_ends_it(runs):
    def start(name):
        return runs.start(name, Plan("toy", {"epochs": 500}), TRAIN_SENTENCES, DEV_SENTENCES)

    with ThreadPoolExecutor(2) as pool:
        first, second = pool.map(start, ["toy", "toy-2"])
    assert first == second and len(runs.all()) == 1
    pid = first.progress().pid
    first.resume()
    assert first.progress().pid == pid
    with pytest.raises(InputError, match="stop the run"):
        first.delete()
    first.stop()
    wait_for(lambda: first.status() == "stopped")
    with pytest.raises(InputError, match="already a model or a run"):
        start(first.name)


def test_a_failed_run_keeps_its_cause_and_makes_no_model(runs, tmp_path):
    plan = Plan("toy", {"start_from": str(tmp_path / "gone")}, "gone")
    run = runs.start("tuned", plan, TRAIN_SENTENCES, DEV_SENTENCES)
    wait_for(lambda: run.status() != "running")
    assert run.status() == "failed"
    assert "not a model folder" in run.progress().error
    assert not run.model.exists()

    (run.folder / PLAN).write_text('{"format_version": 99}')
    with pytest.raises(InputError, match="newer synsem"):
        run.plan()


@pytest.mark.parametrize("name", ["", "../up", "a/b", ".hidden", "x" * 61, "mine"])
def test_a_name_is_never_a_path_nor_that_of_a_model(runs, tmp_path, name):
    (tmp_path / "models" / "mine").mkdir(parents=True)
    with pytest.raises(InputError, match="name"):
        runs.start(name, Plan("toy"), TRAIN_SENTENCES, DEV_SENTENCES)
    assert [path.name for path in tmp_path.rglob("*")] == ["models", "mine"]


def test_the_page_needs_no_torch():
    code = "import sys, synsem.ui.train.view; sys.exit('torch' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def test_a_stored_plan_without_members_is_for_one_network(runs, tmp_path):
    save_encoder(tmp_path / "encoder")
    options = {"preset": "accurate", "encoder": str(tmp_path / "encoder"), "epochs": 1}
    run = runs.start("earlier", Plan("toy", options), DEV_SENTENCES, DEV_SENTENCES)
    wait_for(lambda: run.status() != "running")
    assert len(load_model(run.model).members) == 1
