"""The browser's side of the drawings: plain scripts and styles, joined here in place of a build step."""

from functools import cache
from pathlib import Path

from synsem.drawing.palette import css_variables

FOLDER = Path(__file__).with_name("web")

DIAGRAM_SCRIPTS = ("dom.js", "diagram.js")
STEPPER_SCRIPTS = (*DIAGRAM_SCRIPTS, "stacks.js", "choices.js", "table.js", "controls.js", "stepper.js")
STEPPER_STYLES = ("stepper.css", "controls.css", "panels.css", "choices.css", "table.css")


@cache
def read(name: str) -> str:
    return (FOLDER / name).read_text(encoding="utf-8")


def diagram_script() -> str:
    """Defines `h`, which makes elements, and `mountDiagram`."""
    return "\n".join(map(read, DIAGRAM_SCRIPTS))


def diagram_style() -> str:
    """For anything inside an element of class `synsem`."""
    return css_variables(".synsem") + read("base.css") + read("diagram.css")


def stepper_script() -> str:
    """Defines `mountStepper` as well."""
    return "\n".join(map(read, STEPPER_SCRIPTS))


def stepper_style() -> str:
    return diagram_style() + "".join(map(read, STEPPER_STYLES))
