"""The diagram of a gold parse, with what the oracle loses of it and why."""

from dataclasses import replace

import streamlit as st

from synsem.analysis.oracle import Diagnosis, Outcome
from synsem.drawing import DrawnArc, arcs_of, diagram
from synsem.sentence import ROOT, Predicate, Sentence
from synsem.transitions.lifting import non_projective
from synsem.ui.components import show_diagram
from synsem.ui.text import escape

FITS_ON_SCREEN = 14  # words
GAP = "…"


def show_picture(gold: Sentence, outcome: Outcome, diagnosis: Diagnosis) -> None:
    arcs = arcs_of(gold) if outcome.problem else _styled_arcs(gold, outcome, diagnosis)
    words = {word: ["highlight"] for word in diagnosis.words}
    marked = [arc for arc in arcs if "highlight" in arc.classes or "wrong" in arc.classes]
    whole = diagram(gold, arcs, word_classes=words)
    is_cut = bool(marked) and len(gold) > FITS_ON_SCREEN
    show_diagram(_excerpt(gold, marked, words) if is_cut else whole, key="oracle-diagram", max_height="60vh")
    if marked:
        st.caption(
            "Arcs that cannot be derived together are bold. Those that the oracle loses are struck through."
        )
    if is_cut:
        st.markdown(escape(gold.text))
        with st.expander("The whole parse"):
            show_diagram(whole, key="oracle-whole-diagram")


def _styled_arcs(gold: Sentence, outcome: Outcome, diagnosis: Diagnosis) -> list[DrawnArc]:
    lost = {("role", *arc) for arc in outcome.lost_roles}
    lost |= {("syntax", *arc) for arc in outcome.lost_dependencies}
    in_conflict = {("role", *arc) for arc in diagnosis.arcs}
    lifted = set(non_projective([head or ROOT for head in gold.heads]))

    def classes(arc: DrawnArc) -> tuple[str, ...]:
        styles = {
            "highlight": arc[:4] in in_conflict,
            "wrong": arc[:4] in lost,
            "lifted": arc.layer == "syntax" and arc.dependent in lifted,
            "faint": bool(lost) and arc[:4] not in lost and arc[:4] not in in_conflict,
        }
        return tuple(name for name, applies in styles.items() if applies)

    return [arc._replace(classes=classes(arc)) for arc in arcs_of(gold)]


def _excerpt(gold: Sentence, arcs: list[DrawnArc], word_classes: dict[int, list[str]]) -> str:
    """Only these arcs and their words, with a gap for each run of other words."""
    kept = {*word_classes, *(word for arc in arcs for word in (arc.head, arc.dependent))}
    forms, place = [], {ROOT: ROOT}
    for word, form in enumerate(gold.forms, 1):
        if word in kept:
            forms.append(form)
            place[word] = len(forms)
        elif word == 1 or word - 1 in kept:
            forms.append(GAP)
    predicates = tuple(Predicate(place[word], sense) for word, sense in gold.senses.items() if word in kept)
    return diagram(
        replace(Sentence.from_words(forms), predicates=predicates),
        [arc._replace(head=place[arc.head], dependent=place[arc.dependent]) for arc in arcs],
        word_classes={place[word]: classes for word, classes in word_classes.items()},
    )
