"""The debugger, and the way into the app: `streamlit run app.py`."""

from synsem.ui.debugger.view import show_debugger
from synsem.ui.page import page

with page("Debugger") as tools:
    show_debugger(tools)
