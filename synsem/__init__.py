"""A joint syntactic-semantic transition parser with stack LSTMs."""

from synsem.errors import InputError
from synsem.formats import read, write
from synsem.scoring import evaluate
from synsem.sentence import NOTEBOOK_VIEWS, Arc, Predicate, Sentence
lazy from synsem.drawing.figures import parse_svg as _parse_svg
lazy from synsem.drawing.offline import stepper_frame as _stepper_frame
lazy from synsem.parser import Parser
lazy from synsem.training.run import train
lazy from synsem.transitions import Action, Trace, oracle_trace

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

# The lambdas keep the imports lazy.
NOTEBOOK_VIEWS["sentence"] = lambda sentence: _parse_svg(sentence)
NOTEBOOK_VIEWS["trace"] = lambda trace: _stepper_frame(trace)
