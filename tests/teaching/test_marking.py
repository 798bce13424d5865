import json

import pytest

from synsem import InputError
from synsem.teaching import Answers, Settings, make_set, mark_class, read_set

# Files of version 1, which every later release must still read.
SET = """{
 "format": "synsem-exercises", "version": 1, "id": "0123456789abcdef",
 "settings": {"title": "Week 1", "layers": "joint", "labelled": true, "transitions": "paper",
              "level": "end", "for_marking": true},
 "labels": ["nsubj", "root"], "roles": ["ARG0"],
 "exercises": [{"words": ["Birds", "sing"], "predicates": [[2, "sing.01"]],
                "answer": {"dependencies": [[2, 1, "nsubj"], [0, 2, "root"]], "roles": [[2, 1, "ARG0"]]}}]
}"""
RIGHT = (
    "S-SHIFT M-SHIFT S-LEFT(nsubj) S-SHIFT M-PRED(sing.01) M-LEFT(ARG0) M-SHIFT "
    "S-LEFT(root) S-SHIFT M-REDUCE M-REDUCE M-SHIFT"
)


def answers(student, actions, **fields):
    file = {"format": "synsem-answers", "version": 1, "set": "0123456789abcdef", "title": "Week 1"}
    file |= {"student": student, "answers": [{"exercise": 1, "actions": actions.split()}]}
    return f"{student}.json", json.dumps(file | fields)


def test_marks_and_mistakes_come_from_the_actions():
    no_role = RIGHT.replace("M-LEFT(ARG0) ", "")
    report = mark_class(
        read_set(SET),
        [
            answers("Bo", no_role),
            answers("ada", RIGHT),
            answers("Cy", no_role.replace("M-SHIFT S-LEFT(root)", "M-SELF(ARG0) M-SHIFT S-LEFT(root)")),
            answers("Di", "S-SHIFT M-SHIFT S-LEFT(nsubj)"),
            answers("Ed", "S-SHIFT M-SHIFT S-LEFT(nsubj) S-LEFT(root)"),
            answers("Flo", ""),
        ],
    )
    rows = {row["student"]: row for row in report.table()}
    points = [(name, row["points of 3"]) for name, row in rows.items()]
    assert points == [("ada", 3), ("Bo", 2), ("Cy", 1), ("Di", 1), ("Ed", 1), ("Flo", 0)]
    assert (rows["ada"]["percent"], rows["ada"]["remarks"]) == (100, "")
    assert (rows["Di"]["remarks"], rows["Flo"]["remarks"]) == ("1 is unfinished", "1 is not attempted")
    assert "marked up to step 3" in rows["Ed"]["remarks"]
    assert report.mistakes == [
        (2, 1, "lost ARG0(sing → Birds)", "M-SHIFT with Birds on M, at sing"),
        (1, 1, "added ARG0(sing → sing)", "M-SELF(ARG0) with Birds on M, at sing"),
    ]


def test_bad_files_are_listed_and_the_rest_marked():
    files = [
        answers("Ada", RIGHT),
        ("Ada (1).json", answers("Ada", "S-SHIFT")[1]),
        answers("Bo", RIGHT, set="f" * 16),
        answers("Cy", "", points=3),
        ("photo.png", b"\x89PNG\r\n"),
        ("set.json", SET),
    ]
    report = mark_class(read_set(SET), files)
    assert [error.file for error in report.refused] == ["Bo.json", "Cy.json", "photo.png", "set.json"]
    assert ["2 files have this name" in script.remarks for script in report.scripts] == [True, True]


def test_the_students_copy_cannot_mark():
    with pytest.raises(InputError, match="teacher's copy"):
        mark_class(read_set(SET).students_copy(), [answers("Ada", RIGHT)])


def test_correcting_an_answer_keeps_the_class_markable(figure1):
    corrected = figure1.with_arcs(figure1.heads, ("nsubj", *figure1.labels[1:]))
    assert make_set([figure1]).id == make_set([corrected]).id != make_set([figure1], Settings(title="B")).id


def test_answers_survive_their_file():
    written = Answers(set="0" * 16, student='Zoë "Z"').with_actions(2, ["S-LEFT(a:b|(c))"])
    assert Answers.from_json(written.to_json()) == written
