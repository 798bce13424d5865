"""The transition system and its oracle. Nothing here needs a model."""

from synsem.transitions.actions import Action, System, TransitionSet, Variant
from synsem.transitions.costs import Cost, Costs
from synsem.transitions.goals import ANY, Goal, gold_goals
from synsem.transitions.oracle import Derivation, Oracle, derive, oracle_trace, why_no_oracle
from synsem.transitions.rules import Transition
from synsem.transitions.state import Fragment, IllegalAction, State
from synsem.transitions.trace import Scores, Step, Trace

__all__ = [
    "ANY",
    "Action",
    "Cost",
    "Costs",
    "Derivation",
    "Fragment",
    "Goal",
    "IllegalAction",
    "Oracle",
    "Scores",
    "State",
    "Step",
    "System",
    "Trace",
    "Transition",
    "TransitionSet",
    "Variant",
    "derive",
    "gold_goals",
    "oracle_trace",
    "why_no_oracle",
]
