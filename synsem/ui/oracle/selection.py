"""Which sentences are listed. The choice lives in the URL."""

from collections.abc import Callable
from typing import NamedTuple, Self

import streamlit as st

from synsem.analysis.oracle import Outcome, Survey

LISTS: dict[str, tuple[str, Callable[[Outcome], object]]] = {
    "failures": ("Failures", lambda outcome: outcome.causes),
    "swaps": ("With M-SWAP", lambda outcome: outcome.swaps),
    "fetches": ("With M-FETCH", lambda outcome: outcome.fetches),
    "lifts": ("With a lift", lambda outcome: outcome.lifts),
}
NO_FILTERS = {"cause": None, "length": None}


class Selection(NamedTuple):
    show: str
    cause: str | None
    length: str | None

    @classmethod
    def from_url(cls, survey: Survey) -> Self:
        show, cause, length = map(st.query_params.get, cls._fields)
        return cls(
            show if show and show in lists_of(survey) else "failures",
            cause if cause in survey.by_cause else None,
            length if length in survey.by_length else None,
        )

    def of(self, survey: Survey) -> list[Outcome]:
        is_listed = LISTS[self.show][1]
        return [
            outcome
            for outcome in survey.outcomes
            if is_listed(outcome)
            and (self.cause is None or self.cause in outcome.causes)
            and (self.length is None or (outcome.words and self.length == outcome.band))
        ]


def lists_of(survey: Survey) -> list[str]:
    return [name for name in LISTS if name != "fetches" or survey.transitions == "complete"]
