"""Be the parser: choosing a set, an exercise and a level, and handing the answers in."""

from functools import lru_cache

import streamlit as st

from synsem.drawing.text import shortened
from synsem.errors import InputError
from synsem.teaching import Answers, ExerciseSet, Task, make_set
from synsem.teaching.attempt import Attempt
from synsem.teaching.sets import Level
from synsem.ui import page, picker, url
from synsem.ui.learn import play, sharing
from synsem.ui.learn.desk import Desk
from synsem.ui.learn.lessons import all_sets
from synsem.ui.learn.result import show_comparison
from synsem.ui.learn.sharing import LEVELS


def show_practice(desk: Desk) -> None:
    own, sets = desk.sets(), all_sets(desk)
    name = st.query_params.get("set", "")
    name = name if name in sets else next(iter(sets))
    with page.row():
        sharing.pick_set(desk, sets, name, "set", width=260)
        exercises = sets[name]
        if name not in own and st.query_params.get("labels") == "off":
            exercises = _without_labels(exercises)
        number = _pick_exercise(exercises, desk.answers(exercises), name)
        level = _pick_level(exercises)
        if name not in own:

            def choose(is_on: bool) -> None:
                url.update(labels=None if is_on else "off")

            st.toggle("Labels", **picker.bound("with-labels", exercises.settings.labelled, choose))
        _hand_in(desk, exercises, is_as_set=exercises is sets[name])

    task = Task.of(exercises, number)
    attempt = play.current_attempt(desk, task, number, level)
    with st.container(key="result"):
        if attempt.state.is_final:
            _finished(desk, attempt, number)
    play.play(desk, task, number, level, attempt.state.is_final)


@lru_cache(maxsize=64)
def _without_labels(exercises: ExerciseSet) -> ExerciseSet:
    return make_set(exercises.exercises, exercises.settings.model_copy(update={"labelled": False}))


def _pick_exercise(exercises: ExerciseSet, answers: Answers, name: str) -> int:
    titles = {
        number: f"{'✓ ' * _is_finished(Task.of(exercises, number), answers.actions(number))}"
        f"{number}. {shortened(exercise.text, 120)}"
        for number, exercise in enumerate(exercises.exercises, 1)
    }
    number = min(max(url.number("exercise", 1), 1), len(titles))
    picker.select("Exercise", titles, number, lambda it: url.update(set=name, exercise=it), key="exercise")
    return number


@lru_cache(maxsize=4096)
def _is_finished(task: Task, actions: tuple[str, ...]) -> bool:
    return task.replay(actions)[0].states[-1].is_final


def _pick_level(exercises: ExerciseSet) -> Level:
    settings, asked = exercises.settings, st.query_params.get("level")
    level = next((each for each in LEVELS if each == asked and not settings.for_marking), settings.level)
    names = dict.fromkeys(LEVELS, "Marked by your teacher") if settings.withholds_answers else LEVELS
    picker.select(
        "Level",
        {level: names[level]} if settings.for_marking else names,
        level,
        lambda chosen: url.update(level=chosen),
        key="level",
        disabled=settings.for_marking,
        width=250,
    )
    return level


def _hand_in(desk: Desk, exercises: ExerciseSet, is_as_set: bool) -> None:
    answers, total = desk.answers(exercises), len(exercises.exercises)
    # A shut menu's widgets hear of no new value, and an upload of answers can bring another name.
    key = f"student-{exercises.id}-{st.session_state.get('uploads')}"

    def sign() -> None:
        student = " ".join(st.session_state[key].split())
        try:
            desk.save_answers(desk.answers(exercises).model_copy(update={"student": student}))
        except InputError as error:
            st.session_state[sharing.FAULT] = error

    with st.popover("Hand in", icon=":material/download:", disabled=not is_as_set):
        done = sum(_is_finished(Task.of(exercises, n), answers.actions(n)) for n in range(1, total + 1))
        st.write(
            f"{done} of {total} finished. Send the file to your teacher, or open it here to go on later."
        )
        st.text_input("Your name", answers.student, key=key, max_chars=100, live="200ms", on_change=sign)
        sharing.download(
            "Download my answers",
            f"{exercises.settings.title} {answers.student}",
            lambda: desk.answers(exercises),  # read on the click, since moves do not redraw this menu
            disabled=not answers.student,
        )


def _finished(desk: Desk, attempt: Attempt, number: int) -> None:
    task = attempt.task
    if attempt.is_judged:
        show_comparison(task, attempt.trace)
    else:
        st.success(
            "Finished, and kept. Your teacher marks this set: use Hand in when you have done them all."
        )
    with page.row():
        if number < len(task.set.exercises):
            st.button("Next exercise", type="primary", on_click=lambda: url.update(exercise=number + 1))
        if loss := attempt.first_loss():
            label = f"Back to before my first mistake (step {loss})"
            st.button(label, on_click=lambda: play.save(desk, number, attempt.back_to(loss - 1)))
        st.button("Start again", on_click=lambda: play.save(desk, number, attempt.back_to(0)))
        st.caption("Below, you can step back through your actions.")
