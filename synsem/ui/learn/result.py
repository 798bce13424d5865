"""A finished exercise: the student's parse and mark beside the model's."""

from functools import lru_cache
from typing import TYPE_CHECKING

import streamlit as st

from synsem.drawing import diagram
from synsem.errors import InputError
from synsem.teaching import Task
from synsem.teaching.tasks import Mark, drawn
from synsem.transitions import Trace
from synsem.transitions.lifting import plain
from synsem.ui import models
from synsem.ui.components import show_diagram
from synsem.ui.text import counted, escape, message

if TYPE_CHECKING:
    from synsem.parser import Parser


def show_comparison(task: Task, trace: Trace) -> None:
    left, right = st.columns(2, border=True)
    with left:
        show_marked(task, trace, "You", "your-parse")
    with right:
        try:
            if parser := models.if_ready():
                show_marked(task, _model_trace(task, parser), "The model", "model-parse")
                if caveat := _caveat(task, parser):
                    st.caption(caveat)
            else:
                st.caption("The model's parse will appear once it has loaded.")
                models.rerun_when_ready()
        except InputError as error:
            st.caption(f"The model has no parse to show: {escape(message(error))}")


def show_marked(task: Task, trace: Trace, who: str, key: str) -> None:
    mark = task.mark(trace)
    right = [goal for goal in task.costs.goals if goal not in mark.missing]
    arcs = [*drawn(right), *drawn(mark.wrong, "wrong"), *drawn(mark.missing, "missing")]
    with st.container(key=f"{key}-mark", gap="xsmall"):
        st.markdown(f"**{escape(who)}: {mark.points} of {mark.targets}.** {_summary(mark)}")
        show_diagram(diagram(task.question, arcs), key=key, max_height="50vh")


def _summary(mark: Mark) -> str:
    parts = [f"{counted(len(mark.missing), 'arc')} missing (dashed)"] * bool(mark.missing)
    parts += [f"{counted(len(mark.wrong), 'wrong arc')} (struck out)"] * bool(mark.wrong)
    return f"{', '.join(parts) or 'Every arc is right'}."


@lru_cache(maxsize=256)
def _model_trace(task: Task, parser: Parser) -> Trace:
    """The model sees what the student saw: the words, and which are predicates if the exercise has roles."""
    return parser.trace(task.question, given=None if task.system.has_roles else "words")


def _caveat(task: Task, parser: Parser) -> str | None:
    ours, theirs = task.system, parser.system
    if (ours.has_syntax and not theirs.has_syntax) or (ours.has_roles and not theirs.has_roles):
        return f"This model builds only {theirs.variant}, so the comparison is not fair to it."
    labels = {plain(goal.label) for goal in task.costs.goals}
    if task.set.settings.labelled and (unknown := sorted(labels - {*parser.labels, *parser.roles})):
        return f"The model never learned {escape(', '.join(unknown))}, so the comparison is not fair to it."
    return None
