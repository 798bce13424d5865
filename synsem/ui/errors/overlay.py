"""One sentence with its gold and predicted parses overlaid, and the step behind the chosen error."""

from collections.abc import Iterator
from html import escape as escape_html

import pandas as pd
import streamlit as st

from synsem.analysis.errors.analysis import rows_of
from synsem.analysis.errors.matching import RIGHT
from synsem.analysis.errors.propagation import FOLLOWS
from synsem.drawing import DrawnArc, arcs_of, diagram
from synsem.drawing.arcs import Layer
from synsem.transitions.records import NOTHING
from synsem.ui.components import show_diagram
from synsem.ui.errors.hits import Hits, word_of
from synsem.ui.errors.runs import Run
from synsem.ui.errors.wording import Row, action_text, error_text, percentage, right_action_text


def show_hit(run: Run, hits: Hits, row: Row) -> None:
    if hits.other:
        runs, wrong_in = {"A": run, "B": hits.other}, row.wrong_in.upper()
        _story(runs[wrong_in], row, f"Sentence {row.sentence}, system {wrong_in}.")
        for (name, each), column in zip(runs.items(), st.columns(2, gap="medium")):
            with column, st.container(gap=None):
                st.html(f'<p class="legend">System {name}</p>')
                _overlay(each, row, set(), f"overlay-{name}")
    else:
        _story(run, row, f"Sentence {row.sentence}.")
        marked = None if hits.origins is None else rows_of(hits.origins, row.sentence)
        followers = set() if marked is None else set(marked.index[marked.origin == FOLLOWS])
        _overlay(run, row, followers, "overlay")
    if run.analysis.layers:
        clicks = "Click either kind to open the step that caused it." if run.analysis.model else ""
        st.html(f'<p class="legend"><s>predicted, but wrong</s> <u>gold, but missing</u> {clicks}</p>')


def _story(run: Run, row: Row, title: str) -> None:
    """Links are plain HTML so that they open in this tab, and Back returns to the same hit."""
    links = {}
    if run.analysis.model is None:
        text = "An output file has no steps, so this error cannot be traced to one."
    elif pd.isna(row.step):
        text = _why_no_step(run, row)
        links["Open in the debugger"] = run.link(row.sentence, None)
    else:
        text, right = _step_text(run, row.sentence, row.step)
        links[f"Open step {row.step}"] = run.link(row.sentence, row.step)
        if right:
            links["Force the right action"] = run.link(row.sentence, row.step, right)
    anchors = "".join(f'<a href="{escape_html(href)}">{label}</a>' for label, href in links.items())
    st.html(f'<p class="story"><span>{title} {escape_html(text)}</span>{anchors}</p>')


def _step_text(run: Run, sentence: int, step: int) -> tuple[str, str | None]:
    """What the step did, and the right action if it was another."""
    [taken] = rows_of(run.analysis.steps, sentence).iloc[step : step + 1].itertuples()
    text = f"At step {step} the model chose {action_text(taken.action, taken.label)}"
    text += f" ({percentage(taken.probability)})"
    for fix in rows_of(run.analysis.require_model().corrections, sentence).itertuples():
        if fix.step == step:
            right = action_text(fix.right_action, fix.right_label)
            rank = None if pd.isna(fix.right_rank) else fix.right_rank
            return f"{text}. {right_action_text(right, rank, fix.right_probability)}", right
    return text + (
        ", which cost nothing." if taken.cost == 0 else ". There is no gold parse to judge it by."
    ), None


def _why_no_step(run: Run, error: Row) -> str:
    gold, predicted = run.analysis.gold[error.sentence], run.analysis.predicted[error.sentence]
    predicate = max(error.gold_head, error.head)
    if error.layer == "dependency":
        for problem in gold.tree_problems():
            return f"Its steps cannot be judged, because the gold tree is not well formed: {problem.cause}."
        return "No step lost this arc: it cannot be built, or it was lifted and then put back wrongly."
    if predicate not in predicted.senses:
        return "No step lost this: the tagger missed the predicate before parsing began."
    if error.layer == "sense":
        return "No step caused this: the word was marked as a predicate before parsing began."
    return "No step lost this role: the model's transitions cannot build it together with the others."


def _overlay(run: Run, chosen: Row, followers: set[int], key: str) -> None:
    number = chosen.sentence
    arcs = [
        arc
        for row in rows_of(run.analysis.arcs, number).itertuples()
        for arc in _drawn(run, row, row.Index in followers)
    ]
    judged = {arc.layer for arc in arcs}
    arcs += [arc for arc in arcs_of(run.analysis.predicted[number]) if arc.layer not in judged]
    word = word_of(chosen)
    svg = diagram(run.analysis.predicted[number], arcs, word_classes={word: ["highlight"]}, root=not word)
    show_diagram(svg, key=key, max_height="max(220px, 100vh - 496px)", largest_scale=1.0)


def _drawn(run: Run, row: Row, follows: bool) -> Iterator[DrawnArc]:
    """A wrong sense is drawn as an arc from its word to itself, so that it can be clicked like the rest."""
    layer: Layer = "syntax" if row.layer == "dependency" else "role"
    if row.verdict == RIGHT:
        if row.layer != "sense":
            yield DrawnArc(layer, row.head, row.word, row.label, ("quiet",))
        return
    title, href = error_text(run.analysis.gold[row.sentence], row), ""
    if run.analysis.model:
        step = None if pd.isna(row.step) else row.step
        title += f". {_why_no_step(run, row) if step is None else _step_text(run, row.sentence, step)[0]}"
        href = run.link(row.sentence, step)
    title += " This error follows from an earlier one." * follows
    for head, label, style in ((row.head, row.label, "wrong"), (row.gold_head, row.gold_label, "missing")):
        if head != NOTHING:
            shown = f"({label})" if follows else label
            yield DrawnArc(layer, head, row.word, shown, (style,), None, title, href)
