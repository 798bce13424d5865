"""A lesson: its text on the left, and the stepper that the text's links move."""

import streamlit as st

from synsem.folders import data_folder
from synsem.teaching import ExerciseSet
from synsem.teaching.lesson import Lesson, lessons
from synsem.ui import page, picker, presentation, url
from synsem.ui.components import Note
from synsem.ui.learn.desk import Desk
from synsem.ui.learn.network import network_figures
from synsem.ui.learn.stepper import show_tutor
from synsem.ui.text import show_error
from synsem.ui.visitor import visitor


def all_lessons() -> dict[str, Lesson]:
    """A teacher's own lessons are there for the class, so guests get them too."""
    found, faults = lessons(data_folder() / "lessons")
    for fault in faults if visitor().is_owner else ():
        show_error(fault)
    return found


def all_sets(desk: Desk) -> dict[str, ExerciseSet]:
    """The visitor's own, and then each lesson's."""
    return desk.sets() | {name: lesson.practice for name, lesson in all_lessons().items() if lesson.practice}


def show_lesson(_: Desk) -> None:
    found = all_lessons()
    names = list(found)
    lesson = found.get(st.query_params.get("lesson", ""), found[names[0]])
    with st.container(key="lesson", horizontal=True):
        with st.container(key="lesson-side", gap="xsmall"):
            _pick(found, lesson)
            st.container(key=f"lesson-text-{names.index(lesson.name)}").markdown(lesson.file.text)
            _ways_on(lesson, names[names.index(lesson.name) + 1 :])
        with st.container():
            _stepper(lesson)
    presentation.apply()


def _pick(found: dict[str, Lesson], lesson: Lesson) -> None:
    titles = {name: f"{number}. {each.file.title}" for number, (name, each) in enumerate(found.items(), 1)}
    with page.row():
        picker.select("Lesson", titles, lesson.name, lambda name: url.update(lesson=name), key="lesson")
        presentation.start_button()


def _ways_on(lesson: Lesson, later: list[str]) -> None:
    with page.row():
        if lesson.practice:
            st.button(
                "Try it yourself",
                type="primary",
                on_click=lambda: url.update(view="exercises", set=lesson.name, exercise=None, level=None),
            )
        if later:
            st.button("Next lesson", on_click=lambda: url.update(lesson=later[0]))


def _stepper(lesson: Lesson) -> None:
    notes = {step: [Note(f"Next, {action}: {why}")] for step, (action, why) in enumerate(lesson.remarks)}
    notes[len(notes)] = [Note("That was the last action. Home goes back to the start.")]
    show_tutor(
        lesson.frames,
        key="lesson-stepper",
        start=lesson.name,
        notes=notes,
        figures=network_figures(lesson) if lesson.file.network else (),
        height="var(--stage-height, max(560px, 100vh - 68px))",
        largestScale=1.6,
    )
