"""Set first errors apart from those that follow from them.

Forcing the right action at the first mistake, decoding again, forcing the next mistake and so on comes to one
decode that always takes the model's best right action. Where the model's favourite is wrong even on that
path, it makes a first error. Its other errors needed an earlier mistake.
"""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from synsem.analysis.errors.analysis import Analysis, Progress, in_parts, rows_of
from synsem.analysis.errors.matching import Key, Match
from synsem.analysis.errors.referee import Referee, errors_of
from synsem.transitions import Action, Scores, State

FIRST, FOLLOWS, PREDICATE, SYSTEM = ORIGINS = ("first", "follows", "predicate", "no step")


class _Guide:
    """Keeps a decode on a right path, and notes the errors that the model would have made on it."""

    def __init__(self, referee: Referee, first_mistake: int) -> None:
        self.referee, self.first_mistake = referee, first_mistake
        self.errors: set[Key] = set()

    def __call__(self, state: State, scores: Scores) -> Action:
        favourite = next(iter(scores))
        if state.step < self.first_mistake or not self.referee.judges(state):
            return favourite
        cost = self.referee.cost(state, favourite)
        if not cost.count:
            return favourite
        self.errors.update(errors_of(cost))
        return self.referee.right_action(state, scores)


def error_origins(analysis: Analysis, progress: Progress | None = None) -> pd.DataFrame:
    """`analysis.errors` with an `origin`.

    It is "first" or "follows"; "predicate" where the tagger missed or invented the predicate; or "no step"
    where the transitions cannot build the gold arc, or a lifted arc was put back in the wrong place.
    """
    return pd.concat(origin_parts(analysis, progress))


def origin_parts(analysis: Analysis, progress: Progress | None = None) -> Iterator[pd.DataFrame]:
    """`error_origins`, a few hundred sentences at a time."""
    steps = analysis.mistakes.groupby("sentence").step
    first_mistakes, counts = steps.min().to_dict(), steps.size().to_dict()
    model, done = analysis.require_model(), 0

    def origin(number: int, step: int | None, error: Match) -> str:
        if error.layer != "dependency":
            predicate = max(error.gold_head, error.head)
            if any(predicate not in side[number].senses for side in (analysis.gold, analysis.predicted)):
                return PREDICATE
        if step is None:
            return SYSTEM
        return FIRST if step == first_mistakes[number] or error.key in guides[number].errors else FOLLOWS

    for part in in_parts(analysis.gold):
        guides = {
            number: _Guide(Referee(gold, analysis.layers), first_mistakes[number])
            for number, gold in part.items()
            if counts.get(number, 0) > 1  # the errors of a sentence's only mistake are all first errors
        }
        golds = [part[number] for number in guides]
        model.parser.traces(golds, given=model.given, choosers=list(guides.values()))
        errors = rows_of(analysis.errors, min(part), max(part))
        blamed = errors.step.to_numpy(object, na_value=None)
        matches = map(Match, *(np.asarray(errors[name]).tolist() for name in Match._fields))
        origins = list(map(origin, errors.sentence.tolist(), blamed, matches))
        done += len(part)
        if progress:
            progress(done / len(analysis.gold))
        yield errors.assign(origin=pd.Categorical(origins, ORIGINS))
