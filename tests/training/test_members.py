"""Models of several networks, whose scores are averaged."""

import shutil
from dataclasses import replace
from unittest.mock import patch

import numpy as np
import pytest

from synsem import InputError, Parser, evaluate, train
from synsem.model.folder import load_model
from synsem.training.loop import Loop
from synsem.training.options import Options
from synsem.training.progress import Batches, Epoch, Member, Together
from tests.toys import toy_corpus, weights

FEW, HELD_OUT = toy_corpus(12), toy_corpus(20, seed=1)


def renamed(sentences):
    return [replace(s, labels=tuple(each.replace("obj", "what") for each in s.labels)) for s in sentences]


def stop_at(member):
    """A listener that stops a run after the first epoch of this member."""
    seen = []

    def listener(event):
        seen.extend([event] * isinstance(event, Member))
        if isinstance(event, Epoch) and seen[-1].number == member:
            raise KeyboardInterrupt

    return listener


def test_each_member_learns_what_one_network_would_with_its_seed(train_toy, tmp_path):
    events = []
    train_toy(FEW, tmp_path / "both", epochs=2, members=2, seed=5, own_mistakes=True, listener=events.append)
    for number, seed in [(1, 5), (2, 6)]:
        train_toy(FEW, tmp_path / str(seed), epochs=2, seed=seed, own_mistakes=True)
        assert weights(tmp_path / "both" / f"member-{number}") == weights(tmp_path / str(seed))
    kinds = [type(event) for event in events if not isinstance(event, str | Batches)]
    assert kinds == [Member, Epoch, Epoch, Member, Epoch, Epoch, Together]
    assert events[-1].dev["LAS"] == evaluate(FEW, Parser.load(tmp_path / "both").parse(FEW)).las


def test_an_encoder_that_comes_round_again_gets_the_next_seed():
    members = Options("accurate", encoder=["a", "b", "a"], seed=3, members=5).of_members()
    assert [(each.encoder, each.seed) for each in members] == [
        ("a", 3),
        ("b", 3),
        ("a", 4),
        ("a", 5),
        ("b", 4),
    ]
    assert [each.encoder for each in Options("accurate", encoder="ab").of_members()] == ["ab"]
    assert [each.encoder for each in Options("accurate", members=1).of_members()] == [
        "FacebookAI/roberta-base"
    ]
    with pytest.raises(InputError, match="2 encoders need as many members"):
        Options("accurate", encoder=["a", "b"], members=1)


@pytest.mark.parametrize("options", [{}, {"preset": "paper", "variant": "hybrid"}])
def test_the_scores_are_the_mean_of_the_members(toy_model, options):
    model = load_model(toy_model(members=2, epochs=2, **options))
    together, *apart = (Parser(each, "float32") for each in [model, *model.members])
    for sentence in HELD_OUT:
        trace = together.trace(sentence)
        assert together.branch(sentence).trace(trace.actions).scores[:] == trace.scores[:]
        for ours, *theirs in zip(trace.scores, *(p.trace(sentence, trace.actions).scores for p in apart)):
            mean = np.sqrt([theirs[0][action] * theirs[1][action] for action in ours])
            assert list(ours.values()) == pytest.approx(mean / mean.sum(), abs=1e-4)


def test_every_member_has_a_say_in_the_tags(toy_model):
    for loud in range(2):
        model = load_model(toy_model(members=2, epochs=2))
        model.networks[loud].encoder.taggers["upos"].bias.data[
            model.vocabulary.predicted["upos"].index("ADV")
        ] = 99
        assert set(Parser(model).tag("Ann made the cake")[0].upos) == {"ADV"}


@pytest.mark.parametrize("member", [1, 2])
def test_a_stopped_run_resumes_to_the_same_members(train_toy, tmp_path, member):
    whole, stopped = tmp_path / "whole", tmp_path / "stopped"
    train_toy(FEW, whole, epochs=2, members=2)
    with pytest.raises(KeyboardInterrupt):
        train_toy(FEW, stopped, epochs=2, members=2, listener=stop_at(member))
    with pytest.raises(InputError, match="this run is not finished"):
        Parser.load(stopped)
    assert Parser.load(stopped / "member-1").parse(FEW)
    with pytest.raises(InputError, match="a stopped run is in this folder"):
        train_toy(FEW, stopped, epochs=2, members=2)
    other_trees = [FEW[0], replace(FEW[1], labels=FEW[1].labels[::-1]), *FEW[2:]]
    for other in [{"members": 1}, {"epochs": 3}, {"seed": 2}, {"sentences": other_trees}]:
        with pytest.raises(InputError, match=r"other data or settings|and the run needs"):
            train_toy(**{"sentences": FEW, "epochs": 2, "members": 2} | other, out=stopped, resume=True)
    train_toy(FEW, stopped, epochs=2, members=2, resume=True)
    for name in ["member-1", "member-2"]:
        assert weights(stopped / name) == weights(whole / name)
    with pytest.raises(InputError, match="already holds a model"):
        train_toy(FEW, stopped, epochs=2, members=2, resume=True)


def test_members_that_were_trained_apart_are_joined_without_more_training(train_toy, tmp_path):
    events = []
    for number in [1, 2]:
        train_toy(FEW, tmp_path / f"member-{number}", epochs=1, seed=number)
    train_toy(FEW, tmp_path, epochs=1, members=2, resume=True, listener=events.append)
    assert [type(event) for event in events] == [str, Together]


def test_a_member_that_does_not_belong_is_refused_before_any_training(train_toy, tmp_path):
    train_toy(FEW, tmp_path / "member-2", epochs=1)
    with pytest.raises(InputError, match="member-2: this member has seed 1, and the run needs 2"):
        train_toy(FEW, tmp_path, epochs=1, members=2, resume=True)
    assert not (tmp_path / "member-1").exists()


@pytest.mark.parametrize("members_keep_an_epoch", [False, True])
def test_an_ensemble_that_fine_tuning_harms_is_saved_as_it_started(
    toy_model, tmp_path, members_keep_an_epoch
):
    start = toy_model(members=2, epochs=2)
    with patch.object(Loop, "_is_best", return_value=members_keep_an_epoch):
        parser = train(renamed(FEW), HELD_OUT, tmp_path, start_from=start, epochs=1)
    assert parser.parse(HELD_OUT) == Parser.load(start).parse(HELD_OUT)
    assert "what" not in parser.labels


def test_a_member_from_another_run_is_named(toy_model, train_toy, tmp_path):
    folder = shutil.copytree(toy_model(members=2, epochs=2), tmp_path / "model")
    shutil.rmtree(folder / "member-2")
    with pytest.raises(InputError, match="member-2: not a model folder"):
        Parser.load(folder)
    train_toy(FEW[:2], folder / "member-2", epochs=1)
    with pytest.raises(InputError, match="member-2: this member was trained on other data"):
        Parser.load(folder)


def test_a_member_that_learns_nothing_still_fits_the_others(train_toy, toy_model, tmp_path):
    start = toy_model(members=2, epochs=2)
    with patch.object(Loop, "_is_best", side_effect=[True, False]):
        parser = train_toy(renamed(FEW), tmp_path, start_from=start, epochs=1)
    assert [member.about["best_epoch"] for member in load_model(tmp_path).members] == [1, 0]
    assert "what" in parser.labels


def test_fine_tuning_teaches_every_member_a_new_label(train_toy, toy_model, tmp_path):
    start = toy_model(members=2, epochs=2)
    train_toy(renamed(toy_corpus(40)), tmp_path, start_from=start, epochs=1)
    scores = [
        evaluate(renamed(HELD_OUT), Parser(m).parse(HELD_OUT)).las for m in load_model(tmp_path).members
    ]
    assert scores == [100, 100]
    with pytest.raises(InputError, match="leave out --members"):
        train_toy(start_from=start, members=3)


@pytest.mark.parametrize("members", [0, 9])
def test_an_impossible_number_of_members_is_refused(train_toy, members):
    with pytest.raises(InputError, match="from 1 to 8 members"):
        train_toy(FEW, members=members)
