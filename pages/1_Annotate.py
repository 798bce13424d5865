"""Correct parses, and export them as gold data."""

from synsem.ui.annotate.view import show_annotate
from synsem.ui.page import page

with page("Annotate") as tools:
    show_annotate(tools)
