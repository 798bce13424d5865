"""What a parser gets wrong, and which of its steps caused it."""

from synsem.ui.errors.view import show_errors
from synsem.ui.page import page

with page("Errors") as tools:
    show_errors(tools)
