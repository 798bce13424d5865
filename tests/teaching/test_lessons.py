"""Loading a lesson checks its links to actions. These tests check what the text says besides."""

import re

import pytest

from synsem.drawing.stack_lstms import lstm_cells, stack_lstms_svg
from synsem.teaching.lesson import BUNDLED, lessons
from synsem.teaching.selection import needs
from synsem.transitions import Action, oracle_trace

LESSONS, FAULTS = lessons()


def words(state, stack):
    return " ".join(state.name(item.word) for item in getattr(state, stack))


def lost_by(lesson, step, action):
    state = LESSONS[lesson].trace.states[step]
    lost = LESSONS[lesson].oracle.costs.of(state, Action.parse(action)).lost
    return [goal.describe(state.sentence) for goal in lost]


def test_every_lesson_loads_and_links_to_its_steps():
    assert not FAULTS and len(LESSONS) == len(list(BUNDLED.glob("*.toml"))) == 9
    assert all(len(re.findall("#step-", lesson.file.text)) >= 3 for lesson in LESSONS.values())


@pytest.mark.parametrize(
    ("lesson", "step", "stack", "top_first", "front"),
    [
        ("arc-eager", 8, "s", "yesterday chased", "root"),
        ("roles", 3, "m", "Ana", "fell"),
        ("roles", 8, "m", "Ana", "broke"),
        ("roles", 14, "m", "plates", "root"),
        ("joint", 3, "s", "", "are"),
        ("joint", 10, "m", "expected all", "to"),
        ("joint", 18, "m", "all", "reopen"),
        ("self-arcs", 11, "m", "teacher", "smiled"),
        ("swap", 7, "m", "baked Mia", "sold"),
        ("swap", 14, "m", "baked", "bread"),
        ("oracle-fails", 17, "m", "sliced peeled washed", "apples"),
        ("oracle-fails", 21, "m", "apples peeled sliced washed", "today"),
        ("fetch", 20, "m", "peeled sliced washed", "apples"),
        ("fetch", 24, "m", "washed peeled sliced", "today"),
        ("lifting", 4, "s", "", "arrived"),
    ],
)
def test_the_stacks_are_as_the_text_says(lesson, step, stack, top_first, front):
    state = LESSONS[lesson].trace.states[step]
    assert f"(#step-{step})" in LESSONS[lesson].file.text
    assert (words(state, stack), state.name(state.front)) == (top_first, front)


def test_a_tree_of_n_words_takes_2n_plus_1_actions():
    trace = LESSONS["arc-eager"].trace
    assert len(trace.actions) == 2 * len(trace.sentence) + 1


def test_the_joint_lesson_is_figure_3(figure1):
    assert LESSONS["joint"].trace.actions == oracle_trace(figure1).actions


def test_without_the_swap_either_choice_loses_an_arc():
    assert lost_by("swap", 7, "M-REDUCE") == ["ARG1(baked → bread)"]
    assert lost_by("swap", 7, "M-SHIFT") == ["ARG0(sold → Mia)"]


def test_only_one_lesson_loses_an_arc_and_at_no_cost():
    lost = {name: lesson.oracle.derive() for name, lesson in LESSONS.items()}
    assert {name: each.lost_roles for name, each in lost.items() if each.lost_roles} == {
        "oracle-fails": ((2, 7, "ARG1"),)
    }
    assert all(each.exact and not each.lost_dependencies for each in lost.values())
    assert lost_by("oracle-fails", 20, "M-SHIFT") == []
    assert LESSONS["oracle-fails"].frames["svg"].count("arc role missing") == 1


@pytest.mark.parametrize(
    ("name", "need"),
    [("self-arcs", "a self arc"), ("swap", "a swap"), ("fetch", "a fetch"), ("lifting", "a lifted arc")],
)
def test_practice_needs_what_the_lesson_teaches(name, need):
    practice = LESSONS[name].practice
    assert all(need in needs(each.sentence(), practice.settings.system) for each in practice.exercises)


def test_a_pop_computes_no_cell_and_a_push_one():
    states = LESSONS["network"].trace.states
    assert len(lstm_cells(states[9], "S")) == len(lstm_cells(states[8], "S")) + 1
    before, after = (lstm_cells(states[step], "M") for step in (12, 13))
    assert [(cell.text, cell.is_popped) for cell in before] == [
        ("She", True),
        ("sold", False),
        ("the", False),
    ]
    assert after == [*before[:2], before[2]._replace(is_popped=True)]
    assert lstm_cells(states[11], "B")[-1][3:] == ("house", "+det", False)
    assert all(stack_lstms_svg(state).count('class="cell top"') == 4 for state in states)


OWN = """version = 1
title = "Mine"
layers = "syntax"
text = "See [S-LEFT(nsubj)](#step-2)."
sentence = '''
1 Birds _ _ _ _ 2 nsubj _ _
2 sing  _ _ _ _ 0 root  _ _
'''
"""


def test_a_teacher_can_add_a_lesson(tmp_path):
    (tmp_path / "mine.toml").write_text(OWN.replace("\n", "\r\n"), encoding="utf-8-sig")
    found, faults = lessons(tmp_path)
    assert not faults and list(found)[-1] == "mine"
    assert found["mine"].remarks[1] == ("S-LEFT(nsubj)", "“sing” is the head of “Birds”.")


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("step-2", "step-3", "calls step 3 S-LEFT(nsubj), but the oracle takes S-SHIFT"),
        ("step-2", "step-9", "the last is 5"),
        ("2 nsubj", "7 nsubj", "line 1 of its sentence"),
        ("0 root", "1 root", "form a cycle"),
        ("title", "titel", "title: Field required"),
        ("version = 1", "version = 2", "newer synsem"),
        ('"Mine"', "Mine", "not TOML"),
    ],
)
def test_a_faulty_lesson_is_named_and_the_rest_load(tmp_path, old, new, cause):
    (tmp_path / "mine.toml").write_text(OWN.replace(old, new))
    found, [fault] = lessons(tmp_path)
    assert list(found) == list(LESSONS) and fault.file == "mine.toml" and cause in fault.cause
