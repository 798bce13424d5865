"""Two systems on the same gold sentences."""

import numpy as np
import pandas as pd

from synsem.analysis.errors.analysis import Analysis
from synsem.errors import InputError
from synsem.scoring import Counts, Scores

METRICS = {"LAS": "las", "UAS": "uas", "Semantic F1": "semantic_f1", "Macro F1": "macro_f1"}
_BLOCK = 2_000_000  # draws held at a time


def metrics_of(*analyses: Analysis) -> dict[str, str]:
    """The headline scores that mean something for all of these: their attributes of `Scores`, by name."""
    syntax, roles = (all(layer in each.layers for each in analyses) for layer in ("dependency", "role"))
    return {
        name: METRICS[name] for name, has in zip(METRICS, (syntax, syntax, roles, syntax and roles)) if has
    }


def paired_bootstrap(a: Analysis, b: Analysis, samples: int = 1000, seed: int = 0) -> pd.DataFrame:
    """Each score of b less that of a, with a 95% interval from resampling the same sentences for both."""
    _require_same_gold(a, b)
    ours, theirs = (each.counts.set_index("sentence") for each in (a, b))
    ours, theirs = ours.align(theirs, join="inner", axis=0)
    counts = np.hstack([ours, theirs]).astype(float)
    random, size, width = np.random.default_rng(seed), len(counts), len(Counts._fields)
    totals = [counts.sum(0)]
    while len(totals) <= samples and size:
        block = min(max(_BLOCK // size, 1), samples + 1 - len(totals))
        times = [np.bincount(random.integers(size, size=size), minlength=size) for _ in range(block)]
        totals += list(np.array(times, float) @ counts)
    pairs = [
        (Scores(Counts(*row[:width])), Scores(Counts(*row[width:]))) for row in np.array(totals).tolist()
    ]
    rows = []
    for name, attribute in metrics_of(a, b).items():
        scores = np.array([[getattr(side, attribute) for side in pair] for pair in pairs])
        whole, *resampled = scores[:, 1] - scores[:, 0]
        rows.append((name, *scores[0], whole, *np.percentile(resampled, [2.5, 97.5])))
    return pd.DataFrame(rows, columns=["score", "a", "b", "difference", "low", "high"])


def differences(a: Analysis, b: Analysis) -> pd.DataFrame:
    """The errors that only one of the two makes, with which one in `wrong_in`."""
    _require_same_gold(a, b)
    sides = [each.errors[each.errors.layer.isin(set(a.layers) & set(b.layers))] for each in (a, b)]
    keys = [_keys(errors) for errors in sides]
    own = [
        errors[~keys[side].isin(keys[1 - side])].assign(wrong_in=name)
        for side, (name, errors) in enumerate(zip("ab", sides))
    ]
    rows = pd.concat(own).sort_values(["sentence", "word"], kind="stable", ignore_index=True)
    return rows.astype(dict.fromkeys(("layer", "gold_label", "label", "wrong_in"), "category"))


def _keys(errors: pd.DataFrame) -> pd.MultiIndex:
    """Only an extra role is told from another by its predicted head."""
    extra_head = errors["head"].where(errors.gold_label == "", errors.gold_head)
    return pd.MultiIndex.from_arrays(
        [errors.sentence, errors.layer, errors.word, extra_head, errors.gold_label]
    )


def _require_same_gold(a: Analysis, b: Analysis) -> None:
    if a.gold != b.gold:
        raise InputError("two systems can be compared only on the same gold sentences")
