"""The sizes of a network."""

from dataclasses import dataclass
from typing import Any

MOST_MEMBERS = 8  # of an ensemble


@dataclass(frozen=True)
class Architecture:
    """The defaults are the paper's (section 4.1)."""

    word_size: int = 32
    tag_size: int = 12
    vector_size: int = 100  # pretrained vectors, when there are any, are projected to this size
    label_size: int = 20
    sense_size: int = 100
    action_size: int = 100
    item_size: int = 100
    stack_size: int = 100
    stack_layers: int = 2
    hidden_size: int = 100
    dropout: float = 0.2
    # Beyond the paper: a BiLSTM under the stacks, whose view of the words in play the classifier also reads.
    context_layers: int = 0
    view_size: int = 0
    fact_size: int = 0
    context_dropout: float = 0.0
    transformer: dict[str, Any] | None = None  # the configuration of a Hugging Face encoder under the BiLSTM

    @property
    def is_contextual(self) -> bool:
        return self.context_layers > 0
