"""The parser's state as an immutable value."""

import threading
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, fields
from operator import attrgetter
from typing import Literal, NamedTuple, Self

from synsem.errors import InputError
from synsem.sentence import ROOT, Arc, Sentence
from synsem.transitions import rules
from synsem.transitions.actions import ROLE_TRANSITIONS, Action, System
from synsem.transitions.reasons import EXPLANATIONS
from synsem.transitions.records import NOTHING, B, Cell, Configuration, Heap, Item, Used
from synsem.transitions.rules import M_FETCH, M_LEFT, M_RIGHT, M_SELF, M_SHIFT, S_LEFT, S_RIGHT, Transition

# States that branch from one another append to one heap, perhaps from several browser tabs.
_APPENDING = threading.Lock()
_values = attrgetter(*(field.name for field in fields(Configuration)))


class IllegalAction(InputError):
    """An action was tried in a state that forbids it."""


class Fragment(NamedTuple):
    """A stack item: a bare word, or `head` composed with `dependent` (or a sense) under `label`."""

    heap: Heap
    number: int

    def __hash__(self) -> int:
        return self.number

    def __repr__(self) -> str:
        return f"Fragment(word={self.word}, made_by={self.made_by})"

    @property
    def word(self) -> int:
        return self.heap.items[self.number].word

    @property
    def made_by(self) -> Action | None:
        item = self.heap.items[self.number]
        return None if item.made_by == NOTHING else Action(item.made_by, item.label)

    @property
    def head(self) -> Fragment | None:
        return self._part(self.heap.items[self.number].head)

    @property
    def dependent(self) -> Fragment | None:
        return self._part(self.heap.items[self.number].dependent)

    def _part(self, number: int) -> Fragment | None:
        return None if number == NOTHING else Fragment(self.heap, number)


@dataclass(frozen=True, slots=True, eq=False, repr=False)
class State:
    """S, M and B after some actions. `apply` takes constant time and leaves this state as it is."""

    sentence: Sentence
    system: System
    configuration: Configuration
    heap: Heap
    previous: State | None = None
    action: Action | None = None  # the action that led here
    step: int = 0

    @classmethod
    def initial(cls, sentence: Sentence, system: System) -> Self:
        """The state before any action. Of the annotation, only the predicates' positions are read."""
        predicates = sentence.senses if system.has_roles else {}
        configuration, heap = configure(system), Heap(defaultdict(Item), defaultdict(Cell), Used())
        rules.start(configuration, heap, [word in predicates for word in range(1, len(sentence) + 1)])
        return cls(sentence, system, configuration, heap)

    @property
    def is_final(self) -> bool:
        return self.configuration.b == B

    @property
    def phase(self) -> Literal["syntactic", "semantic"]:
        return "semantic" if self.configuration.semantic_phase else "syntactic"

    @property
    def s(self) -> tuple[Fragment, ...]:
        """S, top first."""
        return self._fragments(self.configuration.s)

    @property
    def m(self) -> tuple[Fragment, ...]:
        """M, top first."""
        return self._fragments(self.configuration.m)

    @property
    def b(self) -> tuple[Fragment, ...]:
        """B, front first."""
        return self._fragments(self.configuration.b)

    @property
    def top(self) -> int:
        """The word on top of the stack whose turn it is, or NOTHING."""
        now = self.configuration
        return self.heap.cells[now.m if now.semantic_phase else now.s].word

    @property
    def front(self) -> int:
        """The word at the front of B, or NOTHING."""
        return self.heap.cells[self.configuration.b].word

    @property
    def actions(self) -> list[Action]:
        """The actions that led here, first to last."""
        actions, state = [], self
        while state.previous and state.action:
            actions.append(state.action)
            state = state.previous
        return actions[::-1]

    def cells(self, top: int) -> Iterator[Cell]:
        """The cells of a stack from `top` down, as in `state.cells(state.configuration.m)`."""
        while (cell := self.heap.cells[top]).depth:
            yield cell
            top = cell.below

    def name(self, word: int) -> str:
        return "root" if word == ROOT else self.sentence.forms[word - 1]

    def allows(self, transition: Transition, k: int = 0) -> bool:
        return rules.why_not(self.configuration, self.heap, transition, k) == rules.LEGAL

    def allowed(self) -> list[Action]:
        """The legal actions, without labels, except that M-FETCH comes once for each legal k."""
        actions = [Action(transition) for transition in Transition if self.allows(transition)]
        if self.configuration.can_fetch:
            places = range(rules.SHALLOWEST_FETCH, self.heap.cells[self.configuration.m].depth + 1)
            actions += [Action(M_FETCH, str(k)) for k in places if self.allows(M_FETCH, k)]
        return actions

    def why_not(self, action: Action) -> str | None:
        """Why the action is illegal here, as a sentence, or None when it is legal. Any label will do."""
        reason = rules.why_not(self.configuration, self.heap, action.transition, action.k)
        if reason == rules.LEGAL:
            return None
        return EXPLANATIONS[reason].format(
            top=self._quoted(self.top), front=self._quoted(self.front), transition=action.transition
        )

    def arc(self, action: Action) -> Arc | None:
        """The dependency or role that the action would add here."""
        if action.transition in (S_RIGHT, M_RIGHT):
            return Arc(self.top, self.front, action.label)
        if action.transition in (S_LEFT, M_LEFT):
            return Arc(self.front, self.top, action.label)
        return Arc(self.front, self.front, action.label) if action.transition == M_SELF else None

    def roles_at_front(self) -> set[tuple[int, int]]:
        """The predicate and argument of each role made so far in the front's turn."""
        pairs, state = set(), self
        while state.previous and state.action and state.action.transition > M_SHIFT:
            if state.action.transition in ROLE_TRANSITIONS and (arc := state.previous.arc(state.action)):
                pairs.add(arc[:2])
            state = state.previous
        return pairs

    def apply(self, action: Action) -> State:
        if reason := self.why_not(action):
            raise IllegalAction(f"{action} is not allowed after step {self.step}. {reason}")
        configuration = Configuration(*_values(self.configuration))
        with _APPENDING:
            rules.apply(configuration, self.heap, action.transition, action.label, action.k)
        return State(self.sentence, self.system, configuration, self.heap, self, action, self.step + 1)

    def __repr__(self) -> str:
        s, m, b = ([self.name(item.word) for item in stack] for stack in (self.s[::-1], self.m[::-1], self.b))
        return f"State(step={self.step}, S={s}, M={m}, B={b})"

    def _fragments(self, top: int) -> tuple[Fragment, ...]:
        return tuple(Fragment(self.heap, cell.item) for cell in self.cells(top))

    def _quoted(self, word: int) -> str:
        return "" if word == NOTHING else "root" if word == ROOT else f"“{self.name(word)}”"


def configure(system: System) -> Configuration:
    return Configuration(
        has_s=system.has_syntax,
        has_m=system.has_roles,
        single_root=system.single_root,
        can_fetch=system.transitions == "complete",
    )
