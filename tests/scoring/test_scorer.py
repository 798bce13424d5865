import json
from dataclasses import replace

import pytest
from hypothesis import given

from synsem import formats
from synsem.errors import InputError
from synsem.scoring import Counts, Scores, evaluate, same_sense, sentence_counts
from synsem.sentence import Predicate
from tests import strategies
from tests.formats.samples import ROLES

GOLD = formats.read_string(ROLES, name="gold")


@pytest.mark.parametrize("name", ["system1.conll09", "system2.conll09", "system3.conll09"])
def test_every_count_equals_the_official_scorer(shared, name):
    folder = shared / "data" / "scorer"
    expected = json.loads((folder / "expected.json").read_text())
    gold, system = formats.read(folder / "gold.conll09"), formats.read(folder / name)
    scores = evaluate(gold, system)
    assert scores.as_dict() == expected[name]["default"]
    assert evaluate(gold, system, punctuation=False).as_dict() == expected[name]["no_punct"]
    assert evaluate(system, gold).as_dict() == expected[name]["swapped"]
    headlines = [round(score, 2) for score in (scores.las, scores.semantic_f1, scores.macro_f1)]
    keys = ["labeled_attachment_score", "labeled_f1", "labeled_macro_f1"]
    assert headlines == [expected[name]["default"][key]["percent"] for key in keys]
    if name == "system3.conll09":
        other = formats.read(folder / "system2.conll09")
        assert evaluate(other, system).as_dict() == expected["system2_as_gold_vs_system3"]


@pytest.mark.parametrize(
    ("gold", "system", "same"),
    [("a.01", "b.1", True), ("a.01", "01", True), ("a.01", "a.10", False), ("a.b.01", "c.b.01", False)],
)
def test_senses_are_compared_without_their_lemma(gold, system, same):
    assert same_sense(gold, system) == same


def test_a_wrong_sense_does_not_cost_its_arguments():
    gave, swimming = GOLD[0].predicates
    scores = evaluate(GOLD[:1], [replace(GOLD[0], predicates=(gave._replace(sense="give.01"), swimming))])
    assert (scores.semantic_f1, scores.predicate_f1, scores.counts.propositions) == (80, 100, 1)


def test_unannotated_gold_counts_for_syntax_only():
    system = [replace(s, predicates=s.predicates or (Predicate(1, "x.01"),)) for s in GOLD]
    counts = list(sentence_counts(GOLD, system))
    assert [c.system_predicates for c in counts] == [2, 1, 0]
    assert [c.tokens for c in counts] == [4, 1, 2]
    assert Scores(Counts.total(counts)) == evaluate(GOLD, system)


def test_tagging_scores():
    system = replace(GOLD[0], upos=("X", *GOLD[0].upos[1:]), lemmas=GOLD[0].forms, predicates=None)
    scores = evaluate(GOLD[:1], [system])
    assert (scores.upos, scores.xpos, scores.lemmas, scores.predicate_f1) == (75, 100, 50, 0)


@pytest.mark.parametrize(
    ("system", "message"),
    [
        (ROLES.replace("\tgave", "\tgives"), r"system:4: word 2 is 'gives', but 'gave' in .*\(gold:4\)"),
        (ROLES.partition("# propbank")[0], "gold:12: the system output ends"),
        (ROLES * 2, "system:18: the gold data ends"),
    ],
    ids=["word", "shorter", "longer"],
)
def test_different_words_are_an_error(system, message):
    with pytest.raises(InputError, match=message):
        evaluate(GOLD, formats.read_string(system, name="system"))


@given(strategies.drafts())
def test_a_sentence_matches_itself(sentence):
    assert evaluate([sentence], [sentence]).counts.exact_overall == 1
