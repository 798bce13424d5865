"""A trained network's layers in the form that parses fastest."""

import copy
from typing import Any

import numpy as np
from torch import Tensor, nn

from synsem.model.affine import Affine, Precision
from synsem.model.compiled import vectorised
from synsem.model.encoders import AddAndNorm
from synsem.model.frozen_lstm import FrozenBiLSTM, FrozenLSTM
from synsem.model.network import STACK_NAMES, Network
from synsem.model.stack_lstm import BiLSTM
from synsem.model.transformer import Transformer

Array = np.ndarray
f32 = np.float32


class FrozenNetwork:
    """A snapshot of a network: further training does not change it, and parsing never writes to it."""

    def __init__(self, network: Network, precision: Precision) -> None:
        def affine(layer: nn.Linear) -> Affine:
            return Affine(layer.weight, layer.bias, precision)

        def array(values: Tensor) -> Array:
            return values.detach().numpy().copy()

        self.sizes, self.system, self.phases = network.sizes, network.system, network.phases
        self.is_guide = network.is_guide
        self.encoder: Any = _freeze_layers(_snapshot(network.encoder, precision), precision).eval()
        self.compose = affine(network.composition.from_items)
        self.label_terms = array(network.composition.label_terms())
        self.label_count = network.composition.labels.num_embeddings
        self.stacks = {
            n: FrozenLSTM(network.stacks[STACK_NAMES[n]], precision) for n in network.stack_numbers
        }
        self.history = FrozenLSTM(network.history, precision, symbols=network.actions.weight)
        self.actions = np.empty((len(network.actions.weight), 0), f32)  # nothing is left of them to multiply
        self.facts = array(network.facts.weight)
        self.facts[0] = 0  # a missing fact adds nothing
        self.states = {phase: affine(network.state_layer(phase)) for phase in network.phases}
        self.outputs = {phase: affine(network.outputs[phase]) for phase in network.phases}
        self.first_action = network.first_action
        self.senses, self.sense_bias = array(network.composition.senses.weight), array(network.sense_bias)


def _snapshot(encoder: nn.Module, precision: Precision) -> nn.Module:
    ready: dict[int, Any] = {}  # what `deepcopy` takes as copied already
    for part in encoder.modules():
        if isinstance(part, Transformer):
            ready |= part.weights_for_parsing(precision != "float32")
    return copy.deepcopy(encoder, ready).requires_grad_(False)


def _freeze_layers(module: nn.Module, precision: Precision) -> nn.Module:
    for name, child in module.named_children():
        if isinstance(child, nn.Linear):
            setattr(module, name, Affine(child.weight, child.bias, precision))
        elif isinstance(child, BiLSTM):
            setattr(module, name, FrozenBiLSTM(child, precision))
        elif isinstance(child, AddAndNorm):
            setattr(module, name, _FrozenNorm(child))
        elif isinstance(child, Transformer):  # its activations have outliers that 8 bits would not survive
            child.reduced_precision = precision != "float32"
        else:
            _freeze_layers(child, precision)
    return module


class _FrozenNorm(nn.Module):
    """`AddAndNorm` in place, at a sixth of the cost of torch's."""

    def __init__(self, norm: AddAndNorm) -> None:
        super().__init__()
        self.settings = norm.weight.numpy(), norm.bias.numpy(), f32(norm.eps), f32(norm.GAIN)

    def forward(self, rows: Tensor, change: Tensor) -> Tensor:
        _add_and_normalise(rows.numpy(), change.numpy(), *self.settings)
        return rows


@vectorised
def _add_and_normalise(
    rows: Array, change: Array, weight: Array, bias: Array, epsilon: np.float32, gain: np.float32
) -> None:
    size = f32(rows.shape[1])
    for i in range(len(rows)):
        row, total, squares = rows[i], f32(0), f32(0)
        for j in range(len(row)):
            row[j] += gain * change[i, j]
            total += row[j]
        mean = total / size
        for j in range(len(row)):
            squares += (row[j] - mean) * (row[j] - mean)
        scale = f32(1) / np.sqrt(squares / size + epsilon)
        for j in range(len(row)):
            row[j] = (row[j] - mean) * scale * weight[j] + bias[j]
