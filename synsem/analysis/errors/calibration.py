"""Whether a model is right as often as its probabilities say, along its own path."""

import numpy as np
import pandas as pd

BINS = 10


def calibration(steps: pd.DataFrame, bins: int = BINS) -> pd.DataFrame:
    """For equal ranges of probability: the steps in it, their mean probability, and the share at no cost."""
    probabilities, costs = steps.probability.to_numpy(), steps.cost.to_numpy()
    places = bin_of(probabilities, bins).astype(np.intp)
    places[np.isnan(costs)] = bins  # one more bin, for the steps that no gold parse judges
    counts, total = (np.bincount(places, weights, bins)[:bins] for weights in (None, probabilities))
    wrong = np.bincount(places[costs > 0], minlength=bins)
    rows = pd.DataFrame(
        {"low": np.arange(bins) / bins, "high": np.arange(1, bins + 1) / bins, "steps": counts}
    )
    rows["confidence"] = total / rows.steps
    rows["accuracy"] = 1 - wrong / rows.steps
    return rows[counts > 0]


def expected_calibration_error(steps: pd.DataFrame, bins: int = BINS) -> float:
    """The mean gap between confidence and accuracy over `analysis.steps`, from 0 to 1."""
    return mean_gap(calibration(steps, bins))


def mean_gap(rows: pd.DataFrame) -> float:
    if rows.empty:
        return float("nan")
    return float(np.average((rows.confidence - rows.accuracy).abs(), weights=rows.steps))


def bin_of(probabilities: np.ndarray, bins: int = BINS) -> np.ndarray:
    return np.minimum((probabilities * bins).astype(np.int16), bins - 1)
