import json
from dataclasses import replace

import pytest
from hypothesis import given

from synsem.drawing import choices_at, composition_dot, derivation_rows, frames
from synsem.drawing.frames import built_arcs
from synsem.sentence import Predicate, Sentence
from synsem.transitions import Action, Oracle, System, oracle_trace
from tests.strategies import sentences


def stack(shown, cell):
    """The words on a stack, read as the browser reads them."""
    words = []
    while cell in shown["cells"]:
        item, cell, _ = shown["cells"][cell]
        words.append(shown["items"][item][0])
    return words


def chain(length):
    sentence = Sentence.from_words(["word"] * length)
    return replace(sentence, heads=tuple(range(length)), labels=("dep",) * length, predicates=())


@given(sentences())
def test_the_frames_hold_the_stacks_of_every_state(sentence):
    trace = oracle_trace(sentence, System.for_gold(sentence, "complete"))
    shown = frames(trace)
    for state, step in zip(trace.states, shown["steps"], strict=True):
        expected = [[item.word for item in getattr(state, name.lower())] for name in shown["stacks"]]
        assert [stack(shown, top) for top in step["tops"]] == expected


@pytest.mark.parametrize(
    ("variant", "stacks"), [("joint", "SMB"), ("hybrid", "SMB"), ("syntax", "SB"), ("semantics", "MB")]
)
def test_a_variant_shows_only_the_stacks_it_has(figure3, variant, stacks):
    trace = oracle_trace(figure3.sentence, System(variant))
    assert frames(trace)["stacks"] == list(stacks) == next(derivation_rows(trace))[2:]


def test_the_frames_grow_with_the_steps_and_not_with_their_square():
    small, large = (len(json.dumps(frames(oracle_trace(chain(length))))) for length in (100, 1000))
    assert large < 11 * small


def test_a_lifted_arc_is_marked_until_the_last_step_restores_it(examples):
    trace = oracle_trace(examples["non-projective"])
    arcs = {arc.classes: arc for arc in built_arcs(trace)}
    lifted, restored = arcs["lifted",], arcs["restored",]
    assert (lifted.head, restored.head, restored.label) == (3, 2, "nmod")
    assert lifted.data["until"] == restored.data["step"] == len(trace.actions)


def test_an_unfinished_trace_gives_nothing_away(figure3):
    shown = json.dumps(frames(replace(figure3, actions=figure3.actions[:3])))
    assert "sbj" in shown
    assert not any(label in shown for label in ("oprd", "expect.01", "A1"))


def test_each_step_is_narrated(figure3):
    says = [step["says"] for step in frames(figure3)["steps"]]
    assert says[3] == "“all” becomes the sbj of “are” and leaves S."
    assert says[12] == "“to” now fills C-A1 of “expected”."


def test_choices_sum_labels_and_leave_unknown_actions_without_a_probability(figure3):
    scores = {Action.parse(name): p for name, p in [("S-LEFT(a)", 0.5), ("S-SHIFT", 0.3), ("S-LEFT(b)", 0.2)]}
    choices = choices_at(figure3.states[2], scores=scores, oracle=figure3.actions[2])
    groups = {group["name"]: group for group in choices["groups"]}
    assert {name: group["probability"] for name, group in groups.items()} == {
        "S-SHIFT": 0.3,
        "S-RIGHT": None,
        "S-LEFT": 0.7,
    }
    assert groups["S-LEFT"]["labels"] == [["a", 0.5], ["b", 0.2], ["sbj", None]]
    assert len(choices["forbidden"]) == 11 - 3
    assert "“all” has no head yet" in dict(choices["forbidden"])["S-REDUCE"]


def test_choices_name_the_arcs_that_they_give_up(figure3):
    costs = Oracle(figure3.sentence, figure3.system).costs
    groups = {group["name"]: group["costs"] for group in choices_at(figure3.states[2], costs=costs)["groups"]}
    assert [(cost["label"], cost["cost"]) for cost in groups["S-LEFT"]] == [("sbj", 0), ("", 1)]
    assert groups["S-LEFT"][1]["says"] == "gives up sbj(are → all)"
    assert "sbj(are → all)" in groups["S-SHIFT"][0]["says"]


def test_the_table_gives_probabilities_and_never_zero_for_an_unknown_action(figure3):
    scores = [{action: 0.25} for action in figure3.actions]
    scores[2] = {}
    rows = list(derivation_rows(replace(figure3, scores=scores)))
    assert [row[-1] for row in rows[:5]] == ["probability", "", "0.2500", "0.2500", "unknown"]


def test_a_composition_shows_each_step_that_made_it(figure3):
    state = figure3.states[12]
    source = composition_dot(state, state.m[0])
    assert all(part in source for part in ("g_m: M-RIGHT(C-A1)", "g_m: M-LEFT(A1)", "g_d: M-PRED(expect.01)"))


def test_a_composition_of_shared_parts_is_never_unfolded():
    words = range(1, 41)
    predicates = tuple(Predicate(word, "go.01", ((word, "A0"), (max(word - 1, 1), "A1"))) for word in words)
    trace = oracle_trace(replace(chain(40), predicates=predicates))
    state = next(state for state in trace.states if state.front == 0)
    assert "…" in (source := composition_dot(state, state.m[0]))
    assert len(source.splitlines()) < 70
