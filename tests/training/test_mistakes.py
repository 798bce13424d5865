"""Training on the model's own mistakes."""

from dataclasses import replace

import numpy as np
import pytest

from synsem import evaluate
from synsem.model.folder import load_model
from synsem.model.teacher_forcing import PHASES
from synsem.training.derivations import derive_all
from synsem.training.examples import Examples
from synsem.training.loss import DETOURS, total_loss
from synsem.training.mistakes import Mistakes
from synsem.transitions import Oracle, Trace
from tests.toys import toy_corpus
from tests.training.test_training import HELD_OUT, weights


def decisions_and_detours(folder, sentences):
    model, drawn = load_model(folder), []
    derivations, _ = derive_all(sentences, model.system)

    class Watched(Mistakes):
        def detours(self, *batch):
            drawn.extend(super().detours(*batch))
            return drawn

    decisions = Examples(sentences, derivations, model.vocabulary).decisions(
        model.networks[-1].eval(),
        np.arange(len(sentences))[::-1],
        None,
        np.random.default_rng(0),
        Watched(sentences, derivations, model.vocabulary, model.system),
    )
    return decisions, drawn


@pytest.fixture(scope="module")
def beginner(train_toy, tmp_path_factory):
    """A model that still makes many mistakes."""
    out = tmp_path_factory.mktemp("beginner")
    train_toy(toy_corpus(8), out, epochs=1)
    return out


def test_a_detour_has_one_wrong_transition_and_then_loses_nothing_more(beginner):
    system = load_model(beginner).system
    decisions, detours = decisions_and_detours(beginner, HELD_OUT)
    assert {detour.actions[detour.mistake].transition.is_semantic for detour in detours} == {False, True}
    for _, gold, actions, mistake in detours:
        oracle, trace = Oracle(gold, system), Trace(gold, system, actions)
        right = oracle.derive().actions
        assert actions[:mistake] == right[:mistake]
        assert actions[mistake].transition != right[mistake].transition
        later = list(zip(trace.states, actions))[mistake + 1 :]
        assert not any(oracle.costs.of(state, action).count for state, action in later)
        assert trace.states[-1].is_final
    assert all(len(decisions[kind].right) for kind in DETOURS.values())
    assert total_loss(decisions, smoothing=0.1).isfinite()


def test_a_better_model_takes_fewer_detours(beginner, toy_model):
    few, many = (len(decisions_and_detours(m, HELD_OUT)[1]) for m in (toy_model(preset="default"), beginner))
    assert few < many / 2


def test_sentences_without_roles_teach_no_semantic_detours(beginner):
    decisions, detours = decisions_and_detours(beginner, [replace(s, predicates=None) for s in HELD_OUT])
    syntactic, semantic = (len(decisions[DETOURS[phase]].right) for phase in PHASES)
    assert detours
    assert syntactic > 0 == semantic


@pytest.mark.parametrize(
    "options", [{"transitions": "complete"}, *({"variant": v} for v in ("syntax", "semantics", "hybrid"))]
)
def test_every_kind_of_model_can_learn_from_its_mistakes(train_toy, tmp_path, options):
    parser = train_toy(out=tmp_path, preset="paper", own_mistakes=True, **options)
    scores = evaluate(HELD_OUT, parser.parse(HELD_OUT))
    assert (scores.las > 95, scores.semantic_f1 > 95) == (parser.system.has_syntax, parser.system.has_roles)
    assert parser.about["own_mistakes"]


def test_the_option_changes_what_is_learned(train_toy, beginner, tmp_path):
    train_toy(toy_corpus(8), tmp_path, epochs=1, own_mistakes=True)
    assert weights(tmp_path) != weights(beginner)
