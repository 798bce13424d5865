"""Figures for slides and papers: a parse, or one step of a derivation. tikz.py draws the same ones."""

import re
from html import escape
from typing import NamedTuple

from synsem.drawing.arcs import DrawnArc, arcs_of
from synsem.drawing.frames import built_arcs, sentence_at
from synsem.drawing.palette import LIGHT
from synsem.drawing.svg import diagram, svg_file
from synsem.drawing.table import stack_names
from synsem.drawing.text import isolated, printable, shortened, text_width
from synsem.errors import InputError
from synsem.sentence import Sentence
from synsem.transitions import State, Trace

MOST_WORDS = 12  # of a stack, in a caption
CAPTION_SIZE, CAPTION_HEIGHT, CAPTION_INDENT = 14, 20, 84


class Figure(NamedTuple):
    sentence: Sentence
    arcs: list[DrawnArc]
    front: int | None = None  # the word to highlight
    captions: tuple[tuple[str, str], ...] = ()  # lines under the diagram, each with its heading


def parse_figure(sentence: Sentence) -> Figure:
    return Figure(sentence, arcs_of(sentence))


def step_figure(trace: Trace, step: int) -> Figure:
    """The state after `step` actions. Later arcs are faint, so a run of slides keeps one layout."""
    state = state_at(trace, step)
    arcs = []
    for arc in built_arcs(trace):
        data: dict = dict(arc.data or {})
        if step >= data.get("until", step + 1) or ("restored" in arc.classes and step < data["step"]):
            continue
        time = ["faint"] if data["step"] > step else ["highlight"] if data["step"] == step else []
        arcs.append(arc._replace(classes=(*arc.classes, *time)))
    stacks = ((name, _stack(state, name)) for name in stack_names(trace.system))
    captions = ((f"step {step}", str(state.action or "start")), *stacks)
    return Figure(sentence_at(trace, step), arcs, None if state.is_final else state.front, captions)


def parse_svg(sentence: Sentence) -> str:
    return figure_svg(parse_figure(sentence))


def state_at(trace: Trace, step: int) -> State:
    if not 0 <= step <= len(trace.actions):
        raise InputError(f"there is no step {step}: this derivation runs from 0 to {len(trace.actions)}")
    return trace.states[step]


def figure_svg(figure: Figure) -> str:
    """A file that any SVG viewer shows."""
    classes = {} if figure.front is None else {figure.front: ["highlight"]}
    picture = diagram(figure.sentence, figure.arcs, word_classes=classes, root=bool(figure.captions))
    if not figure.captions:
        return svg_file(picture)
    width, top = map(int, re.findall(r'(?:width|height)="(\d+)"', picture)[:2])
    lines = []
    for row, (heading, text) in enumerate(figure.captions, 1):
        y = top + CAPTION_HEIGHT * row - 6
        lines.append(
            f'<text x="14" y="{y}" font-weight="700">{heading}</text>'
            f'<text x="{CAPTION_INDENT}" y="{y}">{escape(printable(text))}</text>'
        )
        words = sum(text_width(f"{word} ", CAPTION_SIZE) for word in text.split())
        width = max(width, round(CAPTION_INDENT + words))
    height = top + CAPTION_HEIGHT * len(lines) + 8
    return svg_file(
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
        f'viewBox="0 0 {width} {height}">{picture}<g fill="{LIGHT["ink"]}" font-size="{CAPTION_SIZE}" '
        f'font-family="Helvetica, Arial, sans-serif">{"".join(lines)}</g></svg>'
    )


def _stack(state: State, name: str) -> str:
    """As in Figure 3: S and M from the bottom up, and B from its front."""
    items = getattr(state, name.lower())
    words = [isolated(shortened(state.name(item.word))) for item in items[:MOST_WORDS]]
    words += ["…"] * (len(items) > MOST_WORDS)
    return f"[{' '.join(words if name == 'B' else reversed(words))}]"
