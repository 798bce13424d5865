"""Gather sentences into compact tables: a large corpus has millions of arcs and steps."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, cast

import numpy as np
import pandas as pd
from pandas.api.types import union_categoricals

from synsem.analysis.errors.matching import Key, Match
from synsem.analysis.errors.referee import Mistake, Referee
from synsem.sentence import BLANK, Sentence
from synsem.transitions import Trace, Transition

if TYPE_CHECKING:
    from synsem.parser.tracing import LazyScores

TEXT = "category"
PLACES = ("s", "m", "b")  # the top of S, the top of M and the front of B

ARC_COLUMNS = {
    "sentence": "int32",
    "layer": TEXT,
    "word": "int16",
    "gold_head": "int16",
    "head": "int16",
    "gold_label": TEXT,
    "label": TEXT,
    "verdict": TEXT,
    "predicate": TEXT,  # "seen" or "unseen" in training; empty when that is not known
    "step": "Int32",
}
CORRECTION_COLUMNS = {
    "sentence": "int32",
    "step": "int32",
    "right_action": TEXT,
    "right_label": TEXT,
    "right_rank": "Int32",
    "right_probability": "float32",
}


def table(rows: Sequence[tuple], columns: Mapping[str, str]) -> pd.DataFrame:
    cells: Iterable[Sequence[Any]] = zip(*rows) if rows else [()] * len(columns)
    return pd.DataFrame({name: _column(values, kind) for (name, kind), values in zip(columns.items(), cells)})


def stacked(tables: Sequence[pd.DataFrame]) -> pd.DataFrame:
    """`pd.concat` would turn categories that differ into strings."""
    columns = {
        name: (union_categoricals if kind == TEXT else _joined)([each[name] for each in tables])
        for name, kind in tables[0].dtypes.items()
    }
    return pd.DataFrame(columns, copy=False)


def arc_rows(
    number: int,
    gold: Sentence,
    matches: Iterable[Match],
    blame: Mapping[Key, int],
    is_seen: Callable[[str], bool] | None,
) -> list[tuple]:
    def familiarity(arc: Match) -> str:
        if is_seen is None or arc.layer == "dependency":
            return ""
        lemma = gold.lemma_or_form(max(arc.gold_head, arc.head))
        return "seen" if is_seen(lemma) else "unseen"

    return [(number, *arc, familiarity(arc), blame.get(arc.key) if blame else None) for arc in matches]


class StepTables:
    def __init__(self) -> None:
        self._sentences: list[tuple[int, ...]] = []
        self._transitions: list[Transition] = []
        self._tops: list[int] = []
        self._labels: list[str] = []
        self._probabilities: list[np.ndarray] = []
        self._costs: dict[int, int] = {}  # by row
        self._corrections: list[tuple] = []
        self._forms: list[str] = []
        self._tags: list[str] = []

    def add(self, number: int, trace: Trace, referee: Referee, mistakes: Iterable[Mistake]) -> None:
        _, upos, xpos, _ = trace.sentence.parser_columns()
        root = len(self._forms) + 1  # an empty stack's NOTHING comes just before it
        self._forms += ("", "root", *trace.sentence.forms)
        self._tags += (
            "",
            "",
            *(own if universal == BLANK else universal for universal, own in zip(upos, xpos)),
        )
        cells, (transitions, labels) = trace.states[0].heap.cells, zip(*trace.actions)
        for state in trace.states[:-1]:
            now = state.configuration
            self._tops += (cells[now.s].word, cells[now.m].word, cells[now.b].word)
        first = len(self._transitions)
        self._sentences.append((number, first, root, referee.judges_syntax, referee.judges_roles))
        self._transitions += transitions
        self._labels += labels
        self._probabilities.append(cast("LazyScores", trace.scores).best_probabilities())
        for step, cost, (transition, label), rank, probability in mistakes:
            self._costs[first + step] = cost
            self._corrections.append((number, step, str(transition), label, rank, probability))

    def steps(self) -> pd.DataFrame:
        transitions, sentences = np.array(self._transitions, np.int8), np.array(self._sentences, np.int32)
        lengths = np.diff(sentences[:, 1], append=len(transitions))
        number, first, root, judges_syntax, judges_roles = sentences.repeat(lengths, axis=0).T
        is_judged = np.where(transitions >= Transition.M_SHIFT, judges_roles, judges_syntax)
        costs = np.where(is_judged, 0, np.nan).astype(np.float32)
        costs[list(self._costs)] = list(self._costs.values())
        columns = {
            "sentence": number.copy(),
            "step": np.arange(len(transitions), dtype=np.int32) - first,
            "action": pd.Categorical.from_codes(transitions, [str(each) for each in Transition]),
            "label": _column(self._labels, TEXT),
            "probability": np.concatenate(self._probabilities),
            "cost": costs,
        }
        forms, tags = _column(self._forms, TEXT), _column(self._tags, TEXT)
        for place, top in zip(PLACES, np.array(self._tops, np.int16).reshape(-1, 3).T):
            columns[place] = top.copy()
            columns[f"{place}_word"], columns[f"{place}_tag"] = forms[root + top], tags[root + top]
        return pd.DataFrame(columns)

    def corrections(self) -> pd.DataFrame:
        return table(self._corrections, CORRECTION_COLUMNS)


def _column(values: Sequence[Any], kind: str) -> Any:
    if kind != TEXT:
        return pd.array(list(values), kind) if kind.istitle() else np.array(values, kind)
    codes, names = pd.factorize(np.array(values, object))
    return pd.Categorical.from_codes(codes, pd.Index(names, dtype="str"))


def _joined(columns: Sequence[pd.Series]) -> pd.Series:
    return pd.concat(columns, ignore_index=True)
