"""The sentences of the set being made, and two small tables for correcting one."""

from collections.abc import Callable
from typing import Any

import streamlit as st

from synsem.drawing import diagram
from synsem.drawing.text import shortened
from synsem.errors import InputError
from synsem.sentence import BLANK
from synsem.teaching.selection import why_unsuitable
from synsem.teaching.sets import Draft, Exercise, Parse
from synsem.transitions import System
from synsem.ui import page, picker
from synsem.ui.components import show_diagram
from synsem.ui.learn import sharing
from synsem.ui.learn.desk import Desk

Rows = list[dict[str, Any]]
TABLE_HEIGHT = 250


def change_draft(desk: Desk, **fields: object) -> None:
    try:
        desk.save_draft(Draft.checked(dict(desk.draft()) | fields))
    except InputError as error:
        st.session_state[sharing.FAULT] = error


def show_exercises(desk: Desk, draft: Draft) -> None:
    if not draft.exercises:
        return
    state, exercises, system = st.session_state, draft.exercises, draft.settings.system
    titles = {
        number: f"{number}. {'⚠ ' * bool(why_unsuitable(each, system))}{shortened(each.text, 120)}"
        for number, each in enumerate(exercises, 1)
    }
    number = min(state.get("draft-exercise", 1), len(exercises))
    before, exercise, after = exercises[: number - 1], exercises[number - 1], exercises[number:]
    with page.row():
        picker.select(
            "Sentence of the set",
            titles,
            number,
            lambda it: state.update({"draft-exercise": it}),
            key="draft-exercise",
        )
        st.button("Remove", on_click=lambda: change_draft(desk, exercises=(*before, *after)))
        with st.popover("Remove all", icon=":material/delete_sweep:", key="icon-only-remove-all"):
            st.button("Yes, remove every sentence", on_click=lambda: change_draft(desk, exercises=()))
    picture = diagram(exercise.in_layers(system).sentence())
    show_diagram(picture, key="draft-diagram", max_height="230px", largest_scale=1)

    _correct(exercise, system, lambda it: change_draft(desk, exercises=(*before, it, *after)))


def _correct(exercise: Exercise, system: System, keep: Callable[[Exercise], None]) -> None:
    state = st.session_state
    names = ["root", *(f"{word} {form}" for word, form in enumerate(exercise.words, 1))]
    tables = _tables(exercise, names)

    def edited(name: str, key: str, start: Rows) -> None:
        try:
            changed = _exercise(exercise.words, names, tables | {name: _after_edits(start, state[key])})
            state["draft-grid"] = (name, changed), key, start
            keep(changed)
        except InputError as error:
            state[sharing.FAULT] = error
        if sharing.FAULT in state:
            state.pop("draft-grid", None)
            state["draft-refusals"] = state.get("draft-refusals", 0) + 1  # new keys: back to what is kept

    def editor(name: str, columns: dict[str, Any], **options: Any) -> None:
        import pandas as pd

        # A grid that is replaced loses its scrolling, its cursor and any click on its way. So the one being
        # edited keeps the rows that it started from, and the other changes only with its own content.
        last_edit, key, start = state.get("draft-grid", (None, "", []))
        if last_edit != (name, exercise) or key not in state:
            content = repr((tables[name], columns, state.get("draft-refusals")))
            key, start = f"edit-{name}-{hash(content)}", tables[name]
        st.data_editor(
            pd.DataFrame(start, columns=list(columns), dtype="string"),
            column_config=columns,
            hide_index=True,
            height=TABLE_HEIGHT,
            row_height=28,
            key=key,
            on_change=edited,
            args=(name, key, start),
            **options,
        )

    choice, text = st.column_config.SelectboxColumn, st.column_config.TextColumn
    predicates = [names[word] for word, _ in exercise.predicates]
    with st.container(horizontal=True, gap="xsmall"):
        tree = {"head": choice(options=names, width=75), "label": text(width=75)}
        editor(
            "words",
            {"word": text(disabled=True, width=75)}
            | (tree if system.has_syntax else {})
            | (
                {"sense": text(help="A word with a sense is a predicate.", width=75)}
                if system.has_roles
                else {}
            ),
        )
        if system.has_roles and predicates:
            roles = {
                "predicate": choice(options=predicates, required=True, width=80),
                "argument": choice(options=names[1:], required=True, width=80),
                "role": text(required=True, width=80),
            }
            editor("roles", roles, num_rows="dynamic")
    st.caption("Double-click a cell to correct it. Add a role in the last row; tick one to delete it.")


def _tables(exercise: Exercise, names: list[str]) -> dict[str, Rows]:
    sentence = exercise.sentence()
    words = [
        {"word": names[word], "head": None if head is None else names[head], "label": label}
        | {"sense": sentence.senses.get(word, "")}
        for word, (head, label) in enumerate(zip(sentence.heads, sentence.labels), 1)
    ]
    roles = [
        {"predicate": names[p], "argument": names[word], "role": role} for p, word, role in sentence.roles
    ]
    return {"words": words, "roles": roles}


def _after_edits(rows: Rows, edits: dict[str, Any]) -> Rows:
    changed = [row | edits["edited_rows"].get(place, {}) for place, row in enumerate(rows)]
    return [row for place, row in enumerate(changed) if place not in edits["deleted_rows"]] + edits[
        "added_rows"
    ]


def _exercise(words: tuple[str, ...], names: list[str], tables: dict[str, Rows]) -> Exercise:
    """A word that loses its sense loses its roles with it."""

    def typed(cell: str | None) -> str:
        return " ".join((cell or "").split())

    rows = list(enumerate(tables["words"], 1))
    senses = {word: typed(row["sense"]) for word, row in rows if typed(row["sense"])}
    tree = [
        (names.index(row["head"]), word, typed(row["label"]) or BLANK) for word, row in rows if row["head"]
    ]
    roles = [
        (names.index(row["predicate"]), names.index(row["argument"]), typed(row["role"]))
        for row in tables["roles"]
        if row.get("predicate") and row.get("argument") and typed(row.get("role"))
    ]
    answer = Parse.checked({"dependencies": tree, "roles": sorted({r for r in roles if r[0] in senses})})
    return Exercise.checked({"words": words, "predicates": list(senses.items()), "answer": answer})
