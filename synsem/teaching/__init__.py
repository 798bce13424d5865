"""Lessons, exercises and marks. Nothing here needs Streamlit, and nothing loads a model."""

from synsem.teaching.making import make_set, read_set
from synsem.teaching.marking import Answers, mark_class
from synsem.teaching.sets import Exercise, ExerciseSet, Settings
from synsem.teaching.tasks import Task

__all__ = ["Answers", "Exercise", "ExerciseSet", "Settings", "Task", "make_set", "mark_class", "read_set"]
