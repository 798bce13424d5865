"""A derivation as a file. The command line and the app both offer these formats."""

import re
from collections.abc import Callable
from typing import NamedTuple

from synsem.drawing import latex
from synsem.drawing.dot import composition_dot, newest_item
from synsem.drawing.figures import figure_svg, state_at, step_figure
from synsem.drawing.offline import stepper_page
from synsem.drawing.table import derivation_rows
from synsem.drawing.text import text_width
from synsem.drawing.tikz import figure_tikz
from synsem.errors import InputError
from synsem.formats.spreadsheet import csv_text
from synsem.transitions import Trace

NUMERIC = ("step", "probability")
TABLE_WIDTH = 440  # points of text in a row; the stacks wrap to fit


def tsv_table(trace: Trace) -> str:
    return "".join("\t".join(row) + "\n" for row in derivation_rows(trace))


def csv_table(trace: Trace) -> str:
    return csv_text(derivation_rows(trace))


def markdown_table(trace: Trace) -> str:
    header, *rows = ([_markdown(cell) for cell in row] for row in derivation_rows(trace))
    rule = ["--:" if name in NUMERIC else "---" for name in header]
    return "".join(f"| {' | '.join(row)} |\n" for row in (header, rule, *rows))


def latex_table(trace: Trace) -> str:
    header, *rows = derivation_rows(trace)
    # Every width is stated, because longtable would need a second run to find them.
    widths = [max(map(_points, column)) for column in zip(header, *rows)]
    stacks = [width for name, width in zip(header, widths) if len(name) == 1]
    squeeze = min((TABLE_WIDTH - sum(widths) + sum(stacks)) / sum(stacks), 1)
    columns = [
        rf">{{\ragged{'left' if name in NUMERIC else 'right'}\arraybackslash}}"
        f"p{{{max(width * squeeze, min(width, 50)) if len(name) == 1 else width:.0f}pt}}"
        for name, width in zip(header, widths)
    ]
    lines = [
        r"\small",
        rf"\begin{{longtable}}{{{''.join(columns)}}}",
        rf"\toprule {' & '.join(header)} \\ \midrule \endhead",
        r"\bottomrule \endfoot",
        *(" & ".join(map(latex.escape, row)) + r" \\" for row in rows),
        r"\end{longtable}",
    ]
    packages = ["[margin=1.5cm]{geometry}", "{array,booktabs,longtable}"]
    return latex.document("{article}", packages, "\n".join(lines))


def step_composition(trace: Trace, step: int) -> str:
    """The composition tree of the stack item that was composed last."""
    state = state_at(trace, step)
    return composition_dot(state, newest_item(state))


class Export(NamedTuple):
    suffix: str
    write: Callable[[Trace, int], str]
    shows_step: bool = False


EXPORTS = {
    "tsv": Export(".tsv", lambda trace, _: tsv_table(trace)),
    "csv": Export(".csv", lambda trace, _: csv_table(trace)),
    "markdown": Export(".md", lambda trace, _: markdown_table(trace)),
    "latex": Export(".tex", lambda trace, _: latex_table(trace)),
    "html": Export(".html", lambda trace, step: stepper_page(trace, state_at(trace, step).step), True),
    "svg": Export(".svg", lambda trace, step: figure_svg(step_figure(trace, step)), True),
    "tikz": Export(".tex", lambda trace, step: figure_tikz(step_figure(trace, step)), True),
    "dot": Export(".dot", step_composition, True),
}


def export(trace: Trace, format: str, step: int | None = None) -> str:
    """The text of the file. A picture shows the last step unless told otherwise; the page, the first."""
    if format not in EXPORTS:
        raise InputError(f"there is no format {format!r}; choose from {', '.join(EXPORTS)}")
    if step is None:
        step = 0 if format == "html" else len(trace.actions)
    elif not EXPORTS[format].shows_step:
        raise InputError(f"a {format} table holds every step, so it takes no single one")
    return EXPORTS[format].write(trace, step)


def format_for(suffix: str, step: int | None) -> str:
    """What a file's ending asks for. A .tex file is the table, or the picture if a step is named."""
    names = [name for name, each in EXPORTS.items() if each.suffix == suffix.lower()] or ["tsv"]
    return names[0] if step is None else names[-1]


def _points(cell: str) -> float:
    return sum(text_width(f"{word} ", 9.5) for word in cell.split()[:40])


def _markdown(text: str) -> str:
    return re.sub(r"[\\`*_\[\]<>|&$~@]|:(?=//|\w+:)|(?<=www)\.", r"\\\g<0>", " ".join(text.split()))
