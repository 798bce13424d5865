"""What a callback or a form has to say once the page has run again."""

import streamlit as st

from synsem.ui.text import escape

KEY = "annotate-notice"
# At the top, a toast would cover Accept and the Saved mark.
TOASTS_BELOW = "<style>[data-testid=stToastContainer] { top: auto; bottom: 1rem }</style>"


def leave(title: str, first: str, *details: str) -> None:
    st.session_state[KEY] = title, first, details


def show() -> None:
    """One line passes by itself. More have to be read."""
    st.html(TOASTS_BELOW)
    match st.session_state.pop(KEY, None):
        case (_, first, ()):
            st.toast(escape(first), icon=":material/check_circle:")
        case (title, first, details):
            text = "\n".join([escape(first), *(f"- {escape(line)}" for line in details)])
            st.dialog(title, width="medium")(_details)(text)


def _details(text: str) -> None:
    st.markdown(text)
