"""The stepper as lessons and exercises use it; web/tutor.js is the other half."""

import json
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

import streamlit as st

from synsem.drawing import assets
from synsem.drawing.frames import Frames
from synsem.ui.components import Note, mount

WEB = Path(__file__).with_name("web")
_SOURCES = {
    "css": assets.stepper_style() + (WEB / "tutor.css").read_text(encoding="utf-8"),
    "js": assets.stepper_script() + (WEB / "tutor.js").read_text(encoding="utf-8"),
}

OnEvent = Callable[[str, str, int], None]


def show_tutor(
    frames: Frames,
    *,
    key: str,
    start: str,
    step: int = 0,
    notes: Mapping[int, Sequence[Note]],
    figures: Sequence[str] = (),
    on_event: OnEvent | None = None,
    **options: object,
) -> None:
    """The stepper goes to `step` whenever `start` changes, and shows each step's own notes and figure.

    `on_event(kind, value, step)` hears of an "action" or a "button", and must lead to a new `start`:
    until then the browser holds further keys back. Figures are markup, which the caller has escaped.
    """

    def happened() -> None:
        if on_event and (event := st.session_state[key].get("event")):
            on_event(str(event["kind"]), str(event["value"]), int(event["step"]))

    data = {
        "frames": json.dumps(frames, separators=(",", ":")),
        "start": start,
        "step": step,
        "notes": {at: [note._asdict() for note in lines] for at, lines in notes.items()},
        "figures": list(figures),
        "options": {"plays": on_event is not None, **options},
    }
    mount("synsem_tutor", _SOURCES, data, key=key, on_event_change=happened)
