"""Errors and mistakes in plain words. The debugger shows some of these too."""

from typing import Any

from synsem.drawing.text import isolated, shortened
from synsem.sentence import ROOT, Sentence
from synsem.transitions import Action

Row = Any  # of one of an analysis's tables, from `itertuples`


def name(sentence: Sentence, word: int) -> str:
    return "root" if word == ROOT else isolated(shortened(sentence.forms[word - 1]))


def action_text(transition: str, label: str) -> str:
    return f"{transition}({label})" if label else transition


def percentage(probability: float) -> str:
    """Never rounded to a certainty that the model did not have."""
    if not 0.001 <= probability < 1:
        return "100%" if probability >= 1 else "under 0.1%"
    return f"{probability:.0%}" if 0.1 <= probability <= 0.99 else f"{min(probability, 0.999):.1%}"


def error_text(sentence: Sentence, error: Row) -> str:
    """`obl(saw → telescope) instead of nmod(astronomer → telescope)`."""

    def arc(head: int, label: str) -> str:
        word = name(sentence, error.word)
        return (
            f"{label} for {word}" if error.layer == "sense" else f"{label}({name(sentence, head)} → {word})"
        )

    if error.verdict == "missing":
        return f"missing {arc(error.gold_head, error.gold_label)}"
    if error.verdict == "extra":
        return f"extra {arc(error.head, error.label)}"
    wanted = error.gold_label if error.verdict == "wrong label" else arc(error.gold_head, error.gold_label)
    return f"{arc(error.head, error.label)} instead of {wanted}"


def right_action_text(action: Action | str, rank: int | None, probability: float | None) -> str:
    if rank is None or probability is None:
        return f"The right action, {action}, is one that the model does not know."
    return f"The right action, {action}, was ranked {rank} ({percentage(probability)})."
