"""Decoding that keeps every step's scores, and that people and pins can steer."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

from synsem.model.decoder import Decoder
from synsem.model.vocabulary import Vocabulary, predicate_lemmas
from synsem.sentence import Sentence
from synsem.transitions import Action, Scores, State, System
from synsem.transitions.rules import M_PRED

Chooser = Callable[[State, Scores], Action]


class Decision(NamedTuple):
    choices: list[Action]
    scores: np.ndarray  # one for each choice, minus infinity for the illegal ones


class LazyScores(Sequence[Scores]):
    """A corpus has millions of scores and few are looked at, so each step's are named on request."""

    def __init__(self) -> None:
        self.decisions: list[Decision] = []

    def __len__(self) -> int:
        return len(self.decisions)

    def __getitem__(self, step: Any) -> Any:
        if isinstance(step, slice):
            return [self[number] for number in range(len(self))[step]]
        choices, scores = self.decisions[step]
        order = np.argsort(-scores, kind="stable")[: np.count_nonzero(scores > -np.inf)]
        weights = np.exp(scores[order] - scores[order[0]], dtype=np.float64)
        return dict(zip([choices[place] for place in order.tolist()], (weights / weights.sum()).tolist()))

    def best_probabilities(self) -> np.ndarray:
        """The probability of the model's favourite at each step, without naming any action."""
        rows = [decision.scores for decision in self.decisions]
        lengths = np.array([len(row) for row in rows])
        scores, starts = np.concatenate(rows), np.cumsum(lengths) - lengths
        shifted = scores - np.maximum.reduceat(scores, starts).repeat(lengths)
        return 1 / np.add.reduceat(np.exp(shifted), starts)


class Tracer:
    """Follows one sentence through the decoder."""

    def __init__(
        self, sentence: Sentence, system: System, prefix: Sequence[Action], choose: Chooser | None
    ) -> None:
        self.sentence, self.prefix, self.choose = sentence, prefix, choose
        self.actions: list[Action] = []
        self.scores = LazyScores()
        self.lemmas = iter(predicate_lemmas(sentence).values())
        # The decoder trusts the moves it is given, so whatever is not its own choice goes through a State.
        self.state = State.initial(sentence, system) if prefix or choose else None

    def decide(self, choices: list[Action], scores: np.ndarray, best: int) -> Action | None:
        """Note the model's scores. Returns the action to take if it may differ from the model's own."""
        self.scores.decisions.append(Decision(choices, scores))
        step = len(self.actions)
        if self.state is None or (step >= len(self.prefix) and self.choose is None):
            self.actions.append(choices[best])
            return None
        chosen = (
            self.choose(self.state, self.scores[step])
            if self.choose and step >= len(self.prefix)
            else self.prefix[step]
        )
        action = Action.parse(str(chosen))
        self.state = self.state.apply(action)
        self.actions.append(action)
        return action

    def next_senses(self, vocabulary: Vocabulary) -> list[Action]:
        return sense_actions(vocabulary, next(self.lemmas))


def sense_actions(vocabulary: Vocabulary, lemma: str) -> list[Action]:
    senses = vocabulary.candidate_senses(lemma)
    return [Action(M_PRED, vocabulary.sense_name(sense, lemma)) for sense in senses]


def run_traced(decoder: Decoder, vocabulary: Vocabulary, tracers: list[Tracer]) -> None:
    while proposals := decoder.propose():
        for phase, sentences, moves, scores, best in proposals:
            actions = vocabulary.moves[phase].actions
            for row, (sentence, place, move) in enumerate(
                zip(sentences.tolist(), best.tolist(), moves.tolist())
            ):
                tracer = tracers[sentence]
                choices = tracer.next_senses(vocabulary) if move[0] == M_PRED else actions
                if action := tracer.decide(choices, scores[row], place):
                    moves[row] = vocabulary.move(action)
        decoder.advance(proposals)
    for tracer in tracers:
        if tracer.state and len(tracer.prefix) > len(tracer.actions):
            tracer.state.apply(tracer.prefix[len(tracer.actions)])  # raises: the parse is finished
