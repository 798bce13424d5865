"""Training on the model's own mistakes.

A parser that has seen only right derivations is lost after its first error. So one error is drawn from its
own scores, and from there the oracle, led by the action costs, shows how to save the most arcs.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from synsem.model.inputs import Chains
from synsem.model.teacher_forcing import PHASES, Decisions
from synsem.model.vocabulary import Vocabulary
from synsem.sentence import Sentence
from synsem.training.loss import IGNORED
from synsem.transitions import Action, Oracle, System


class Detour(NamedTuple):
    place: int  # of its sentence in the batch
    sentence: Sentence
    actions: tuple[Action, ...]
    mistake: int  # the step; only the later ones have anything new to teach


@dataclass(frozen=True)
class Mistakes:
    sentences: Sequence[Sentence]
    derivations: Sequence[Sequence[Action]]
    vocabulary: Vocabulary
    system: System

    def detours(
        self,
        chosen: np.ndarray,
        steps: Chains,
        scored: dict[str, Decisions],
        right: np.ndarray,
        random: np.random.Generator,
    ) -> list[Detour]:
        """At most one for each chosen sentence, from the scores along their right derivations."""
        temptations, wrong = self._likeliest_errors(scored, right)
        # With Gumbel noise, the largest is a draw in proportion to probability, and passes 0 about as
        # often as the model would err.
        temptations += random.gumbel(size=len(right))
        detours = []
        for place, (number, start, end) in enumerate(zip(chosen, steps.starts, steps.ends)):
            step = int(temptations[start:end].argmax())
            if temptations[start + step] > 0:
                sentence, prefix = self.sentences[number], self.derivations[number][:step]
                trace = Oracle(sentence, self.system).trace((*prefix, wrong[start + step]))
                detours.append(Detour(place, sentence, trace.actions, step))
        return detours

    def _likeliest_errors(
        self, scored: dict[str, Decisions], right: np.ndarray
    ) -> tuple[np.ndarray, dict[int, Action]]:
        """At each step, the log probability of the best action of a wrong transition, and that action."""
        best, actions = np.full(len(right), -np.inf), dict[int, Action]()
        for name, moves in zip(PHASES, self.vocabulary.moves):
            if name in scored:
                at, scores = scored[name]
                taught = right[at] != IGNORED
                at, logs = at[taught], scores.detach().log_softmax(1).numpy()[taught]
                transitions = moves.table[:, 0]
                logs[transitions == transitions[right[at], None]] = -np.inf
                best[at] = logs.max(1)
                actions.update(zip(at.tolist(), map(moves.actions.__getitem__, logs.argmax(1).tolist())))
        return best, actions
