"""Scores by group, and what is confused with what."""

from collections.abc import Callable
from itertools import pairwise
from typing import Literal, NamedTuple

import numpy as np
import pandas as pd

from synsem.analysis.errors.analysis import Analysis
from synsem.analysis.errors.matching import RIGHT
from synsem.scoring import sense_key
from synsem.sentence import ROOT
from synsem.transitions.goals import Kind
from synsem.transitions.records import NOTHING

By = Literal["label", "arc length", "sentence length", "predicate"]
Side = Literal["gold", "predicted"]

NONE = "(none)"
ARC_LENGTHS = (1, 2, 3, 4, 6, 8, 11, 16)  # where each group starts
SENTENCE_LENGTHS = (1, 6, 11, 16, 21, 31, 41, 61)


def breakdown(analysis: Analysis, layer: Kind, by: By) -> pd.DataFrame:
    """Labelled precision, recall and F1 for each group. Labels come with the most errors first."""
    arcs = analysis.arcs[analysis.arcs.layer == layer]
    gold, predicted = (_groups(analysis, arcs, by, side) for side in ("gold", "predicted"))
    is_right = (arcs.verdict == RIGHT).to_numpy()
    counts = {"gold": gold, "predicted": predicted, "right": gold[is_right]}
    rows = pd.DataFrame({name: _tally(groups) for name, groups in counts.items()}).fillna(0).astype(int)
    rows = rows[rows.gold + rows.predicted > 0].assign(
        missed=lambda it: it.gold - it.right,
        wrong=lambda it: it.predicted - it.right,
        precision=lambda it: 100 * it.right / it.predicted,
        recall=lambda it: 100 * it.right / it.gold,
        f1=lambda it: 200 * it.right / (it.gold + it.predicted),
    )
    if by == "label":
        rows = rows.iloc[np.lexsort((-rows.gold, -(rows.missed + rows.wrong)))]
    return rows.rename_axis(by).reset_index()


def errors_in_group(analysis: Analysis, layer: Kind, by: By, group: str, side: Side) -> pd.DataFrame:
    """The group's missed gold arcs, or its wrongly predicted ones."""
    errors = analysis.errors[analysis.errors.layer == layer]
    return errors[_groups(analysis, errors, by, side) == group]


class Confused(NamedTuple):
    """Errors or mistakes, each with what was wanted and what was chosen."""

    rows: pd.DataFrame
    gold: pd.Categorical
    predicted: pd.Categorical

    def counts(self) -> pd.DataFrame:
        pairs = pd.DataFrame({"gold": self.gold, "predicted": self.predicted})
        counts = pairs.groupby(["gold", "predicted"], observed=True).size().rename("count").reset_index()
        return counts.sort_values("count", ascending=False, kind="stable", ignore_index=True)


def confusions(analysis: Analysis, of: Kind | Literal["action"]) -> pd.DataFrame:
    """How often each gold label, role, sense or action was wrongly answered with each other.

    A pair of equals is a dependency with the right label and the wrong head, or an action with the right
    transition and the wrong label.
    """
    return confused(analysis, of).counts()


def confused(analysis: Analysis, of: Kind | Literal["action"]) -> Confused:
    if of == "action":
        mistakes = analysis.mistakes
        return Confused(mistakes, mistakes.right_action.array, mistakes.action.array)
    errors = analysis.errors[analysis.errors.layer == of]
    return Confused(errors, label_groups(errors, "gold"), label_groups(errors, "predicted"))


def label_groups(arcs: pd.DataFrame, side: Side) -> pd.Categorical:
    """The labels of one layer's arcs. Senses are grouped as they are scored: by what follows the lemma."""
    is_sense = len(arcs) > 0 and arcs.layer.iloc[0] == "sense"
    labels = arcs.gold_label if side == "gold" else arcs.label
    return renamed(labels.array, lambda it: NONE if not it else sense_key(it).zfill(2) if is_sense else it)


def renamed(values: pd.Categorical, name: Callable[[str], str]) -> pd.Categorical:
    """The values under new names, which several may share."""
    codes, names = pd.factorize(np.array([name(each) for each in values.categories.tolist()], object))
    return pd.Categorical.from_codes(codes[values.codes], pd.Index(names, dtype="str"))


def _groups(analysis: Analysis, arcs: pd.DataFrame, by: By, side: Side) -> pd.Categorical:
    """Each arc's group on one side, and none where that side lacks the arc."""
    heads = (arcs.gold_head if side == "gold" else arcs["head"]).to_numpy()
    if by == "label":
        groups = label_groups(arcs, side)
    elif by == "arc length":
        lengths = np.abs(heads - arcs.word.to_numpy())
        groups = _binned(np.where(heads == ROOT, -1, lengths), ARC_LENGTHS, {-1: "root", 0: "self"})
    elif by == "sentence length":
        lengths = np.zeros(max(analysis.gold) + 1, int)
        lengths[analysis.counts.sentence] = analysis.counts.tokens
        groups = _binned(lengths[arcs.sentence], SENTENCE_LENGTHS, {})
    else:
        groups = arcs.predicate.array.set_categories(["seen", "unseen"])
    return pd.Categorical.from_codes(np.where(heads == NOTHING, -1, groups.codes), groups.categories)


def _binned(values: np.ndarray, starts: tuple[int, ...], lowest: dict[int, str]) -> pd.Categorical:
    names = [f"{first}–{after - 1}" if after > first + 1 else str(first) for first, after in pairwise(starts)]
    codes = np.searchsorted([*lowest, *starts], values, side="right") - 1
    return pd.Categorical.from_codes(codes, [*lowest.values(), *names, f"{starts[-1]}+"])


def _tally(groups: pd.Categorical) -> pd.Series:
    counts = np.bincount(groups.codes[groups.codes >= 0], minlength=len(groups.categories))
    return pd.Series(counts, groups.categories)
