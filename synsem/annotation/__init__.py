"""Correcting parses under pins, and the workspace that keeps the work. Nothing here imports torch."""

from synsem.annotation.assistant import Assistant
from synsem.annotation.draft import Draft, Scheme
from synsem.annotation.editor import Editor
from synsem.annotation.exporting import export
from synsem.annotation.importing import import_sentences
from synsem.annotation.workspace import Workspace

__all__ = ["Assistant", "Draft", "Editor", "Scheme", "Workspace", "export", "import_sentences"]
