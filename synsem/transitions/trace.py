"""A derivation: the actions taken on a sentence, with a model's scores if there was a model."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from synsem.errors import InputError
from synsem.sentence import BLANK, NOTEBOOK_VIEWS, ROOT, Arc, Predicate, Sentence
from synsem.transitions.actions import Action, System
from synsem.transitions.lifting import lower
from synsem.transitions.rules import M_PRED
from synsem.transitions.state import State

Scores = Mapping[Action, float]  # a probability for each legal action that the model knows


class Step(NamedTuple):
    state: State  # before the action
    action: Action
    scores: Scores | None


@dataclass(frozen=True, eq=False)
class Trace:
    sentence: Sentence  # as the parser saw it: with its tags and the positions of its predicates
    system: System
    actions: tuple[Action, ...]
    scores: Sequence[Scores] | None = field(default=None, repr=False)
    finish: Callable[[tuple[Action, ...]], Trace] | None = field(default=None, repr=False)

    @cached_property
    def states(self) -> tuple[State, ...]:
        """The state after each number of actions, from none to all."""
        states = [State.initial(self.sentence, self.system)]
        for action in self.actions:
            states.append(states[-1].apply(action))
        return tuple(states)

    @cached_property
    def steps(self) -> tuple[Step, ...]:
        scores: Sequence[Scores | None] = self.scores or [None] * len(self.actions)
        return tuple(map(Step, self.states, self.actions, scores))

    @cached_property
    def result(self) -> Sentence:
        """The sentence with the parse that the actions build, lifted arcs restored."""
        heads, labels = [ROOT] * len(self.sentence), [BLANK] * len(self.sentence)
        roles: list[Arc] = []
        senses = {}
        for state, action in zip(self.states, self.actions):
            if action.transition == M_PRED:
                senses[state.front] = action.label
            elif arc := state.arc(action):
                if action.transition.is_semantic:
                    roles.append(arc)
                else:
                    heads[arc.dependent - 1], labels[arc.dependent - 1] = arc.head, arc.label
        return assemble(self.sentence, self.system, heads, labels, senses, roles)

    def _repr_html_(self) -> str:
        return NOTEBOOK_VIEWS["trace"](self)

    def correct(self, step: int, action: Action | str) -> Trace:
        """A new trace that takes `action` after the first `step` actions and is finished from there."""
        if self.finish is None:
            raise InputError("this derivation has no model or oracle to finish it")
        if not 0 <= step < len(self.actions):
            raise InputError(f"there is no step {step}: the steps run from 0 to {len(self.actions) - 1}")
        return self.finish((*self.actions[:step], Action.parse(str(action))))


def assemble(
    sentence: Sentence,
    system: System,
    heads: Sequence[int],
    labels: Sequence[str],
    senses: Mapping[int, str],
    roles: Iterable[tuple[int, int, str]],
) -> Sentence:
    """Put the arcs of a finished derivation in place of the sentence's own."""
    heads, labels = lower(heads, labels)
    arguments = defaultdict(list)
    for predicate, word, label in sorted(roles):
        arguments[predicate].append((word, label))
    predicates = tuple([Predicate(word, sense, tuple(arguments[word])) for word, sense in senses.items()])
    return sentence.with_parse(
        tuple(heads) if system.has_syntax else (None,) * len(sentence),
        tuple(labels),
        predicates if system.has_roles else None,
    )
