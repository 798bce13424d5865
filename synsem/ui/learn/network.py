"""The network lesson's figure: the stack LSTMs, and the probabilities with each summary blanked in turn."""

from collections.abc import Mapping
from functools import lru_cache
from html import escape
from typing import TYPE_CHECKING

import streamlit as st

from synsem.drawing.stack_lstms import stack_lstms_svg
from synsem.drawing.table import stack_names
from synsem.errors import InputError
from synsem.teaching.lesson import Lesson
from synsem.transitions import Action, Scores
from synsem.ui import models
from synsem.ui.text import message

if TYPE_CHECKING:
    from synsem.parser import Parser

MOST_ACTIONS = 4
KEY = "▼ marks the pointer. Dashed cells were popped; +n counts earlier ones in that place."


def network_figures(lesson: Lesson) -> list[str]:
    """Markup for each step. The stacks need no model, so they are there while it loads."""
    try:
        if parser := models.if_ready():
            return _figures(lesson, parser)
        remark = "The probabilities will appear once the model has loaded."
        with st.container(key="waiting"):
            models.rerun_when_ready()
    except InputError as error:
        remark = f"No probabilities: {message(error)}"
    return [stack_lstms_svg(state) + _beside(f"<p>{escape(remark)}</p>") for state in lesson.trace.states]


@lru_cache(maxsize=16)
def _figures(lesson: Lesson, parser: Parser) -> list[str]:
    trace = lesson.trace
    if parser.system.variant != trace.system.variant:
        raise InputError(
            f"this lesson needs a {trace.system.variant} model, not a {parser.system.variant} one"
        )
    runs = {
        blank: parser.trace(trace.sentence, prefix=trace.actions, blank=blank).scores or ()
        for blank in (None, *stack_names(trace.system), "A")
    }
    tables = [
        _table({blank: scores[step] for blank, scores in runs.items()}, action)
        for step, action in enumerate(trace.actions)
    ]
    tables.append("<p>The parse is finished, so there is nothing to choose.</p>")
    return [stack_lstms_svg(state) + _beside(table) for state, table in zip(trace.states, tables)]


def _table(columns: Mapping[str | None, Scores], oracle: Action) -> str:
    whole = columns[None]
    highest = {action: max(scores[action] for scores in columns.values()) for action in whole}
    ranked = sorted(whole, key=lambda action: (action != oracle, -highest[action]))[:MOST_ACTIONS]
    rows = []
    for action in sorted(ranked, key=whole.__getitem__, reverse=True):
        cells = []
        for blank, scores in columns.items():
            change = round(100 * scores[action]) - round(100 * whole[action])
            cells.append(
                f'<td class="{"best" if action == next(iter(scores)) else ""}" data-blank="{blank or ""}" '
                f'style="--share:{scores[action]:.5%}">{scores[action]:.0%}'
                f"{f'<small>{change:+}</small>' if change else ''}</td>"
            )
        side, mark = "role" if action.transition.is_semantic else "syntax", " ◆" * (action == oracle)
        name = f"{action.transition}{mark}<small>{escape(action.label)}</small>"
        rows.append(f'<tr class="{side}"><th>{name}</th>{"".join(cells)}</tr>')
    headings = "".join(f"<th>{f'no {blank}' if blank else 'all'}</th>" for blank in columns)
    return (
        f'<table><thead><tr><th style="width:28%">Next action</th>{headings}</tr></thead>'
        f"<tbody>{''.join(rows)}</tbody></table>"
    )


def _beside(content: str) -> str:
    return f'<div class="blanks">{content}<p>{KEY} ◆ is the oracle\'s action.</p></div>'
