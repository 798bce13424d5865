from dataclasses import replace

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import synsem
from synsem import Action, InputError, Parser, Predicate, Sentence
from synsem.analysis.errors import (
    analyse,
    analyse_output,
    breakdown,
    calibration,
    confusions,
    differences,
    error_origins,
    expected_calibration_error,
    find_steps,
    paired_bootstrap,
)
from synsem.analysis.errors import analysis as analysis_module
from synsem.analysis.errors.breakdowns import errors_in_group
from synsem.analysis.errors.matching import RIGHT, match
from synsem.analysis.errors.referee import Referee, errors_of
from synsem.formats.spreadsheet import csv_text
from synsem.transitions import Costs, Transition, gold_goals
from tests.analysis.planted import BASE, GOLD, OTHER_ROLES, REATTACHED, RELABELLED, VERB
from tests.strategies import sentences
from tests.toys import toy_corpus


@pytest.fixture(scope="module")
def parser(toy_model):
    return Parser.load(toy_model(preset="default"))


@pytest.fixture(scope="module")
def planted(parser):
    return analyse(GOLD, parser)


def cells(table, *columns):
    return [tuple(row) for row in table[list(columns)].itertuples(index=False)]


def test_each_planted_error_is_traced_to_its_step(planted):
    steps = planted.mistakes.rename(columns={"label": "taken"})
    traced = planted.errors.merge(steps, on=["sentence", "step"])
    assert cells(traced, "sentence", "word", "verdict", "action", "taken", "right_action", "right_label") == [
        (2, 4, "wrong label", "S-RIGHT", "obj", "S-RIGHT", "iobj"),
        (3, 5, "wrong head", "S-REDUCE", "", "S-RIGHT", "advmod"),
        (4, 2, "wrong label", "M-PRED", VERB.sense, "M-PRED", "other.07"),
        (4, 3, "missing", "M-SHIFT", "", "M-RIGHT", "ARG1"),
        (4, 4, "wrong label", "M-RIGHT", "ARG1", "M-RIGHT", "ARG0"),
        (4, 5, "extra", "M-RIGHT", "ARGM-TMP", *cells(traced, "right_action", "right_label")[-1]),
    ]
    assert len(traced) == len(planted.errors)


def test_the_right_action_has_its_rank_unless_the_model_lacks_it(planted, parser):
    unknown, known = planted.mistakes.iloc[0], planted.mistakes.iloc[1]
    assert pd.isna(unknown.right_rank)
    scores = parser.trace(REATTACHED).scores[known.step]
    assert list(scores)[known.right_rank - 1] == Action.parse("S-RIGHT(advmod)")
    assert known.probability == pytest.approx(max(scores.values()))


@given(sentences(), st.sampled_from([None, "words"]))
def test_mistakes_are_the_steps_with_a_cost(parser, gold, reads):
    analysis, trace = analyse([gold], parser, reads), parser.trace(gold, given=reads)
    costs = Costs(gold_goals(gold, parser.system), closed=True)
    unjudged = {Transition.M_PRED}
    if not (analysis.errors.layer == "dependency").any():
        unjudged |= {transition for transition in Transition if not transition.is_semantic}
    if "role" not in analysis.layers:
        unjudged |= {transition for transition in Transition if transition.is_semantic}
    for step, found in zip(trace.steps, analysis.steps.itertuples(), strict=True):
        assert (found.s, found.b) == (step.state.s[0].word if step.state.s else -1, step.state.front)
        if step.action.transition not in unjudged:
            assert found.cost == costs.of(step.state, step.action).count
    assert set(analysis.errors.step.dropna()) <= set(analysis.mistakes.step)


@given(sentences())
def test_origins_agree_with_forcing_one_mistake_at_a_time(parser, gold):
    analysis = analyse([gold], parser)
    referee, trace, first = Referee(gold, analysis.layers), parser.trace(gold), set()
    for at in range(10_000):
        if at == len(trace.actions):
            break
        state, action, scores = trace.steps[at]
        if referee.judges(state) and (cost := referee.cost(state, action)).count:
            first.update(errors_of(cost))
            trace = trace.correct(at, referee.right_action(state, scores))
    errors = (arc for arc in match(gold, analysis.predicted[1], analysis.layers) if arc.verdict != RIGHT)
    for error, row in zip(errors, error_origins(analysis).itertuples(), strict=True):
        if not pd.isna(row.step) and row.step != analysis.mistakes.step.min():
            assert row.origin == ("first" if error.key in first else "follows")


def test_the_bundled_model_has_first_and_following_errors(shared):
    gold = synsem.read(shared / "data/en_ewt/en_ewt-up-dev.conllu")[:60]
    parser = Parser.load()
    analysis = analyse(gold, parser, "words")
    assert analysis.scores == synsem.evaluate(gold, parser.parse(gold, "words"))
    origins = error_origins(analysis).origin.value_counts()
    assert min(origins["first"], origins["follows"], origins["predicate"]) > origins["no step"]


def test_a_predicate_that_the_tagger_missed_blames_no_step(parser):
    gold = replace(BASE, predicates=(VERB, Predicate(4, "thing.01", ((3, "ARG1"),))))
    errors = error_origins(analyse([gold], parser, "words"))
    assert cells(errors, "layer", "origin") == [("sense", "predicate"), ("role", "predicate")]
    assert errors.step.isna().all()


@pytest.mark.parametrize("name", ["system1", "system2", "system3"])
def test_the_tables_add_up_to_the_official_counts(shared, name):
    gold, system = (synsem.read(shared / f"data/scorer/{it}.conll09") for it in ("gold", name))
    analysis, counts = analyse_output(gold, system), synsem.evaluate(gold, system).counts
    assert analysis.scores.counts == counts
    official = {
        "dependency": [counts.tokens, counts.tokens, counts.labeled_heads],
        "role": [counts.gold_arguments, counts.system_arguments, counts.labeled_arguments],
        "sense": [counts.gold_predicates, counts.system_predicates, counts.senses],
    }
    for layer, totals in official.items():
        assert confusions(analysis, layer)["count"].sum() == (analysis.errors.layer == layer).sum()
        for by in ("label", "arc length", "sentence length"):
            rows = breakdown(analysis, layer, by)
            assert rows[["gold", "predicted", "right"]].sum().tolist() == totals
            group, missed, wrong = cells(rows, by, "missed", "wrong")[0]
            assert len(errors_in_group(analysis, layer, by, group, "gold")) == missed
            assert len(errors_in_group(analysis, layer, by, group, "predicted")) == wrong


def test_breakdowns_and_confusions(planted, parser):
    lengths = breakdown(planted, "dependency", "arc length")
    assert cells(lengths, "arc length", "gold", "missed", "wrong") == [
        ("root", 4, 0, 0),
        ("1", 9, 1, 0),
        ("2", 4, 1, 1),
        ("3", 3, 0, 1),
    ]
    assert set(cells(confusions(planted, "role"), "gold", "predicted")) == {
        ("ARG1", "(none)"),
        ("ARG0", "ARG1"),
        ("(none)", "ARGM-TMP"),
    }
    assert cells(confusions(planted, "sense"), "gold", "predicted", "count") == [("07", "01", 1)]
    assert ("S-RIGHT", "S-REDUCE") in cells(confusions(planted, "action"), "gold", "predicted")
    new_verb = replace(BASE, lemmas=("Ann", "zorble", "the", "cake", "today"))
    seen = breakdown(analyse([BASE, BASE, new_verb], parser), "role", "predicate")
    assert cells(seen, "predicate", "gold") == [("seen", 6), ("unseen", 3)]


def test_calibration_error_is_the_weighted_gap():
    steps = pd.DataFrame({"probability": [0.55, 0.55, 1.0, 0.9, 0.3], "cost": [0, 2, 0, 0, float("nan")]})
    assert cells(calibration(steps), "low", "steps", "accuracy") == [(0.5, 2, 0.5), (0.9, 2, 1.0)]
    assert expected_calibration_error(steps) == pytest.approx(0.05)


def test_breakpoints(planted):
    def found(**conditions):
        return cells(find_steps(planted.steps, **conditions), "sentence", "action")

    assert found(label="ARGM-tmp") == [(number, "M-RIGHT") for number in (1, 2, 3, 4)]
    assert found(action="S-RIGHT", wrong=True) == [(2, "S-RIGHT")]
    assert found(word="TODAY", on="b", action="S-REDUCE", wrong=False) == [(n, "S-REDUCE") for n in (1, 2, 4)]
    assert found(tag="DET", on="s", action="S-LEFT") == [(number, "S-LEFT") for number in (1, 2, 3, 4)]
    assert not found(word="today", tag="NOUN")
    assert len(found(probability=(0, 0.99))) + len(found(probability=(0.99, 1))) == len(planted.steps)


def test_comparing_two_systems():
    gold = [BASE] * 40
    a = analyse_output(gold, [RELABELLED] * 20 + [OTHER_ROLES] + [BASE] * 19)
    b = analyse_output(gold, [RELABELLED, *[BASE] * 38, REATTACHED])
    las, uas, *_ = paired_bootstrap(a, b).itertuples()
    assert (las.a, las.b, las.difference) == (90, 99, 9)
    assert 0 < las.low < 9 < las.high
    assert uas.low < 0 == uas.high
    assert paired_bootstrap(a, a)[["low", "high"]].eq(0).all(axis=None)  # the same sentences for both
    only = differences(a, b).query("layer == 'dependency'")
    assert cells(only, "sentence", "wrong_in") == [*((n, "a") for n in range(2, 21)), (40, "b")]
    with pytest.raises(InputError, match="same gold"):
        differences(a, analyse_output([BASE], [BASE]))


def test_an_output_file_has_no_steps_and_must_line_up():
    with pytest.raises(InputError, match="not the steps"):
        confusions(analyse_output([BASE], [RELABELLED]), "action")
    with pytest.raises(InputError, match="system output ends before this sentence, number 2"):
        analyse_output([BASE, BASE], [BASE])
    with pytest.raises(InputError, match="word 5 is 'now'"):
        analyse_output([BASE], [replace(BASE, forms=(*BASE.forms[:4], "now"))])


def test_only_what_is_annotated_is_judged(parser):
    cycle = replace(BASE, heads=(2, 1, 4, 2, 2))
    analysis = analyse([cycle, replace(BASE, predicates=None), Sentence.from_words(BASE.forms)], parser)
    judged = analysis.steps.dropna(subset="cost")
    assert {(number, action[0]) for number, action in cells(judged, "sentence", "action")} == {
        (1, "M"),
        (2, "S"),
    }
    assert analysis.scores.counts.sentences == 2
    assert cells(error_origins(analysis), "sentence", "word", "origin") == [(1, 2, "no step")]


@pytest.mark.parametrize("variant", ["syntax", "semantics"])
def test_a_model_is_not_blamed_for_a_layer_that_it_lacks(toy_model, variant):
    analysis = analyse(GOLD, Parser.load(toy_model(preset="paper", variant=variant)))
    assert set(analysis.errors.layer) == ({"dependency"} if variant == "syntax" else {"role", "sense"})
    assert analysis.errors.step.notna().all()


def test_parts_join_up_to_the_whole(parser, monkeypatch):
    gold = GOLD + toy_corpus(6)
    whole = analyse(gold, parser)
    monkeypatch.setattr(analysis_module, "PART_WORDS", 5)
    pieced = analyse(gold, parser)
    for name in ("arcs", "mistakes"):
        tables = (getattr(each, name) for each in (whole, pieced))
        pd.testing.assert_frame_equal(*tables, check_categorical=False, atol=0.05)


@pytest.mark.parametrize("cell", ["=1+1", "+1", "-1+2", "@SUM(A1)", "\t=1", "  =1", "＝1"])
def test_no_csv_cell_runs_as_a_formula(cell):
    assert csv_text([[cell, -1.5, 'a"b', None]]) == f'"\'{cell}",-1.5,"a""b",""\r\n'
