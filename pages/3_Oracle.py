"""What the oracle derives of a corpus, and why it fails where it does."""

from synsem.ui.oracle.view import show_oracle
from synsem.ui.page import page

with page("Oracle") as tools:
    show_oracle(tools)
