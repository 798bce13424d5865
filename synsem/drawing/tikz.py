"""A figure for LaTeX's tikz-dependency package, laid out as the SVG is."""

from itertools import pairwise

from synsem.drawing import latex
from synsem.drawing.arcs import DrawnArc
from synsem.drawing.figures import Figure
from synsem.drawing.layout import LABEL_SIZE, Layout, Route, lay_out, words_in_order
from synsem.drawing.palette import LIGHT
from synsem.drawing.svg import LEVEL_HEIGHT, WORD_SIZE
from synsem.drawing.text import shortened, text_width
from synsem.sentence import BLANK, ROOT

POINTS = 0.62  # for each pixel of the layout, which makes its words 10-point type
STYLES = {
    "faint": "edge style={{{layer}!30}}, label style={{text={layer}!30}}",
    "highlight": "edge style={{very thick}}",
    "lifted": "edge style={{dashed}}",
}


def figure_tikz(figure: Figure) -> str:
    """A document of its own. Its body can be pasted into any other that loads tikz-dependency."""
    sentence, senses = figure.sentence, figure.sentence.senses
    forms = words_in_order(sentence.forms, figure.arcs, root=bool(figure.captions))
    widths = {
        word: max(text_width(form, WORD_SIZE * 1.1), text_width(senses.get(word, ""), LABEL_SIZE), 24)
        for word, form in forms.items()
    }
    layout = lay_out(widths, figure.arcs)
    columns = {word: column for column, word in enumerate(forms, 1)}

    cells = [_word(word, form, word in senses) for word, form in forms.items()]
    gaps = [rf" \&[{_length(b - a)},between origins] " for a, b in pairwise(layout.centres.values())]
    rows = ["".join(cell + gap for cell, gap in zip(cells, [*gaps, ""]))]
    if set(senses.values()) - {BLANK}:
        rows.append(r" \& ".join(_sense(senses.get(word, BLANK)) for word in forms))
    # The highest arcs go first, so that their legs pass behind the labels of lower ones.
    routed = sorted(zip(figure.arcs, layout.routes), key=lambda pair: -pair[1].level)
    lines = [
        *(rf"\definecolor{{{name}}}{{HTML}}{{{LIGHT[name][1:].upper()}}}" for name in ("syntax", "role")),
        *(
            rf"\depstyle{{{name} arc}}{{{side}, edge style={{{name}}}, "
            rf"label style={{draw=none, text={name}}}}}"
            for name, side in (("syntax", "edge above"), ("role", "edge below"))
        ),
        r"\begin{dependency}[edge slant=0pt, edge horizontal padding=0pt]",
        r"  \begin{deptext}",
        *(rf"    {row} \\" for row in rows),
        r"  \end{deptext}",
        *(_edge(arc, route, layout, columns) for arc, route in routed),
    ]
    if figure.front is not None:
        column = columns[figure.front]
        lines.append(
            rf"  \wordgroup[group style={{draw=none, fill=orange!20}}]{{1}}{{{column}}}{{{column}}}{{front}}"
        )
    if figure.captions:
        table = r" \\ ".join(rf"\textbf{{{name}}} & {latex.escape(text)}" for name, text in figure.captions)
        lines += [
            r"  \node[anchor=north west, font=\small] at (current bounding box.south west)",
            rf"    {{\begin{{tabular}}{{@{{}}ll}} {table} \end{{tabular}}}};",
        ]
    body = "%\n".join([*lines, r"\end{dependency}"])
    return latex.document("[border=4pt]{standalone}", ["{tikz-dependency}"], body)


def _word(word: int, form: str, is_predicate: bool) -> str:
    command = r"\textit" if word == ROOT else r"\textbf" if is_predicate else ""
    return f"{command}{{{latex.escape(shortened(form))}}}"


def _sense(sense: str) -> str:
    return "" if sense == BLANK else rf"\textcolor{{role}}{{\scriptsize {latex.escape(shortened(sense))}}}"


def _edge(arc: DrawnArc, route: Route, layout: Layout, columns: dict[int, int]) -> str:
    options = [
        f"{arc.layer} arc",
        f"edge height={_length(LEVEL_HEIGHT * route.level)}",
        f"edge start x offset={_length(route.head_x - layout.centres[arc.head])}",
        f"edge end x offset={_length(route.dependent_x - layout.centres[arc.dependent])}",
        *(STYLES[name].format(layer=arc.layer) for name in arc.classes if name in STYLES),
    ]
    ends = f"{{{columns[arc.head]}}}{{{columns[arc.dependent]}}}"
    return rf"  \depedge[{', '.join(options)}]{ends}{{{latex.escape(shortened(arc.label))}}}"


def _length(pixels: float) -> str:
    return f"{round(pixels * POINTS, 1) + 0:g}pt"
