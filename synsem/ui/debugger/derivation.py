"""What the debugger shows of one sentence: the trace, how it compares with the gold parse, and remarks."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING, Any, Literal

from synsem.drawing import arcs_of, choices_at, frames
from synsem.drawing.choices import Choices, rounded
from synsem.drawing.frames import Frames
from synsem.scoring import same_sense
from synsem.sentence import Sentence
from synsem.transitions import (
    Action,
    IllegalAction,
    Oracle,
    State,
    System,
    Trace,
    Transition,
    TransitionSet,
    oracle_trace,
    why_no_oracle,
)
from synsem.transitions.actions import DEPENDENCY_TRANSITIONS, ROLE_TRANSITIONS
from synsem.ui.corpora import Corpus

if TYPE_CHECKING:
    from synsem.parser import Parser

Follow = Literal["model", "oracle"]
Correction = tuple[int, Action]  # after this many steps, take this action

BLOCK = 150  # a long derivation sends its choices three blocks of steps at a time


@dataclass(frozen=True)
class Request:
    corpus: Corpus
    number: int
    follow: Follow
    parser: Parser | None
    transitions: TransitionSet = "paper"
    given: Any = None
    corrections: tuple[Correction, ...] = ()

    @cached_property
    def sentence(self) -> Sentence:
        sentence = self.corpus.items[self.number - 1]
        if not isinstance(sentence, Sentence):
            raise sentence.error
        return sentence


@dataclass(frozen=True, eq=False)
class Derivation:
    request: Request
    trace: Trace
    uncorrected: Trace
    _choices: dict[int, Choices] = field(default_factory=dict)

    @cached_property
    def gold(self) -> Sentence | None:
        """The sentence's own parse, if the trace can be judged against it."""
        request = self.request
        if why_no_oracle(request.sentence):
            return None
        is_comparable = request.follow == "oracle" or (request.parser and shares_scheme(request))
        return request.sentence if is_comparable else None

    @cached_property
    def parse(self) -> Sentence:
        """What to download. Correcting the oracle edits the gold parse, which keeps what no action builds."""
        gold, built, system = self.request.sentence, self.trace.result, self.trace.system
        if self.request.follow == "model":
            return built
        if system.has_syntax:
            derived = self.uncorrected.result
            arcs = zip(
                zip(gold.heads, gold.labels),
                zip(derived.heads, derived.labels),
                zip(built.heads, built.labels),
            )
            heads, labels = zip(*(own if before == after else after for own, before, after in arcs))
            gold = gold.with_arcs(heads, labels)
        if not system.has_roles or built.predicates == self.uncorrected.result.predicates:
            return gold
        roles = defaultdict(list)
        for head, word, label in sorted(
            set(gold.roles) - set(self.uncorrected.result.roles) | set(built.roles)
        ):
            roles[head].append((word, label))
        senses = built.senses
        edited = (
            own._replace(sense=senses[own.word], roles=tuple(roles[own.word]))
            for own in gold.predicates or ()
        )
        return replace(gold, predicates=tuple(edited))

    @cached_property
    def oracle_actions(self) -> list[Action | None]:
        """What the oracle would do at each step, wherever the gold parse has that step's layer."""
        if self.request.follow == "oracle":
            oracle_from = self.request.corrections[-1][0] + 1 if self.request.corrections else 0
        else:
            oracle_from = len(self.trace.actions)
        return [
            action
            if state.step >= oracle_from
            else self._oracle.next_action(state)
            if self._is_judged(state)
            else None
            for state, action in zip(self.trace.states, self.trace.actions)
        ]

    @cached_property
    def probabilities(self) -> list[float | None]:
        """Of each action taken: None where the model does not know it."""
        return [taken for taken, _ in self._scored]

    @cached_property
    def disagreements(self) -> list[int]:
        pairs = enumerate(zip(self._scored, self.oracle_actions))
        return [step for step, ((_, best), oracle) in pairs if oracle and not _same(best, oracle)]

    @cached_property
    def wrong_arcs(self) -> set[tuple[str, int, int]]:
        if self.gold is None:
            return set()
        layers = {"syntax": self.gold.has_syntax, "role": self.gold.predicates is not None}
        return {arc for arc in _arcs_only_in(self.trace.result, self.gold) if layers[arc[0]]}

    def frames_around(self, step: int) -> Frames:
        """The frames, with the choices of the steps near this one."""
        total = len(self.trace.actions)
        first = max(min((step // BLOCK - 1) * BLOCK, total - 3 * BLOCK), 0)
        near = range(first, min(first + 3 * BLOCK, total))
        self._choices.update({at: self._choices_at(at) for at in near if at not in self._choices})
        return self._frames | {"choices": {at: self._choices[at] for at in near}}

    @cached_property
    def _frames(self) -> Frames:
        classes = dict.fromkeys(_arcs_only_in(self.trace.result, self.uncorrected.result), ("changed",))
        shown = frames(self.trace, arc_classes=classes | dict.fromkeys(self.wrong_arcs, ("wrong",)))
        if self.trace.scores:
            shown["probabilities"] = list(map(rounded, self.probabilities))
            shown["disagreements"] = self.disagreements if self.gold else None
        return shown

    @cached_property
    def _scored(self) -> list[tuple[float | None, Action | None]]:
        """The probability of each action taken, and the model's favourite there."""
        pairs = zip(self.trace.scores or (), self.trace.actions)
        return [(scores.get(action), next(iter(scores), None)) for scores, action in pairs]

    @cached_property
    def _oracle(self) -> Oracle:
        gold, system = self.request.sentence, self.trace.system
        return Oracle(gold, system if gold.has_syntax else replace(system, variant="semantics"))

    def _is_judged(self, state: State) -> bool:
        if self.gold is None:
            return False
        return self.gold.has_syntax if state.phase == "syntactic" else self.gold.predicates is not None

    def _choices_at(self, step: int) -> Choices:
        state, scores = self.trace.states[step], self.trace.scores
        return choices_at(
            state,
            scores=scores[step] if scores else None,
            oracle=self.oracle_actions[step],
            costs=self._oracle.costs if self._is_judged(state) else None,
            offered=[self.trace.actions[step], *([] if scores else self._own_labels)],
        )

    @cached_property
    def _own_labels(self) -> list[Action]:
        """With no model to propose labels, the sentence's own are offered."""
        sentence = self.request.sentence
        return [
            Action(transition, label)
            for transitions, arcs in (
                (DEPENDENCY_TRANSITIONS, sentence.dependencies),
                (ROLE_TRANSITIONS, sentence.roles),
            )
            for transition in transitions
            for label in sorted({arc.label for arc in arcs})
        ]


@lru_cache(maxsize=24)
def derivation(request: Request) -> Derivation:
    """Raises IllegalAction if the corrections do not fit the sentence."""
    if request.corrections:
        before = derivation(replace(request, corrections=()))
        trace = before.trace
        for step, action in request.corrections:
            trace = trace.correct(step, action)
        return Derivation(request, _with_scores(trace, request), before.trace)
    if request.parser and request.follow == "model":
        trace = request.parser.trace(request.sentence, given=request.given)
    else:
        trace = _with_scores(oracle_trace(request.sentence, _oracle_system(request)), request)
    return Derivation(request, trace, trace)


def shares_scheme(request: Request) -> bool:
    """Whether the model knows most of the labels in the sentence's corpus."""
    return request.parser is not None and not foreign_labels(request.parser, request.corpus)


@lru_cache(maxsize=24)
def foreign_labels(parser: Parser, corpus: Corpus) -> list[str]:
    """The corpus's labels that the model lacks, if they are most of either layer's."""
    sample = corpus.sample
    layers = (
        ([arc.label for sentence in sample for arc in sentence.dependencies], parser.labels),
        ([arc.label for sentence in sample for arc in sentence.roles], parser.roles),
    )
    foreign: list[str] = []
    for labels, known in layers:
        unknown = [label for label in labels if label not in known]
        if known and len(unknown) > len(labels) / 2:
            foreign += dict.fromkeys(unknown)
    return foreign


def has_layers_of(gold: Sentence, system: System) -> bool:
    return (gold.has_syntax or not system.has_syntax) and (
        gold.predicates is not None or not system.has_roles
    )


def _oracle_system(request: Request) -> System:
    """The model's variant where the sentence allows it, so that the model can score the oracle's path."""
    system = System.for_gold(request.sentence, request.transitions)
    if request.parser and shares_scheme(request) and has_layers_of(request.sentence, request.parser.system):
        return replace(system, variant=request.parser.system.variant)
    return system


def _with_scores(trace: Trace, request: Request) -> Trace:
    parser = request.parser
    if (
        trace.scores is None
        and parser
        and shares_scheme(request)
        and parser.system.variant == trace.system.variant
    ):
        with suppress(IllegalAction):  # the model's system may lack M-FETCH, or allow only one root
            return replace(trace, scores=parser.trace(request.sentence, prefix=trace.actions).scores)
    return trace


def _same(action: Action | None, other: Action) -> bool:
    """Whether two actions are the same to the scorer, which ignores the lemma of a sense."""
    if action and action.transition == other.transition == Transition.M_PRED:
        return same_sense(action.label, other.label)
    return action == other


def _arcs_only_in(sentence: Sentence, other: Sentence) -> Iterator[tuple[str, int, int]]:
    theirs = {arc[:4] for arc in arcs_of(other)}
    return (arc[:3] for arc in arcs_of(sentence) if arc[:4] not in theirs)
