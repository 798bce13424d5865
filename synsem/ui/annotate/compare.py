"""Adjudication: two annotators' agreement, and their differences side by side."""

from dataclasses import replace
from functools import lru_cache

import streamlit as st

from synsem.annotation.agreement import Agreement, Pair, agreement
from synsem.annotation.desk import Desk, Entry
from synsem.annotation.draft import ACCEPTED, IN_PROGRESS, SYNTAX, Draft
from synsem.drawing import arcs_of, diagram
from synsem.drawing.text import shortened
from synsem.errors import InputError
from synsem.transitions import Goal
from synsem.ui import components, page, picker, url
from synsem.ui.annotate import place
from synsem.ui.text import counted, escape, message

MOST_LISTED = 100  # on each side of the difference that is shown


def show_comparison(desk: Desk, annotators: list[str]) -> None:
    if len(annotators) < 2:
        st.info(
            "Comparing takes two annotators. Type a second name into the annotator box, "
            "or import a colleague's file under their name."
        )
        return
    controls = page.row()
    with controls:
        names = [_pick("first", annotators, annotators[0])]
        others = [name for name in annotators if name != names[0]]
        names.append(_pick("second", others, others[0]))
    url.update(first=names[0], second=names[1])  # the adjudicator is about to become an annotator too
    first, second = (replace(desk, annotator=name) for name in names)
    result = _agreement(first, second, desk.path.stat().st_mtime_ns)
    _figures(result, SYNTAX in desk.scheme.layers)
    if not result.differing:
        st.info(
            "They agree on every sentence that both have finished."
            if result.compared
            else "There is no sentence that both have finished."
        )
        return
    with controls:
        number = _pick_difference(result)
    pair = result.differing[number]
    if not pair.has_same_words:
        st.caption("Their tokenisation differs, so the arcs are not compared.")
    for side, (column, name) in enumerate(zip(st.columns(2, border=True), names)):
        with column:
            _side(desk, pair, side, name)


def _pick(parameter: str, names: list[str], default: str) -> str:
    name = st.query_params.get(parameter, "")
    name = name if name in names else default
    picker.select(
        f"{parameter.title()} annotator",
        names,
        name,
        lambda new: url.update(**{parameter: new}),
        key=parameter,
        width=170,
        icon=":material/person:",
    )
    return name


def _pick_difference(result: Agreement) -> int:
    numbers = list(result.differing)
    at = next((at for at, number in enumerate(numbers) if number >= url.number("sentence", 0)), 0)
    near = numbers[max(at - MOST_LISTED, 0) : at + MOST_LISTED]
    titles = {f"{n}. {shortened(result.differing[n].first.parts[0].sentence.text, 150)}": n for n in near}
    current = list(titles)[near.index(numbers[at])]
    picker.select(
        "Difference",
        list(titles),
        current,
        lambda title: url.update(sentence=titles[title]),
        key="difference",
    )
    for name, icon, target in (("Previous", "left", at - 1), ("Next", "right", at + 1)):
        st.button(
            f"{name} difference",
            icon=f":material/chevron_{icon}:",
            key=f"icon-only-{name}",
            disabled=not 0 <= target < len(numbers),
            on_click=url.update,
            kwargs={"sentence": numbers[target % len(numbers)]},
        )
    return numbers[at]


def _figures(result: Agreement, has_syntax: bool) -> None:
    scores = result.scores if has_syntax else None
    percentages = {"LAS": scores and scores.las, "UAS": scores and scores.uas, "Role F1": result.role_f1}
    figures = {name: f"{value:.1f}" for name, value in percentages.items() if value is not None}
    figures |= {
        "Sentences compared": f"{result.compared:,}",
        "That differ": f"{len(result.differing) - result.retokenised:,}",
    }
    if result.retokenised:
        figures["Tokenised differently"] = f"{result.retokenised:,}"
    with st.container(horizontal=True, gap="large"):
        for name, value in figures.items():
            st.metric(name, value, width="content")


def _side(desk: Desk, pair: Pair, side: int, name: str) -> None:
    entry = pair[side]
    with page.row():
        st.markdown(f"**{escape(name)}**", width="stretch")
        saved_as = f"Saved as the work of {escape(desk.annotator)}. Undo brings back what was there."
        st.button(
            "Accept this one", key=f"take-{side}", help=saved_as, on_click=_take, args=(desk, entry, ACCEPTED)
        )
        st.button(
            "Edit it", key=f"edit-{side}", help=saved_as, on_click=_take, args=(desk, entry, IN_PROGRESS)
        )
    for part, draft in enumerate(entry.parts):
        own = pair.differences(part)[side] if pair.has_same_words else set()
        components.show_diagram(_diagram(draft, own), key=f"side-{side}-{part}", max_height="50vh")
        if own:
            listed = " · ".join(escape(fact.describe(draft.sentence)) for fact in sorted(own)[:MOST_LISTED])
            st.caption(f"{counted(len(own), 'difference')}: {listed}")


def _diagram(draft: Draft, own: set[Goal]) -> str:
    differing = {(fact.kind == "role", *fact.arc) for fact in own if fact.kind != "sense"}
    arcs = [
        arc._replace(classes=("highlight",)) if (arc.layer == "role", *arc[1:4]) in differing else arc
        for arc in arcs_of(draft.sentence)
    ]
    senses = {fact.head: ["highlight"] for fact in own if fact.kind == "sense"}
    return diagram(draft.sentence, arcs, word_classes=senses)


def _take(desk: Desk, entry: Entry, status: str) -> None:
    """Make a colleague's version one's own, locked against the model as gold is."""
    parts = [replace(Draft.of(part.sentence, desk.scheme, gold=True), status=status) for part in entry.parts]
    try:
        if not desk.save(desk.open(entry.number), parts, entry.last).is_current:
            raise InputError("in your own work, this sentence is joined to an earlier one")
    except InputError as error:
        st.session_state["annotate-report"] = ["Not saved.", message(error)]
        return
    if status == ACCEPTED:
        st.session_state["annotate-report"] = [f"Sentence {entry.number} is accepted for {desk.annotator}."]
        url.update(sentence=entry.number + 1)
    else:
        place.open_corpus(desk.name, desk.annotator, entry.number)
        url.update(view=None)


@lru_cache(maxsize=2)
def _agreement(first: Desk, second: Desk, changed: int) -> Agreement:
    return agreement(first, second)
