import json
import random
import shutil
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st
from safetensors.torch import load_file

from synsem import Action, InputError, Parser, Predicate, Sentence, formats
from synsem.model.folder import load_model
from synsem.training.examples import Examples
from synsem.transitions import IllegalAction, Transition
from tests.strategies import sentences
from tests.toys import toy_corpus

TOYS = toy_corpus(12, seed=2)
STORED = Path(__file__).with_name("stored")
PROSE = "The committee, which met on Friday, expects to approve the plan soon. Nobody objected. We left."


@pytest.fixture(scope="module")
def english():
    return Parser.load()


@pytest.fixture(scope="module", params=["paper", "default"])
def toy(request, toy_model):
    return toy_model(preset=request.param)


def test_the_bundled_model_parses_plain_text(english):
    (parse,) = english.parse("She sold the old bicycles yesterday.")
    assert parse.lemmas == ("she", "sell", "the", "old", "bicycle", "yesterday", ".")
    assert parse.upos[:2] == ("PRON", "VERB")
    assert parse.heads == (2, 0, 5, 5, 2, 2, 2)
    assert parse.predicates == (Predicate(2, "sell.01", ((1, "ARG0"), (5, "ARG1"), (6, "ARGM-TMP"))),)


@pytest.mark.parametrize(("precision", "tolerance"), [("float32", 1e-4), ("int8", 0)])
def test_scores_do_not_depend_on_the_batch(precision, tolerance):
    parser, batch = Parser.load(precision=precision), formats.read_string(PROSE) + TOYS
    for sentence, together, parse in zip(batch, parser.traces(batch), parser.parse(batch)):
        alone = parser.trace(sentence)
        assert alone.result == together.result == parse
        for ours, theirs in zip(alone.scores, together.scores, strict=True):
            assert ours == pytest.approx(theirs, abs=tolerance)


def test_training_and_decoding_give_the_same_scores(toy):
    parser, model = Parser.load(toy, "float32"), load_model(toy)
    rng = random.Random(0)
    traces = [parser.trace(s, choose=lambda state, scores: rng.choice(list(scores))) for s in TOYS]
    examples = Examples([t.result for t in traces], [t.actions for t in traces], model.vocabulary)
    with torch.no_grad():
        found = examples.decisions(
            model.networks[0].eval(), np.arange(len(TOYS)), None, np.random.default_rng()
        )

    def kind(action):
        semantic = "senses" if action.transition == Transition.M_PRED else "semantic"
        return semantic if action.transition.is_semantic else "syntactic"

    for name in ("syntactic", "semantic", "senses"):
        scores, right = found[name]
        steps = [step for t in traces for step in t.steps if kind(step.action) == name]
        decoded = [step.scores[step.action] for step in steps if len(step.scores) > 1]
        assert scores.softmax(1)[range(len(right)), right].tolist() == pytest.approx(decoded, abs=1e-4)


@settings(max_examples=25)
@given(sentences(), st.randoms())
def test_any_sentence_gets_one_tree_whatever_its_own_arcs_say(english, sentence, rng):
    words = range(1, len(sentence) + 1)
    predicates = sentence.predicates and tuple(
        Predicate(p.word, "odd.99", ((rng.choice(words), "ARG4"),)) for p in sentence.predicates
    )
    heads = tuple(rng.choice(words) for _ in words)
    scrambled = replace(sentence, heads=heads, labels=("dep",) * len(sentence), predicates=predicates)
    parse, other = english.parse([sentence, scrambled])
    assert parse == other
    assert not parse.tree_problems()
    assert parse.heads.count(0) == 1


def test_given_says_how_much_of_the_input_is_used(english):
    sentence = replace(
        Sentence.from_words(["Dogs", "bark"]),
        upos=("X", "_"),
        predicates=(Predicate(1, "_"),),
        lemmas=("pup", "_"),
    )
    everything, tags, words = (english.parse(sentence, given)[0] for given in (None, "tags", "words"))
    assert (everything.upos[0], everything.lemmas, everything.senses) == ("X", ("pup", "bark"), {1: "pup.01"})
    assert tags.upos[0] == "X"
    assert tags.senses != everything.senses
    assert words == english.parse([["Dogs", "bark"]])[0]


def test_predicted_columns_are_read_instead_of_the_gold_ones(toy):
    def scores(lemma, predicted_lemma):
        rows = [
            "1\tAnn\tAnn\tAnn\tN\tN\t_\t_\t2\t_\tnsubj\t_\t_\t_\t_",
            f"2\tmade\t{lemma}\t{predicted_lemma}\tV\tV\t_\t_\t0\t_\troot\t_\tY\tx.01\t_",
        ]
        return Parser.load(toy).parse(formats.read_string("\n".join(rows)))[0].senses

    assert scores("make", "want") == {2: "want.01"}


def test_a_correction_keeps_the_prefix_and_takes_labels_the_model_has_never_seen(english):
    trace = english.trace("She sold it.")
    step = next(n for n, action in enumerate(trace.actions) if action.transition == Transition.S_LEFT)
    fixed = trace.correct(step, "S-LEFT(made:up)")
    assert fixed.actions[:step] == trace.actions[:step]
    assert fixed.scores[step] == trace.scores[step]
    assert Action.parse("S-LEFT(made:up)") not in fixed.scores[step]
    assert (fixed.result.labels[0], trace.result.labels[0]) == ("made:up", "nsubj")
    with pytest.raises(IllegalAction, match="syntax's turn"):
        trace.correct(0, "M-SWAP")
    with pytest.raises(IllegalAction, match="finished"):
        english.trace("She sold it.", prefix=[*trace.actions, Action(Transition.S_SHIFT)])


def test_scores_cover_only_legal_actions_and_root_keeps_its_label(english):
    for state, action, scores in english.trace(formats.read_string(PROSE)[0]).steps:
        assert sum(scores.values()) == pytest.approx(1)
        assert action == next(iter(scores))
        assert not any(state.why_not(other) for other in scores)
        assert all((other.label == "root") == (state.front == 0) for other in scores if other.label)


def test_a_parse_with_every_possible_role_outgrows_its_first_arrays(english):
    def greedy_for_roles(state, scores):
        wanted = [Transition.M_LEFT, Transition.M_RIGHT, Transition.M_SELF, Transition.M_SWAP]
        return next(
            (a for a in scores if a.transition in wanted and len(state.actions) < 400), next(iter(scores))
        )

    sentence = replace(
        Sentence.from_words(["run"] * 9), predicates=tuple(Predicate(n, "_") for n in range(1, 10))
    )
    trace = english.trace(sentence, choose=greedy_for_roles)
    assert len(trace.result.roles) > 2 * len(sentence)
    assert english.trace(sentence, prefix=trace.actions).scores[-3] == trace.scores[-3]


def test_blanking_a_stack_moves_the_scores(english):
    trace = english.trace("She sold it.")
    for stack in "SMBA":
        assert english.trace("She sold it.", trace.actions, blank=stack).scores[2] != trace.scores[2]


def test_two_thousand_words_parse(english):
    (parse,) = english.parse([["and", "then", "we", "ran"] * 500])
    assert len(parse.dependencies) == 2000


def test_another_scheme_or_language_is_named(english):
    assert english.mismatch(english.parse(PROSE)) is None
    foreign = replace(Sentence.from_words(["zorgle", "blixt"] * 30), xpos=("v", "n") * 30)
    assert "another language" in english.mismatch([foreign])
    assert "XPOS tags (v, n)" in english.mismatch([foreign])


@pytest.mark.parametrize("name", ["model.json", "vocabulary.json", "weights.safetensors"])
def test_a_damaged_model_names_its_file(toy_model, tmp_path, name):
    folder = shutil.copytree(toy_model(preset="paper"), tmp_path / "model")
    (folder / name).write_bytes((folder / name).read_bytes()[:100])
    with pytest.raises(InputError, match=f"{name}: the model is damaged"):
        Parser.load(folder)


def test_a_newer_or_missing_model_is_refused(tmp_path):
    with pytest.raises(InputError, match="not a model folder"):
        Parser.load(tmp_path)
    (tmp_path / "model.json").write_text(json.dumps({"format_version": 99}))
    with pytest.raises(InputError, match="newer than this synsem"):
        Parser.load(tmp_path)


@pytest.mark.parametrize("members", [0, 10**9, "2"])
def test_an_impossible_number_of_members_is_refused_before_any_is_built(tmp_path, members):
    path = shutil.copytree(STORED / "format-3-accurate", tmp_path / "model") / "model.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | {"members": members}))
    with pytest.raises(InputError, match=r"model\.json: the model is damaged"):
        Parser.load(path.parent)


def test_a_mistyped_argument_is_named(english):
    with pytest.raises(InputError, match="float32 or int8"):
        Parser.load(precision="bfloat16")
    with pytest.raises(InputError, match="S, M, B or A"):
        english.trace("Go.", blank="s")
    with pytest.raises(InputError, match="each of the 2 sentences"):
        english.traces([["a"], ["b"]], prefixes=[()])


@pytest.mark.parametrize(
    "name", ["1-paper", "1-default", "1-accurate", "2-accurate", "3-accurate", "4-accurate"]
)
def test_a_stored_model_parses_as_it_did(name):
    parses = Parser.load(STORED / f"format-{name}").parse(TOYS)
    assert [(s.dependencies, s.roles) for s in parses] == [(s.dependencies, s.roles) for s in TOYS]


def test_each_member_of_format_3_gets_its_own_weights():
    stored = load_file(STORED / "format-3-accurate" / "weights.safetensors")
    for number, member in enumerate(load_model(STORED / "format-3-accurate").members):
        assert torch.equal(member.networks[0].sense_bias.half(), stored[f"{number}.sense_bias"])
    assert not torch.equal(stored["0.sense_bias"], stored["1.sense_bias"])


def test_a_transformer_of_format_1_gives_the_scores_that_it_gave():
    _, runner_up, *_ = Parser.load(STORED / "format-1-accurate", "float32").trace(TOYS[0]).scores[2].values()
    assert runner_up == pytest.approx(6.7184e-8, rel=1e-3)


@pytest.mark.parametrize("damage", [{"root_labels": []}, {"senses_of_lemma": {"make": [999]}}])
def test_a_vocabulary_that_would_mislead_compiled_code_is_refused(toy_model, tmp_path, damage):
    path = shutil.copytree(toy_model(preset="paper"), tmp_path / "model") / "vocabulary.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | damage))
    with pytest.raises(InputError, match="the model is damaged"):
        Parser.load(path.parent)
