"""Adjudication: two annotators' agreement, and their differences side by side."""

from bisect import bisect_left
from dataclasses import replace
from functools import lru_cache

import streamlit as st

from synsem.annotation.agreement import Agreement, Pair, Tallies, agreement, still_to_adopt
from synsem.annotation.desk import Desk, Version
from synsem.annotation.draft import ACCEPTED, IN_PROGRESS, SYNTAX, Draft
from synsem.annotation.entries import Entry
from synsem.drawing import arcs_of, diagram
from synsem.drawing.text import shortened
from synsem.errors import InputError
from synsem.transitions import Goal
from synsem.ui import components, page, picker, url
from synsem.ui.annotate import notices, place
from synsem.ui.jobs import Job
from synsem.ui.text import counted, escape, message

MOST_LISTED = 100  # on each side of the difference that is shown


def show_comparison(desk: Desk, annotators: list[str]) -> None:
    if len(annotators) < 2:
        st.info(
            "Comparing takes the work of two annotators. Type another name into the annotator box and accept "
            "some sentences, or import a colleague's file with their name under “Whose work”."
        )
        return
    controls = page.row()
    with controls:
        by_turn = sorted(annotators, key=lambda name: name == desk.annotator)  # the adjudicator last
        names = [_pick("first", by_turn, by_turn[0])]
        others = [name for name in by_turn if name != names[0]]
        names.append(_pick("second", others, others[0]))
    url.update(first=names[0], second=names[1])  # the adjudicator is about to become an annotator too
    first, second = (replace(desk, annotator=name) for name in names)
    result = _agreement(first, second, first.version(), second.version()).latest("Comparing")
    if result is None:
        return
    with st.container(horizontal=True, vertical_alignment="center", gap="large"):
        _figures(result, SYNTAX in desk.scheme.layers)
        if agreed := still_to_adopt(desk, first, result.agreed):
            st.space("stretch")
            st.button(
                f"Accept the {counted(len(agreed), 'sentence')} that they agree on",
                help="They become your work, and so are in your export.",
                on_click=_take_agreed,
                args=(desk, first, agreed),
            )
    if not result.differing:
        st.info(
            "They agree on every sentence that both have finished."
            if result.compared
            else "There is no sentence that both have finished."
        )
        return
    with controls:
        number = _pick_difference(result.differing, first, desk)
    pair = Pair(first.open(number), second.open(number))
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


def _pick_difference(numbers: list[int], first: Desk, own: Desk) -> int:
    """Those that the adjudicator has accepted are ticked."""
    at = min(bisect_left(numbers, url.number("sentence", 0)), len(numbers) - 1)
    near = numbers[max(at - MOST_LISTED, 0) : at + MOST_LISTED]
    settled = {entry.number for entry in own.entries(near) if entry.revision and entry.status == ACCEPTED}
    titles = {
        f"{'✓ ' * (it.number in settled)}{it.number}. {shortened(it.parts[0].sentence.text, 150)}": it.number
        for it in first.entries(near)
    }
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
    for name, value in figures.items():
        st.metric(name, value, width="content")


def _side(desk: Desk, pair: Pair, side: int, name: str) -> None:
    entry = pair[side]
    with page.row():
        st.markdown(f"**{escape(name)}**", width="stretch")
        for label, status in (("Accept this one", ACCEPTED), ("Edit it", IN_PROGRESS)):
            st.button(
                label,
                key=f"take-{entry.number}-{side}-{status}",  # so that a late click misses the next sentence
                help="It becomes your work. Undo, under Correct, brings back what was there.",
                on_click=_take,
                args=(desk, entry, status),
            )
    for part, draft in enumerate(entry.parts):
        sentence, is_comparable = draft.sentence, pair.has_same_words
        own = pair.differences(part)[side] if is_comparable else set()
        cells = pair.cells(part) if is_comparable else []
        svg = _diagram(draft, own, [word for word, _ in cells])
        components.show_diagram(svg, key=f"side-{side}-{part}", max_height="50vh")
        listed = [fact.describe(sentence) for fact in sorted(own)]
        listed += [f"{sentence.forms[word - 1]}: {getattr(sentence, name)[word - 1]}" for word, name in cells]
        if listed:
            st.caption(f"{counted(len(listed), 'difference')}: {escape(' · '.join(listed[:MOST_LISTED]))}")


def _diagram(draft: Draft, own: set[Goal], retagged: list[int]) -> str:
    differing = {(fact.kind == "role", *fact.arc) for fact in own if fact.kind != "sense"}
    arcs = [
        arc._replace(classes=("highlight",)) if (arc.layer == "role", *arc[1:4]) in differing else arc
        for arc in arcs_of(draft.sentence)
    ]
    words = [*retagged, *(fact.head for fact in own if fact.kind == "sense")]
    return diagram(draft.sentence, arcs, word_classes={word: ["highlight"] for word in words})


def _take(desk: Desk, entry: Entry, status: str) -> None:
    try:
        if not desk.adopt([entry], status):
            raise InputError("in your own work, it is joined to an earlier one")
    except InputError as error:
        notices.leave("Not saved", f"Sentence {entry.number} is as it was.", message(error))
        return
    if status == ACCEPTED:
        notices.leave("Accepted", f"Sentence {entry.number} is accepted.")
        url.update(sentence=entry.number + 1)
    else:
        place.open_corpus(desk.name, desk.annotator, entry.number)
        url.update(view=None)


def _take_agreed(desk: Desk, theirs: Desk, numbers: list[int]) -> None:
    try:
        with st.spinner("Accepting…", show_time=True):
            adopted = desk.adopt(theirs.entries(still_to_adopt(desk, theirs, numbers)), ACCEPTED)
        notices.leave("Accepted", f"Accepted {counted(adopted, 'sentence')}.")
    except InputError as error:
        notices.leave("Not saved", "Some of the sentences are not accepted yet.", message(error))


@lru_cache(maxsize=2)
def _agreement(first: Desk, second: Desk, *versions: Version) -> Job[Agreement]:
    known = _tallies(first, second, versions[0].imports)
    return Job(lambda job: agreement(first, second, known, job.report))


@lru_cache(maxsize=2)
def _tallies(first: Desk, second: Desk, imports: str) -> Tallies:
    return {}
