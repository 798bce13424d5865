"""A joint syntactic-semantic transition parser with stack LSTMs."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from synsem.errors import InputError
from synsem.formats import read, write
from synsem.scoring import evaluate
from synsem.sentence import NOTEBOOK_VIEWS, Arc, Predicate, Sentence

if TYPE_CHECKING:
    from synsem.parser import Parser
    from synsem.training.run import train
    from synsem.transitions import Action, Trace, oracle_trace

__all__ = [
    "Action",
    "Arc",
    "InputError",
    "Parser",
    "Predicate",
    "Sentence",
    "Trace",
    "evaluate",
    "oracle_trace",
    "read",
    "train",
    "write",
]

# Imported on first use: torch alone takes over a second.
_HOMES = {
    "Parser": "parser",
    "train": "training.run",
    "Action": "transitions",
    "Trace": "transitions",
    "oracle_trace": "transitions",
}

NOTEBOOK_VIEWS["sentence"] = lambda sentence: import_module("synsem.drawing.figures").parse_svg(sentence)
NOTEBOOK_VIEWS["trace"] = lambda trace: import_module("synsem.drawing.offline").stepper_frame(trace)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'synsem' has no attribute {name!r}")
    return getattr(import_module(f"synsem.{_HOMES[name]}"), name)
