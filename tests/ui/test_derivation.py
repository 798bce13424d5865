from dataclasses import replace

import pytest

from synsem import formats
from synsem.folders import APP_FOLDER
from synsem.parser import Parser
from synsem.transitions import Action
from synsem.ui.corpora import Corpus
from synsem.ui.debugger.derivation import Request, derivation
from synsem.ui.debugger.notes import notes_on

EXAMPLES = Corpus("examples", tuple(formats.read(APP_FOLDER / "sample_data/examples.conllu")))
FIGURE_1 = Corpus("paper", tuple(formats.read(APP_FOLDER / "sample_data/figure1.conll09")))


@pytest.fixture(scope="module")
def parser():
    return Parser.load()


def said(shown):
    return " ".join(note.text for note in notes_on(shown, is_loading=False))


def test_correcting_the_oracle_changes_only_what_was_corrected():
    gold = EXAMPLES.numbered[4]
    gold = replace(gold, deps=tuple(f"{head}:{label}" for head, _, label in gold.dependencies))
    request = Request(Corpus("enhanced", (gold,)), 1, "oracle", None)
    plain = derivation(request)
    assert plain.parse == gold != plain.trace.result and "Not derived: ARG" in said(plain)

    actions = list(map(str, plain.trace.actions))
    fixes = [("S-LEFT(nsubj)", "S-LEFT(obj)"), ("M-LEFT(ARG0)", "M-LEFT(ARG3)")]
    corrections = tuple((actions.index(old), Action.parse(new)) for old, new in fixes)
    parse = derivation(replace(request, corrections=corrections)).parse
    assert parse.labels == ("obj", *gold.labels[1:]) and parse.deps == ("2:obj", *gold.deps[1:])
    assert set(parse.roles) ^ set(gold.roles) == {(2, 1, "ARG0"), (2, 1, "ARG3")}


def test_the_model_scores_the_oracles_path(parser):
    shown = derivation(Request(EXAMPLES, 2, "oracle", parser))
    assert shown.trace.result.roles == EXAMPLES.numbered[2].roles
    for step, choices in shown.frames_around(0)["choices"].items():
        assert sum(group["probability"] or 0 for group in choices["groups"]) == pytest.approx(1, abs=1e-3)
        assert choices["oracle"] == str(shown.trace.actions[step])


def test_labels_from_another_scheme_get_no_scores_and_no_verdict(parser):
    oracle = derivation(Request(FIGURE_1, 1, "oracle", parser))
    assert oracle.trace.scores is None and "are not the model's" in said(oracle)
    model = derivation(Request(FIGURE_1, 1, "model", parser))
    assert model.trace.scores and not model.wrong_arcs and not any(model.oracle_actions)


@pytest.mark.parametrize("given", [None, "words"])
@pytest.mark.parametrize("phase", ["syntactic", "semantic"])
def test_only_the_layers_that_the_sentence_has_are_judged(parser, phase, given):
    gold = EXAMPLES.numbered[2]
    gold = formats.without_roles(gold) if phase == "syntactic" else replace(gold, heads=(None,) * len(gold))
    shown = derivation(Request(Corpus("one layer", (gold,)), 1, "model", parser, given=given))
    for step, choices in shown.frames_around(0)["choices"].items():
        is_judged = shown.trace.states[step].phase == phase
        assert bool(choices["oracle"]) == ("costs" in choices["groups"][0]) == is_judged
