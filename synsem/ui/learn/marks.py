"""Marking a class: the teacher's copy and the students' files in, a table of marks and mistakes out."""

from functools import lru_cache

import streamlit as st

from synsem.teaching import ExerciseSet, Task, mark_class
from synsem.teaching.marking import Report
from synsem.ui import page
from synsem.ui.learn import sharing
from synsem.ui.learn.desk import Desk
from synsem.ui.learn.lessons import all_sets
from synsem.ui.learn.result import show_marked
from synsem.ui.tables import csv_button
from synsem.ui.text import counted, show_error


def show_marks(desk: Desk) -> None:
    sets = all_sets(desk)
    name = st.query_params.get("key", "")
    name = name if name in sets else next(each for each in sets if sets[each].has_answers)
    left, right = st.columns([2, 3], gap="medium")
    with left:
        st.markdown("**1. The set.** Choose it, or open your teacher's copy.")
        with page.row():
            sharing.pick_set(desk, sets, name, "key", width=400)
    with right:
        files = st.file_uploader(
            "**2. The students' answers.** Add all their files at once.",
            accept_multiple_files=True,
            max_upload_size=sharing.MAX_MEGABYTES,
            key="answer-files",
        )
    report = _report(sets[name], tuple((file.name, file.getvalue()) for file in files))
    for error in report.refused:
        show_error(error)
    if report.scripts:
        _tables(sets[name], report)
    else:
        st.caption(
            "Students get their files from Hand in. Each mark is worked out here from their actions: "
            "a point for each target arc built, less one for each role that is not in the target."
        )


_report = lru_cache(maxsize=8)(mark_class)


def _tables(exercises: ExerciseSet, report: Report) -> None:
    import pandas as pd

    marks = pd.DataFrame(report.table())
    with page.row():
        st.markdown(
            f"**Marks** of {counted(len(marks), 'student')}, mean {marks.percent.mean():.1f}%. "
            "Tick a row to see that student's parses.",
            width="content",  # at the right, the table's own tools would cover the button
        )
        csv_button(marks, "marks")
    percent = st.column_config.ProgressColumn(format="%.1f%%", min_value=0, max_value=100, color="blue")
    picked = st.dataframe(
        marks,
        hide_index=True,
        column_config={"percent": percent},
        key="marks",
        on_select="rerun",
        selection_mode="single-row",
    )
    for script in (report.scripts[row] for row in picked.selection.rows if row < len(marks)):
        for number, trace in enumerate(script.traces, 1):
            who = f"{script.student}, exercise {number}"
            show_marked(Task.of(exercises, number), trace, who, f"script-{number}")

    mistakes = pd.DataFrame(report.mistakes, columns=["students", "exercise", "mistake", "most often by"])
    with page.row():
        st.markdown("**The commonest mistakes**" + ": there were none." * mistakes.empty, width="content")
        csv_button(mistakes, "mistakes", disabled=mistakes.empty)
    if not mistakes.empty:
        st.dataframe(mistakes, hide_index=True, key="mistakes", width="content")
