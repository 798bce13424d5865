"""The parameters of a parser: an encoder, the compositions, four stack LSTMs and a classifier."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import torch
from torch import nn

from synsem.model.architecture import Architecture
from synsem.model.batch import fact_count
from synsem.model.composition import Composition
from synsem.model.encoders import ContextEncoder, PaperEncoder, Symbols
from synsem.model.layers import Linear
from synsem.model.stack_lstm import StackLSTM
from synsem.model.vocabulary import Vocabulary
from synsem.transitions import System
from synsem.transitions.records import B, M, S

SYNTACTIC, SEMANTIC = range(2)
STACK_NAMES = {S: "S", M: "M", B: "B"}


class Network(nn.Module):
    """`teacher_forcing.py` runs it for training and `decoder.py` for parsing."""

    def __init__(
        self, sizes: Architecture, vocabulary: Vocabulary, system: System, is_guide: bool = False
    ) -> None:
        """A guide is the syntax-only network of a hybrid model."""
        super().__init__()
        self.sizes, self.system, self.is_guide = sizes, system, is_guide
        self.stack_numbers = [S] * system.has_syntax + [M] * system.has_roles + [B]
        # A hybrid parser's syntactic actions are chosen by another network.
        self.phases = {"syntax": [SYNTACTIC], "joint": [SYNTACTIC, SEMANTIC]}.get(system.variant, [SEMANTIC])

        def stack_lstm(input_size: int) -> StackLSTM:
            return StackLSTM(input_size, sizes.stack_size, sizes.stack_layers, sizes.dropout)

        self.encoder: Any = (ContextEncoder if sizes.is_contextual else PaperEncoder)(sizes, vocabulary)
        self.composition = Composition(sizes, vocabulary)
        self.stacks: Any = nn.ModuleDict(
            {STACK_NAMES[n]: stack_lstm(sizes.item_size) for n in self.stack_numbers}
        )
        self.actions = Symbols(len(vocabulary.actions), sizes.action_size, scale=1.0)
        self.history = stack_lstm(sizes.action_size)
        self.facts = Symbols(fact_count(len(vocabulary.labels)), sizes.fact_size)

        features = (len(self.stacks) + 1) * sizes.stack_size + 4 * sizes.view_size + sizes.fact_size
        # The paper has one state vector y; with views of the words in play, each phase gets its own.
        self.states: Any = nn.ModuleList(
            Linear(features, sizes.hidden_size) for _ in range(1 + sizes.is_contextual)
        )
        # The semantic outputs start with a query that is matched against the embeddings of a lemma's senses.
        self.first_action = (0, sizes.sense_size)
        self.outputs: Any = nn.ModuleList(
            Linear(sizes.hidden_size, first + len(moves.actions))
            for first, moves in zip(self.first_action, vocabulary.moves)
        )
        self.sense_bias = nn.Parameter(torch.zeros(len(vocabulary.senses)))

    def state_layer(self, phase: int) -> Any:
        return self.states[phase % len(self.states)]


@dataclass
class Model:
    """Everything that a model folder holds. An ensemble has several members, whose scores are averaged."""

    sizes: Architecture
    system: System
    vocabulary: Vocabulary
    networks: Any = None  # member by member; in a hybrid model each has a guide, which comes first
    about: dict[str, Any] = field(default_factory=dict)  # how it was trained
    parts: Sequence[Model] = ()  # an ensemble's members, which differ only in weights and transformer

    def __post_init__(self) -> None:
        if self.networks is None:
            self.networks = nn.ModuleList()
            if self.system.variant == "hybrid":
                syntax = replace(self.system, variant="syntax")
                self.networks.append(Network(self.sizes, self.vocabulary, syntax, is_guide=True))
            self.networks.append(Network(self.sizes, self.vocabulary, self.system))

    @property
    def members(self) -> Sequence[Model]:
        return self.parts or [self]

    def is_like(self, other: Model) -> bool:
        """Whether the two number everything alike, and so can be members of one ensemble."""
        first, second = (
            (m.system, replace(m.sizes, transformer=None), replace(m.vocabulary, subwords=""))
            for m in (self, other)
        )
        return first == second


def ensemble(members: Sequence[Model], about: dict[str, Any]) -> Model:
    networks = nn.ModuleList(network for member in members for network in member.networks)
    return replace(members[0], networks=networks, about=about, parts=members)
