"""The diagram and the stepper as Streamlit components."""

import json
from collections.abc import Callable, Mapping, Sequence
from typing import Any, Literal, NamedTuple

import streamlit as st

from synsem.drawing import assets
from synsem.drawing.frames import Frames
from synsem.ui.page import WEB

TABLE_TAB = "Derivation"

_LIFETIME = (WEB / "lifetime.js").read_text(encoding="utf-8")
_DIAGRAM = {
    "html": '<div class="synsem"></div>',
    "css": assets.diagram_style(),
    "js": assets.diagram_script() + (WEB / "diagram_adapter.js").read_text(encoding="utf-8"),
}
_STEPPER = {
    "css": assets.stepper_style(),
    "js": assets.stepper_script() + (WEB / "stepper_adapter.js").read_text(encoding="utf-8"),
}


class Note(NamedTuple):
    """A line of plain text above the stepper's diagram, with buttons as {id: label}."""

    text: str
    kind: Literal["info", "notice", "wrong", "right"] = "info"
    buttons: Mapping[str, str] | None = None


class Position(NamedTuple):
    step: int
    tab: str | None
    item: int | None = None  # the number of the stack item that was clicked


def show_diagram(svg: str, *, key: str, max_height: str = "70vh", largest_scale: float = 1.15) -> None:
    """Show `drawing.diagram(...)`, scrolled to its highlighted word if it has one."""
    data = {"svg": svg, "maxHeight": max_height, "largestScale": largest_scale}
    mount("synsem_diagram", _DIAGRAM, data, key=key)


def show_stepper(
    frames: Frames,
    *,
    key: str,
    step: int = 0,
    restart: object = None,
    notes: Sequence[Note] = (),
    tabs: Sequence[str] = (),
    on_choose: Callable[[int, str], None] | None = None,
    on_button: Callable[[str, int], None] | None = None,
    **options: object,
) -> Position:
    """Show `drawing.frames(...)`. The stepper goes to `step` whenever `step` or `restart` changes.

    `on_choose(step, action)` and `on_button(id, step)` run before the page does, as Streamlit's callbacks do.
    `options` are those of `mountStepper` and of web/stepper_adapter.js, under their JavaScript names.
    """

    def chosen() -> None:
        if on_choose and (event := st.session_state[key].get("chosen")):
            on_choose(int(event["step"]), str(event["action"]))

    def pressed() -> None:
        if on_button and (event := st.session_state[key].get("pressed")):
            on_button(str(event["id"]), int(event["step"]))

    data = {
        "frames": json.dumps(frames, separators=(",", ":")),
        "step": step,
        "start": _start(step, restart),
        "notes": [note._asdict() for note in notes],
        "options": {"tabs": list(tabs), "choose": on_choose is not None, **options},
    }
    callbacks = {"on_chosen_change": chosen, "on_pressed_change": pressed, "on_place_change": lambda: None}
    mount("synsem_stepper", _STEPPER, data, key=key, **callbacks)
    return position(key, step, restart, tabs)


def position(key: str, step: int = 0, restart: object = None, tabs: Sequence[str] = ()) -> Position:
    """Where a stepper last said it was. It says so when a tab of the page's is open, when a step lacks its
    choices, and when the popover that the selector `stepMenu` names is open or about to be."""
    place = (st.session_state.get(key) or {}).get("place") or {}
    tab = place.get("tab", tabs[0] if tabs else None)
    if place.get("start") != _start(step, restart):
        return Position(step, tab)
    return Position(int(place["step"]), tab, place.get("item"))


def _start(step: int, restart: object) -> str:
    return f"{step} {restart}"


def mount(name: str, sources: Mapping[str, str], data: object, **arguments: Any) -> None:
    # Registered on use rather than on import, because a test may start several runtimes in one process.
    component = st.components.v2.component(
        name, html=sources.get("html"), css=sources["css"], js=_LIFETIME + sources["js"]
    )
    # Streamlit would import pandas to look for tables in a bare dictionary.
    component(data=[data], **arguments)
