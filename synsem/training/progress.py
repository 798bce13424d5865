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
        scores = "  ".join(f"{name} {score:.2f}" for name, score in self.dev.items())
        if not self.epoch:
            return f"before fine-tuning  dev: {scores}"
        rate = f"{self.words_per_second:,.0f} words/s"
        return f"epoch {self.epoch}  loss {self.loss:.3f}  {rate}  dev: {scores}{'  *' * self.is_best}"


Listener = Callable[[str | Batches | Epoch], None]
