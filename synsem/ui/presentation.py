"""Presentation mode: the stepper alone, in large type. It is `present=1` in the URL."""

import streamlit as st

from synsem.ui import url
from synsem.ui.page import WEB


def is_on() -> bool:
    return st.query_params.get("present") == "1"


def start_button() -> None:
    st.button(
        "Present: large type, and nothing but the parse",
        icon=":material/co_present:",
        key="icon-only-present",
        on_click=lambda: url.update(present=1),
    )


def apply() -> None:
    """Call it after the stepper. Only styles change, so the stepper stays at its step."""
    if is_on():
        st.html(WEB / "presentation.css")
        st.button(
            "Stop presenting",
            icon=":material/close:",
            key="icon-only-stop-presenting",
            type="tertiary",
            shortcut="Esc",
            on_click=lambda: url.update(present=None),
        )
