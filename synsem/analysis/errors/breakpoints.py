"""Find steps across a whole corpus, as a debugger's conditional breakpoints would."""

from typing import Literal

import numpy as np
import pandas as pd

from synsem.analysis.errors.tables import PLACES
from synsem.transitions.lifting import plain

Place = Literal["s", "m", "b"]


def find_steps(
    steps: pd.DataFrame,
    *,
    action: str | None = None,
    label: str | None = None,
    word: str | None = None,
    tag: str | None = None,
    on: Place | None = None,
    probability: tuple[float, float] = (0, 1),
    wrong: bool | None = None,
) -> pd.DataFrame:
    """The rows of `analysis.steps` that meet every condition. Case does not matter.

    `word` and `tag` describe one word: the top of S or M, or the front of B, as `on` says, or else any of the
    three. `wrong` keeps the steps that disagree with the oracle by having a cost or, if False, the others.
    """
    return steps.iloc[
        step_numbers(
            steps, action=action, label=label, word=word, tag=tag, on=on, probability=probability, wrong=wrong
        )
    ]


def step_numbers(
    steps: pd.DataFrame,
    *,
    action: str | None,
    label: str | None,
    word: str | None,
    tag: str | None,
    on: Place | None,
    probability: tuple[float, float],
    wrong: bool | None,
) -> np.ndarray:
    """The places of `find_steps`'s rows, which is far quicker than copying millions of them."""
    found = np.ones(len(steps), bool)
    if probability != (0, 1):
        low, high = np.array(probability, np.float32)
        found &= (steps.probability.to_numpy() >= low) & (steps.probability.to_numpy() <= high)
    if wrong is not None:
        found &= steps.cost.to_numpy() > 0 if wrong else steps.cost.to_numpy() == 0
    places = np.flatnonzero(found)
    if action:
        places = places[_is(steps.action, places, action)]
    if label:
        places = places[_is(steps.label, places, label, lifted_too=True)]
    if word or tag:
        anywhere = np.zeros(len(places), bool)
        for place in [on] if on else PLACES:
            anywhere |= _is(steps[f"{place}_word"], places, word) & _is(steps[f"{place}_tag"], places, tag)
        places = places[anywhere]
    return places


def _is(column: pd.Series, places: np.ndarray, wanted: str | None, lifted_too: bool = False) -> np.ndarray:
    if not wanted:
        return np.ones(len(places), bool)
    names, wanted = column.array.categories.tolist(), wanted.strip().casefold()
    fits = [wanted == name.casefold() or (lifted_too and wanted == plain(name).casefold()) for name in names]
    return np.array(fits, bool)[column.array.codes[places]]
