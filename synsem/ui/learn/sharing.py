"""Sets and answers going in and out as files."""

import re
from collections.abc import Callable, Mapping
from typing import Any

import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from synsem.errors import InputError
from synsem.teaching import Answers, ExerciseSet, read_set
from synsem.teaching.files import MAX_FILE, Document, read_json
from synsem.teaching.sets import Level
from synsem.ui import picker, url
from synsem.ui.downloading import download_button
from synsem.ui.learn.desk import Desk
from synsem.ui.text import escape, show_error

FAULT = "learn-fault"  # an InputError from a callback, for the page to show
MAX_MEGABYTES = MAX_FILE // 2**20
LEVELS: dict[Level, str] = {
    "shown": "Arcs shown, feedback at once",
    "hidden": "Arcs hidden, feedback at once",
    "end": "Arcs hidden, feedback at the end",
}


def pick_set(desk: Desk, sets: Mapping[str, ExerciseSet], name: str, parameter: str, width: int) -> None:
    """A list of sets with an upload button, for a row."""

    def choose(chosen: str | None) -> None:
        url.update(**{parameter: chosen}, exercise=None, level=None)

    def title(each: str) -> str:
        settings = sets[each].settings
        is_key = settings.withholds_answers and sets[each].has_answers
        return "Lesson: " * (each not in own) + settings.title + " (teacher's copy)" * is_key

    own = desk.sets()
    titles = {each: title(each) for each in sets}
    for place, each in enumerate(sets):
        if list(titles.values()).count(titles[each]) > 1:
            titles[each] += f" ({place + 1})"
    picker.select("Exercise set", titles, name, choose, key=parameter, width=width)

    def keep(files: list[UploadedFile]) -> None:
        if opened := _open(desk, sets, [(file.name, file.getvalue()) for file in files]):
            choose(opened)

    hint = "An exercise set, or your own answers to go on with"
    menu = picker.upload_menu("Open a set", hint, keep, key="open-set", max_upload_size=MAX_MEGABYTES)
    if name in own:
        menu.button(
            f"Remove {escape(titles[name])}", icon=":material/delete:", on_click=desk.remove_set, args=[name]
        )


def show_fault() -> None:
    if error := st.session_state.pop(FAULT, None):
        show_error(error)


def download(label: str, stem: str, document: Callable[[], Document], **options: Any) -> None:
    name = re.sub(r"\W+", "-", stem).strip("-").lower()[:80] or "exercises"
    download_button(
        label,
        lambda: document().to_json(),
        f"{name}.json",
        icon=":material/download:",
        key=f"download-{label}",
        **options,
    )


def _open(desk: Desk, sets: Mapping[str, ExerciseSet], files: list[tuple[str, bytes]]) -> str | None:
    """Keep the sets among the files and then the answers. Returns the name of the set to show."""
    opened, answers = None, []
    for name, data in files:
        fields = read_json(data, name)
        if fields.get("format") == Answers.FORMAT:
            answers.append((name, Answers.from_fields(fields, name)))
        else:
            opened = desk.add_set(read_set(data, name))
    names = {each.id: name for name, each in {**sets, **desk.sets()}.items()}
    for name, each in answers:
        if each.set not in names:
            raise InputError(f"these are answers to the set {each.title!r}: open that too", name)
        desk.restore_answers(each)
        opened = opened or names[each.set]
    return opened
