import json
import random
from dataclasses import replace

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from synsem import InputError, Sentence
from synsem.teaching import Exercise, Settings, Task, make_set, read_set, selection
from synsem.teaching.attempt import Attempt
from synsem.transitions import Action, System, oracle_trace
from tests.strategies import sentences

settings = st.builds(
    Settings,
    layers=st.sampled_from(["joint", "syntax", "semantics"]),
    labelled=st.booleans(),
    transitions=st.sampled_from(["paper", "complete"]),
)


def attempt_at(sentence, moves="", level="shown", **options):
    attempt = Attempt.resume(Task.of(make_set([sentence], Settings(level=level, **options)), 1), level)
    for move in moves.split():
        attempt = attempt.move(move)
        assert attempt.refusal is None
    return attempt


def play(sentence, options, seed, carelessness):
    """Right moves at random and, with this probability, any legal one."""
    assume(not selection.why_unsuitable(Exercise.of(sentence), options.system))
    task, chance = Task.of(make_set([sentence], options), 1), random.Random(seed)
    attempt, cost = Attempt.resume(task, "shown"), 0
    while not (state := attempt.state).is_final:
        moves = [move for each in state.allowed() for move in task.offered(state, each.transition)]
        right = [move for move in moves if not task.costs.of(state, move).count]
        assert task.best_action(state) in right
        assert attempt.ask_hint().ask_hint().hint()
        move = chance.choice(moves if chance.random() < carelessness else right)
        cost += task.costs.of(state, move).count
        attempt = attempt.move(str(move))
        assert attempt.verdicts[-1].is_right == (move in right)
    return attempt, cost


@given(sentences(), settings, st.integers())
def test_every_derivation_that_loses_nothing_gets_full_marks(sentence, options, seed):
    attempt, _ = play(sentence, options, seed, carelessness=0)
    mark, result, target = attempt.task.mark(attempt.trace), attempt.trace.result, attempt.task.oracle.gold
    assert mark.points == mark.targets > 0 and not mark.wrong
    assert (result.dependencies, result.roles) == (target.dependencies, target.roles)


@given(sentences(), settings, st.integers())
def test_the_mark_falls_by_what_the_moves_were_said_to_cost(sentence, options, seed):
    attempt, cost = play(sentence, options, seed, carelessness=0.3)
    mark = attempt.task.mark(attempt.trace)
    is_lifted = any("↑" in label for label in attempt.task.set.labels)  # lowering may repair an arc
    lost = len(mark.missing) + len(mark.extra)
    assert lost <= cost if is_lifted else lost == cost
    assert attempt.task.costs.exact


def test_another_lifting_of_the_gold_tree_is_right(examples):
    task = Task.of(make_set([examples[2]], Settings(layers="syntax")), 1)
    actions = [
        str(action).replace("S-LEFT(case)", "S-LEFT(case↑obj)") for action in task.oracle.trace().actions
    ]
    trace, _ = task.replay(actions)
    assert trace.result.dependencies == examples[2].dependencies and not task.mark(trace).missing


@pytest.mark.parametrize(
    ("moves", "says"),
    [
        ("S-SHIFT M-SHIFT S-SHIFT", "loses sbj(are → all), root(root → are) and tmp(reopen → soon)."),
        ("S-SHIFT M-SHIFT S-LEFT(vc)", "loses sbj(are → all). The words are right, but the label is not."),
        (
            "S-SHIFT M-SHIFT S-LEFT(sbj) S-SHIFT M-REDUCE",
            "A1(expected → all) and A1(reopen → all). Once off M",
        ),
        ("S-SHIFT M-SHIFT S-LEFT(sbj) S-SHIFT M-SHIFT S-RIGHT(vc) M-PRED M-SELF(A1)", "adds A1(expected →"),
    ],
)
def test_a_losing_move_is_told_what_it_lost(figure1, moves, says):
    attempt = attempt_at(figure1, moves)
    assert says in attempt.verdicts[-1].text and attempt.first_loss() == len(moves.split())
    assert attempt.back_to(attempt.state.step - 1).first_loss() is None


@pytest.mark.parametrize(
    ("move", "reason"),
    [
        ("S-REDUCE", "“all” has no head yet"),
        ("M-SHIFT", "It is syntax's turn"),
        ("S-LEFT(nsubj)", "takes one of im, oprd, root, sbj, tmp, vc"),
        ("S-LEFT", "takes one of"),
        ("M-FETCH", "does not have M-FETCH"),
        ("jump", "not an action"),
    ],
)
def test_a_refused_move_gets_its_reason_and_changes_nothing(figure1, move, reason):
    refused = attempt_at(figure1, "S-SHIFT M-SHIFT").move(move)
    assert reason in refused.refusal and refused.state.step == 2


def test_an_unlabelled_exercise_asks_for_no_label(figure1):
    attempt = attempt_at(figure1, "S-SHIFT S-LEFT", layers="syntax", labelled=False)
    assert attempt.state.action == Action.parse("S-LEFT(dep)") and attempt.first_loss() is None


def test_hints_come_in_steps(figure1):
    attempt, hints = attempt_at(figure1, "S-SHIFT M-SHIFT"), []
    for _ in range(4):
        attempt = attempt.ask_hint()
        hints.append(attempt.hint())
    assert hints[0].startswith("Does an arc join “all”")
    assert hints[1:] == ["“are” is the head of “all”.", "Take S-LEFT(sbj).", "Take S-LEFT(sbj)."]
    assert attempt.move("S-LEFT(sbj)").hint() is None
    assert attempt_at(figure1, for_marking=True).ask_hint().hint() is None


def test_each_level_shows_only_what_it_should(figure1):
    shown, hidden, end = (
        attempt_at(figure1, "S-SHIFT S-LEFT(vc)", level, layers="syntax")
        for level in ("shown", "hidden", "end")
    )
    assert [arc.classes for arc in shown.targets()] == [("missing",)] + [("target",)] * 5
    assert not hidden.targets() and hidden.first_loss() == 2 and hidden.wrong_arcs()
    assert not (end.targets() or end.first_loss() or end.wrong_arcs() or end.ask_hint().hint())
    while not end.state.is_final:
        end = end.move(str(end.task.best_action(end.state)))
    assert end.first_loss() == 2 and end.task.mark(end.trace).points == 5


def test_sentences_are_found_by_what_they_need(examples):
    def found(*wanted, transitions="paper", lengths=(1, 60)):
        system = System("joint", transitions)
        return [number for number, _ in selection.find(enumerate(examples, 1), system, wanted, lengths)]

    assert found() == [1, 2, 3] and found(lengths=(7, 9)) == [3]
    assert [found(need) for need in selection.NEEDS] == [[2], [1], [3], []]
    assert found("a swap", "a fetch", transitions="complete") == [4]


def test_a_sentence_that_does_not_qualify_is_named(figure1, examples):
    for sentence, reason in [
        (examples[3], "sentence 2 does not qualify: its roles cannot be derived"),
        (replace(figure1, heads=(2, 1, 2, 3, 4, 5)), "form a cycle"),
        (replace(figure1, heads=(0, 0, 2, 3, 4, 5)), "several words attach to root"),
        (replace(figure1, predicates=None), "it has no roles"),
        (Sentence.from_words(["Hi"]), "it has no tree"),
        (Sentence.from_words(["a"] * 61), "at most 60 words"),
    ]:
        with pytest.raises(InputError, match=reason):
            make_set([figure1, sentence])


def test_a_sentence_with_estimated_costs_does_not_qualify(examples, monkeypatch):
    monkeypatch.setattr("synsem.transitions.role_search.BOUND", 0)
    with pytest.raises(InputError, match="could only be estimated"):
        make_set([replace(examples[1], forms=tuple("abcdef"))])


def test_a_set_for_marking_with_arcs_hidden_carries_no_answers(figure1):
    options = Settings(level="hidden", for_marking=True)
    teachers = make_set([figure1], options)
    other_parse = make_set([figure1.with_arcs((2, 0, 2, 3, 4, 4), figure1.labels)], options)
    text = teachers.students_copy().to_json()
    assert text == other_parse.students_copy().to_json() and "answer" not in text
    assert read_set(teachers.to_json()) == teachers

    attempt = Attempt.resume(Task.of(read_set(text), 1), "shown")
    for action in oracle_trace(figure1).actions:
        attempt = attempt.move(str(action))
    assert attempt.state.is_final and not attempt.is_judged and not attempt.targets()
    assert Task.of(teachers, 1).mark(attempt.trace).points == 10


def edited(document, **fields):
    return json.dumps(json.loads(document.to_json()) | fields)


def test_a_set_file_may_be_saved_any_usual_way(figure1):
    made = make_set([figure1])
    text = made.to_json()
    for data in (text.encode("utf-8-sig"), text.replace("\n", "\r\n").encode(), text.encode("utf-16")):
        assert read_set(data) == made


def test_a_bad_set_file_is_refused_with_its_cause(figure1):
    made = make_set([figure1])
    exercise = json.loads(made.to_json())["exercises"][0]
    for data, cause in [
        ("", "set.json:1: this is not a JSON file"),
        (b"\xff\xfe\xfd", "not a JSON file"),
        ("[" * 100_000, "not a JSON file"),
        (" " * 3_000_000, "limit of 2 MB"),
        ("[]", "this is not an exercise set"),
        (edited(made, format="synsem-answers"), "a student's answers, not an exercise set"),
        (edited(made, version=2), "newer synsem"),
        (edited(made, id="../x"), "id: String should match"),
        (edited(made, labels=["a\tb"]), "labels 1: it cannot hold a tab"),
        (edited(made, labels=["\ud800"]), "labels 1: "),
        (edited(made, labels=["sbj"]), "needs the label im"),
        (edited(made, exercises=[exercise | {"words": ["all"]}]), "exercises 1: the predicates must be"),
        (edited(made, exercises=[exercise | {"answer": None}]), "it has no answer"),
    ]:
        with pytest.raises(InputError) as refusal:
            read_set(data, "set.json")
        assert cause in str(refusal.value)
