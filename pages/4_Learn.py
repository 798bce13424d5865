"""Lessons, exercises, and a teacher's tools for making and marking them."""

from synsem.ui.learn.view import show_learn
from synsem.ui.page import page

with page("Learn") as tools:
    show_learn(tools)
