"""One exercise being played. A move reruns only this fragment, which keeps a full class quick."""

from dataclasses import replace

import streamlit as st

from synsem.drawing import choices_at, frames
from synsem.drawing.choices import Choices
from synsem.errors import InputError
from synsem.teaching import Task
from synsem.teaching.advice import HINT_STEPS
from synsem.teaching.attempt import Attempt
from synsem.teaching.sets import Level
from synsem.transitions import Action, Transition
from synsem.ui.components import Note
from synsem.ui.learn.desk import Desk
from synsem.ui.learn.stepper import show_tutor

PROMPT = "Choose the next action: click it, or press its number."


def current_attempt(desk: Desk, task: Task, number: int, level: Level) -> Attempt:
    """The answers on disk decide, since another tab may have moved on."""
    actions = desk.answers(task.set).actions(number)
    attempt: Attempt | None = st.session_state.get("attempt")
    is_current = attempt and (attempt.task, attempt.level) == (task, level)
    if not (attempt and is_current and tuple(map(str, attempt.state.actions)) == actions):
        attempt = _keep(Attempt.resume(task, level, actions))
    return attempt


def save(desk: Desk, number: int, attempt: Attempt) -> None:
    before = desk.answers(attempt.task.set)
    try:
        answers = before.with_actions(number, attempt.state.actions)
        if answers != before:
            desk.save_answers(answers)
    except InputError as error:
        attempt = replace(st.session_state.attempt, refusal=f"That move was not kept: {error.cause}")
    _keep(attempt)


@st.fragment
def play(desk: Desk, task: Task, number: int, level: Level, was_finished: bool) -> None:
    attempt = current_attempt(desk, task, number, level)
    if attempt.state.is_final != was_finished:
        st.rerun()  # the result and the list of exercises change too

    def on_event(kind: str, value: str, step: int) -> None:
        now = current_attempt(desk, task, number, level)
        if kind == "action" and step == now.state.step:
            now = now.move(value)
        elif value == "hint":
            now = now.ask_hint()
        elif value in ("undo", "resume", "repair"):
            target = {
                "undo": now.state.step - 1,
                "resume": step,
                "repair": (now.first_loss() or step + 1) - 1,
            }
            now = now.back_to(target[value])
        save(desk, number, now)

    wrong = {(str(arc.layer), arc.head, arc.dependent): arc.classes for arc in attempt.wrong_arcs()}
    shown = frames(attempt.trace, extra_arcs=attempt.targets(), arc_classes=wrong)
    shown["choices"] = {} if was_finished else {attempt.state.step: _choices(attempt)}
    show_tutor(
        shown,
        key="exercise-stepper",
        start=str(st.session_state["attempt-changes"]),
        step=attempt.state.step,
        notes=_notes(attempt),
        on_event=on_event,
        height="max(540px, 100vh - 116px)",
        largestScale=1.5,
        withoutChoices="You are looking back. Press End to go on, or continue from here.",
    )


def _keep(attempt: Attempt) -> Attempt:
    st.session_state.attempt = attempt
    st.session_state["attempt-changes"] = st.session_state.get("attempt-changes", 0) + 1
    return attempt


def _choices(attempt: Attempt) -> Choices:
    """Every action of the phase, legal or not, in the order that gives each the same key on S and on M."""
    state, task = attempt.state, attempt.task
    choices = choices_at(state, forbidden_too=True)
    groups, out_of_turn = [], []
    for name in (group["name"] for group in choices["groups"]):
        transition = Transition[name.replace("-", "_")]
        if transition.is_semantic != (state.phase == "semantic"):
            out_of_turn.append([name, state.why_not(Action(transition))])
            continue
        offered = task.offered(state, transition)
        # An illegal action is refused at once, and one with a single label is taken at once.
        asks = len(offered) > 1 and not state.why_not(offered[0])
        groups.append(
            {"name": name} | ({"labels": [[action.label, None] for action in offered]} if asks else {})
        )
    return choices | {"groups": groups, "forbidden": out_of_turn}


def _notes(attempt: Attempt) -> dict[int, list[Note]]:
    """A line for each step: the verdict on the action that led there, if the level allows one."""
    last, loss = attempt.state.step, attempt.first_loss()
    notes = {step: Note(PROMPT if step == last else "An earlier step.") for step in range(last + 1)}
    if attempt.state.is_final:
        notes[last] = Note("The parse is finished.")
    for step, verdict in enumerate(attempt.verdicts if attempt.is_judged else (), 1):
        notes[step] = Note(verdict.text, "right" if verdict.is_right else "wrong")
    if attempt.refusal:
        notes[last] = Note(attempt.refusal, "notice")
    elif hint := attempt.hint():
        notes[last] = Note(f"Hint {attempt.hints} of {HINT_STEPS}: {hint}", "notice")

    buttons = {"repair": f"Back to before step {loss}"} if loss and loss < last else {}
    if attempt.gives_hints and attempt.hints < HINT_STEPS:
        buttons["hint"] = "Another hint (H)" if attempt.hints else "Hint (H)"
    if last:
        buttons["undo"] = "Undo (U)"
    return {
        step: [note._replace(buttons=buttons if step == last else {"resume": "Continue from here"})]
        for step, note in notes.items()
    }
