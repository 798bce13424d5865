"""Errors and mistakes in plain words. The debugger shows some of these too."""

from typing import Any

from synsem.drawing.narration import describe
from synsem.drawing.text import isolated, shortened
from synsem.sentence import ROOT, Sentence
from synsem.transitions import Action, Trace

Row = Any  # of one of an analysis's tables, from `itertuples`

MOST_NAMED = 3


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


def explain_step(trace: Trace, gold: Sentence, step: int) -> str | None:
    """What is wrong with the action after `step` others, if anything is."""
    from synsem.analysis.errors.referee import Referee  # its package imports pandas

    referee = Referee(gold)
    if not trace.scores or step >= len(trace.actions) or not referee.judges(trace.states[step]):
        return None
    state, action, scores = trace.states[step], trace.actions[step], trace.scores[step]
    cost = referee.cost(state, action)
    if not cost.count:
        return None
    lost = [goal.label if goal.kind == "sense" else describe(state, goal.arc) for goal in cost.lost]
    more = f" and {len(lost) - MOST_NAMED:,} more" if lost[MOST_NAMED:] else ""
    effect = f"gives up {', '.join(lost[:MOST_NAMED])}{more}" if lost else "adds a role that is not gold"
    mistake = referee.mistake(state, cost, scores)
    return f"At step {step}, {action} {effect}. {right_action_text(*mistake[2:])}"
