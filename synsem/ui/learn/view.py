"""The Learn page's four views: two for students, two for teachers."""

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from synsem.ui import models, picker, url
from synsem.ui.learn.builder import show_builder
from synsem.ui.learn.desk import Desk
from synsem.ui.learn.lessons import show_lesson
from synsem.ui.learn.marks import show_marks
from synsem.ui.learn.practice import show_practice
from synsem.ui.learn.sharing import show_fault
from synsem.ui.learn.stepper import WEB

VIEWS = {
    "lessons": ("Lessons", show_lesson),
    "exercises": ("Be the parser", show_practice),
    "make": ("Make a set", show_builder),
    "mark": ("Mark", show_marks),
}


def show_learn(tools: DeltaGenerator) -> None:
    st.html(WEB / "learn.css")
    view = st.query_params.get("view", "")
    view = view if view in VIEWS else "lessons"
    with tools:
        titles = {name: title for name, (title, _) in VIEWS.items()}
        picker.switch("View", titles, view, lambda it: url.update(view=it), key="learn-view")
    desk = Desk.open()
    with st.container(key="learn-fault"):
        show_fault()
    VIEWS[view][1](desk)
    models.warm_up()
