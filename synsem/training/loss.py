"""From a batch's decisions to the number that training lowers."""

from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn import functional

from synsem.model.teacher_forcing import PHASES
from synsem.sentence import TAGGED_COLUMNS

IGNORED = -100  # torch's mark for a missing target
DETOURS = {phase: f"{phase}, after a mistake" for phase in PHASES}
WEIGHTS = dict.fromkeys([*TAGGED_COLUMNS, *DETOURS.values()], 0.5)  # beside 1 for the other kinds


class Choices(NamedTuple):
    """Decisions of one kind."""

    scores: Tensor  # minus infinity for what is not allowed
    right: Tensor

    def answerable(self) -> Choices:
        """Those with a right answer that the model is allowed to give."""
        allowed = self.scores.gather(1, self.right.clamp(min=0)[:, None])[:, 0].isfinite()
        kept = allowed & (self.right != IGNORED)
        return Choices(self.scores[kept], self.right[kept])


def total_loss(decisions: dict[str, Choices], smoothing: float) -> Tensor:
    """Equation 5 summed over the steps, plus the taggers' losses."""
    total = torch.zeros(())
    for kind, choices in decisions.items():
        total = total + WEIGHTS.get(kind, 1) * functional.cross_entropy(*choices, reduction="sum")
        if smoothing and kind in PHASES:
            total = total + smoothing * _mean_surprise(*choices)
    return total


def _mean_surprise(scores: Tensor, right: Tensor) -> Tensor:
    """Label smoothing over the legal actions only: torch's own would be infinite."""
    legal = scores.isfinite() & (right != IGNORED)[:, None]
    surprises = torch.where(legal, -scores.log_softmax(1), 0)
    return (surprises.sum(1) / legal.sum(1).clamp(min=1)).sum()
