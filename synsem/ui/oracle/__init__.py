"""The Oracle page."""
