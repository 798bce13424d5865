"""Actions, and the settings that say which of them a parser has."""

from dataclasses import dataclass
from typing import Literal, NamedTuple, Self

from synsem.errors import InputError
from synsem.sentence import ROOT, Sentence
from synsem.transitions.rules import M_FETCH, M_LEFT, M_PRED, M_RIGHT, M_SELF, S_LEFT, S_RIGHT, Transition

Variant = Literal["joint", "syntax", "semantics", "hybrid"]
TransitionSet = Literal["paper", "complete"]

DEPENDENCY_TRANSITIONS = (S_RIGHT, S_LEFT)
ROLE_TRANSITIONS = (M_RIGHT, M_LEFT, M_SELF)
LABELLED_TRANSITIONS = (*DEPENDENCY_TRANSITIONS, *ROLE_TRANSITIONS, M_PRED, M_FETCH)

_BY_NAME = {str(transition): transition for transition in Transition}


class Action(NamedTuple):
    """A transition with its label: a relation, a role, a sense, or the k of M-FETCH."""

    transition: Transition
    label: str = ""

    def __str__(self) -> str:
        return f"{self.transition}({self.label})" if self.label else str(self.transition)

    @property
    def k(self) -> int:
        return int(self.label) if self.transition == M_FETCH else 0

    @classmethod
    def parse(cls, text: str) -> Self:
        """The inverse of `str`: `Action.parse("S-LEFT(nsubj)")`."""
        name, bracket, rest = text.strip().partition("(")
        transition, label = _BY_NAME.get(name.upper()), rest.removesuffix(")")
        if transition is None or (bracket and not rest.endswith(")")):
            raise InputError(f"{text!r} is not an action; actions look like S-SHIFT or M-LEFT(ARG0)")
        if bool(label) != (transition in LABELLED_TRANSITIONS):
            raise InputError(f"{transition} takes no label" if label else f"{transition} needs a label")
        if transition == M_FETCH and not (label.isascii() and label.isdigit() and len(label) < 7):
            raise InputError("M-FETCH takes a place on M, as in M-FETCH(3)")
        if any(character in label for character in "\t\r\n"):
            raise InputError("a label cannot hold a tab or a line break")
        return cls(transition, label)


@dataclass(frozen=True)
class System:
    """The settings of the transition system (section 4.2 of the paper has the variants)."""

    variant: Variant = "joint"
    transitions: TransitionSet = "paper"
    single_root: bool = True

    @property
    def has_syntax(self) -> bool:
        return self.variant != "semantics"

    @property
    def has_roles(self) -> bool:
        return self.variant != "syntax"

    @classmethod
    def for_gold(cls, sentence: Sentence, transitions: TransitionSet = "paper") -> Self:
        """The system that derives just the layers this sentence has."""
        variant: Variant = "joint"
        if sentence.predicates is None:
            variant = "syntax"
        elif not sentence.has_syntax:
            variant = "semantics"
        return cls(variant, transitions, single_root=sentence.heads.count(ROOT) <= 1)
