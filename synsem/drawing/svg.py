"""The arc diagram as SVG: syntax above the words, roles below. web/diagram.css gives it its looks."""

import re
from collections.abc import Iterable, Mapping, Sequence
from html import escape

from synsem.drawing import assets
from synsem.drawing.arcs import DrawnArc, arcs_of
from synsem.drawing.layout import LABEL_SIZE, Route, label_width, lay_out, words_in_order
from synsem.drawing.palette import LIGHT
from synsem.drawing.text import is_right_to_left, printable, shortened, text_width
from synsem.sentence import BLANK, ROOT, Sentence

WORD_SIZE = 17
WORD_HEIGHT = 28
LINE_HEIGHT = 15  # of a tag or a sense under a word
LEVEL_HEIGHT, LOW_LEVEL_HEIGHT = 22, 17  # a tall diagram packs its arcs closer
MOST_ROOMY_LEVELS = 7
MARGIN = 13
RADIUS = 6


def diagram(
    sentence: Sentence,
    arcs: Sequence[DrawnArc] | None = None,
    *,
    word_classes: Mapping[int, Iterable[str]] | None = None,
    tags: bool = False,
    root: bool = False,
) -> str:
    """An `<svg>` of the sentence with these arcs (by default its own), well formed or not.

    The root stands after the last word, as it does in the buffer, if an arc needs it or `root` is set.
    """
    arcs = arcs_of(sentence) if arcs is None else arcs
    senses = sentence.senses
    forms, right_to_left = words_in_order(sentence.forms, arcs, root), is_right_to_left(sentence.forms)

    captions: dict[str, Mapping[int, str]] = {}
    if tags:
        pairs = enumerate(zip(sentence.upos, sentence.xpos), 1)
        captions["tag"] = {word: xpos if upos == BLANK else upos for word, (upos, xpos) in pairs}
    if senses:
        captions["sense"] = senses
    widths = {
        word: max(
            text_width(form, WORD_SIZE * (1.06 if word in senses else 1)) + 12,
            *(text_width(line.get(word, ""), LABEL_SIZE) for line in captions.values()),
            24,
        )
        for word, form in forms.items()
    }
    layout = lay_out(widths, arcs)

    above, below = (
        max((route.level for arc, route in zip(arcs, layout.routes) if arc.layer == layer), default=0)
        for layer in ("syntax", "role")
    )
    rise = LEVEL_HEIGHT if above + below <= MOST_ROOMY_LEVELS else LOW_LEVEL_HEIGHT
    top = MARGIN + rise * above
    bottom = top + WORD_HEIGHT + LINE_HEIGHT * len(captions) + (3 if captions else 0)
    width, height = round(layout.width), bottom + rise * below + MARGIN
    # The highest arcs go first, so that their legs pass behind the labels of lower ones.
    routed = sorted(zip(arcs, layout.routes), key=lambda pair: -pair[1].level)
    parts = [_arc(arc, route, top if arc.layer == "syntax" else bottom, rise, forms) for arc, route in routed]
    for word, form in forms.items():
        classes = ["root"] if word == ROOT else ["predicate"] if word in senses else []
        classes += (word_classes or {}).get(word, ())
        lines = {name: line.get(word, BLANK) for name, line in captions.items()}
        parts.append(_word(word, form, lines, classes, (layout.centres[word], top), widths[word]))
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" class="synsem-diagram" width="{width}" height="{height}" '
        f'viewBox="0 0 {width} {height}" data-direction="{"rtl" if right_to_left else "ltr"}" role="group" '
        f'aria-label="Arc diagram: {_text(shortened(" ".join(sentence.forms), 200))}">{"".join(parts)}</svg>'
    )


def svg_file(svg: str) -> str:
    """A diagram with its styles inside it, in plain light colours that any SVG viewer understands."""
    style = re.sub(r"var\(--([a-z-]+)\)", lambda match: LIGHT[match[1]], assets.read("diagram.css"))
    start, _, rest = svg.partition(">")
    backdrop = f'<rect width="100%" height="100%" fill="{LIGHT["paper"]}"/>'
    return f"{start}><style>{escape(style, quote=False)}</style>{backdrop}{rest}\n"


def _word(
    word: int, form: str, lines: Mapping[str, str], classes: list[str], at: tuple[float, float], width: float
) -> str:
    captions = "".join(
        f'<text class="{name}" y="{WORD_HEIGHT - 2 + LINE_HEIGHT * row}">{_text(shortened(line))}</text>'
        for row, (name, line) in enumerate(lines.items(), 1)
        if line != BLANK
    )
    title = f"<title>{_text(form)}</title>" if shortened(form) != form else ""
    return (
        f'<g class="{_text(" ".join(["word", *classes]))}" data-word="{word}" '
        f'transform="translate({at[0]:.1f} {at[1]})">{title}'
        f'<rect x="{-width / 2:.1f}" y="1" width="{width:.1f}" height="{WORD_HEIGHT - 2}" rx="6"/>'
        f'<text class="form" y="20">{_text(shortened(form))}</text>{captions}</g>'
    )


def _arc(arc: DrawnArc, route: Route, base: int, rise: int, forms: Mapping[int, str]) -> str:
    away = -1 if arc.layer == "syntax" else 1
    start, end = round(route.head_x, 1), round(route.dependent_x, 1)
    y = base + away * (rise * route.level + 2)
    dx, dy = RADIUS if start < end else -RADIUS, away * RADIUS
    line = f"M{start} {base}V{y - dy}q0 {dy} {dx} {dy}H{end - dx:.1f}q{dx} 0 {dx} {-dy}V{base + away * 6}"
    middle, width = (start + end) / 2, label_width(arc.label)
    data = {"layer": arc.layer, "head": arc.head, "dependent": arc.dependent, "label": arc.label}
    attributes = " ".join(
        f'data-{name}="{_text(value)}"' for name, value in {**data, **(arc.data or {})}.items()
    )
    title = arc.title or f"{arc.label}: {forms[arc.head]} → {forms[arc.dependent]}"
    group = (
        f'<g class="{_text(" ".join(["arc", arc.layer, *arc.classes]))}" {attributes}>'
        f'<title>{_text(title)}</title><path class="reach" d="{line}"/><path class="line" d="{line}"/>'
        f'<path class="tip" d="M{end} {base}l-3.6 {away * 7}h7.2z"/>'
        f'<rect x="{middle - width / 2:.1f}" y="{y - 7.5}" width="{width:.1f}" height="15" rx="7.5"/>'
        f'<text x="{middle:.1f}" y="{y + 4}">{_text(shortened(arc.label))}</text></g>'
    )
    return f'<a href="{_text(arc.href)}">{group}</a>' if arc.href else group


def _text(value: object) -> str:
    return escape(printable(str(value)))
