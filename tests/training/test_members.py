"""Models of several networks, whose scores are averaged."""

from dataclasses import replace

import numpy as np
import pytest
import torch

from synsem import InputError, Parser, evaluate
from synsem.model.folder import load_model
from synsem.training.progress import Batches, Epoch
from tests.toys import toy_corpus

FEW, HELD_OUT = toy_corpus(12), toy_corpus(20, seed=1)


def weights(folder):
    return (folder / "weights.safetensors").read_bytes()


def test_each_member_learns_what_one_network_would_with_its_seed(train_toy, tmp_path):
    events = []
    train_toy(FEW, tmp_path / "both", epochs=2, members=2, seed=5, own_mistakes=True, listener=events.append)
    assert load_model(tmp_path / "both").about["best_epoch"] == 2
    for seed, member in enumerate(load_model(tmp_path / "both").members, 5):
        train_toy(FEW, tmp_path / str(seed), epochs=2, seed=seed, own_mistakes=True)
        alone = load_model(tmp_path / str(seed)).networks.state_dict()
        torch.testing.assert_close(member.networks.state_dict(), alone, rtol=0, atol=0)
    first_epoch = [event for event in events if isinstance(event, Batches) and event.epoch == 1]
    assert [event.done for event in first_epoch] == list(range(1, first_epoch[0].total + 1))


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


def test_a_stopped_run_resumes_to_the_same_members(train_toy, tmp_path):
    def stop(event):
        if isinstance(event, Epoch):
            raise KeyboardInterrupt

    train_toy(FEW, tmp_path / "whole", epochs=2, members=2)
    with pytest.raises(KeyboardInterrupt):
        train_toy(FEW, tmp_path / "stopped", epochs=2, members=2, listener=stop)
    with pytest.raises(InputError, match="other data or settings"):
        train_toy(FEW, tmp_path / "stopped", epochs=2, resume=True)
    train_toy(FEW, tmp_path / "stopped", epochs=2, members=2, resume=True)
    assert weights(tmp_path / "stopped") == weights(tmp_path / "whole")


def test_fine_tuning_teaches_every_member_a_new_label(train_toy, toy_model, tmp_path):
    def renamed(sentences):
        return [replace(s, labels=tuple(each.replace("obj", "what") for each in s.labels)) for s in sentences]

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
