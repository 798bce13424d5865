"""What to draw: arcs with their styles, apart from where they go on the page."""

from collections.abc import Mapping
from typing import Literal, NamedTuple

from synsem.sentence import Sentence

Layer = Literal["syntax", "role"]


class DrawnArc(NamedTuple):
    layer: Layer
    head: int
    dependent: int
    label: str
    classes: tuple[str, ...] = ()  # styles from web/diagram.css: highlight, faint, wrong, missing...
    data: Mapping[str, object] | None = None  # further data-* attributes
    title: str = ""  # the tooltip
    href: str = ""  # makes the arc a link


def arcs_of(sentence: Sentence, *classes: str) -> list[DrawnArc]:
    """The sentence's dependencies and roles, all in one style."""
    dependencies = [DrawnArc("syntax", *arc, classes) for arc in sentence.dependencies]
    return dependencies + [DrawnArc("role", *arc, classes) for arc in sentence.roles]
