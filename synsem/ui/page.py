"""What every page begins with. A link can open any page first, so none relies on app.py having run."""

import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator
from streamlit.errors import StreamlitPageNotFoundError

from synsem.drawing.palette import DARK, LIGHT, css_variables
from synsem.errors import InputError
from synsem.folders import APP_FOLDER
from synsem.ui import url
from synsem.ui.text import show_error
from synsem.ui.visitor import remember_guest

WEB = Path(__file__).with_name("web")


@contextmanager
def page(title: str) -> Iterator[DeltaGenerator]:
    """Set the page up, and show an InputError from its body as a message.

    Yields the right-hand end of the navigation bar, which has room for a few of the page's own controls.
    """
    url.arrive()
    st.set_page_config(f"{title} · synsem", (WEB / "icon.svg").read_text(encoding="utf-8"), layout="wide")
    st.html(f"<style>{css_variables('.stApp')}{(WEB / 'page.css').read_text(encoding='utf-8')}</style>")
    with st.container(key="navigation", horizontal=True, vertical_alignment="center", gap="xxsmall"):
        st.html('<span class="wordmark"><b>syn</b><b>sem</b></span>', width="content")
        for name, script in _pages().items():
            link = st.container(key="current-page" if name == title else None, width="content")
            with suppress(StreamlitPageNotFoundError):  # a page that was run by itself has no others
                link.page_link(script, label=name)
        tools = st.container(
            horizontal=True, horizontal_alignment="right", vertical_alignment="center", gap="xsmall"
        )
    remember_guest()
    try:
        yield tools
    except InputError as error:
        show_error(error)


def row(key: str | None = None) -> DeltaGenerator:
    """A row of controls, such as the pickers."""
    return st.container(key=key, horizontal=True, vertical_alignment="center", gap="xsmall")


def menu(label: str, key: str, **options: Any) -> DeltaGenerator:
    """A popover that the browser opens by itself, at once, and that a callback can shut with `close_menu`.

    One that told the server (`on_change="rerun"`) could be shut by the late answer to an earlier click.
    """
    return st.popover(label, key=f"{key}-{st.session_state.get(f'{key}-closed', 0)}", **options)


def close_menu(key: str) -> None:
    st.session_state[f"{key}-closed"] = st.session_state.get(f"{key}-closed", 0) + 1


def colours() -> dict[str, str]:
    """The palette for the visitor's theme, for Plotly and Graphviz."""
    return DARK if st.context.theme.type == "dark" else LIGHT


def _pages() -> dict[str, str]:
    """Pages by name: pages/2_Oracle.py is "Oracle"."""
    scripts = sorted((APP_FOLDER / "pages").glob("[!_.]*.py"))
    names = {re.sub(r"^\d+_", "", path.stem).replace("_", " "): f"pages/{path.name}" for path in scripts}
    return {"Debugger": "app.py", **names}
