"""What a training run reports while it works."""

from collections.abc import Callable
from typing import NamedTuple

CHECKPOINT = "checkpoint.safetensors"  # in a model's folder from the first epoch until the run is finished


class Batches(NamedTuple):
    """Sent after every batch."""

    epoch: int
    epochs: int
    done: int
    total: int
    loss: float  # for each word, so far in this epoch


class Epoch(NamedTuple):
    """Sent after every epoch. Epoch 0 has the scores of the model that fine-tuning starts from."""

    epoch: int
    loss: float
    words_per_second: float  # of processor time
    dev: dict[str, float]
    is_best: bool

    def __str__(self) -> str:
        scores = _listed(self.dev)
        if not self.epoch:
            return f"before fine-tuning  dev: {scores}"
        rate = f"{self.words_per_second:,.0f} words/s"
        return f"epoch {self.epoch}  loss {self.loss:.3f}  {rate}  dev: {scores}{'  *' * self.is_best}"


class Member(NamedTuple):
    """Sent in an ensemble's run before each member's batches and epochs."""

    number: int
    members: int
    encoder: str | None

    def __str__(self) -> str:
        return f"member {self.number} of {self.members}" + (f": {self.encoder}" if self.encoder else "")


class Together(NamedTuple):
    """Sent last in an ensemble's run."""

    dev: dict[str, float]
    before: dict[str, float] | None  # the scores of the start, if fine-tuning changed it

    def __str__(self) -> str:
        before = f"together, before fine-tuning  dev: {_listed(self.before)}\n" if self.before else ""
        return f"{before}together  dev: {_listed(self.dev)}"


Event = str | Batches | Epoch | Member | Together
Listener = Callable[[Event], None]


def _listed(scores: dict[str, float]) -> str:
    return "  ".join(f"{name} {score:.2f}" for name, score in scores.items())
