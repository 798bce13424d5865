"""A trained network's layers in the form that parses fastest."""

import copy
from typing import Any, Literal

import numpy as np
import torch
from torch import Tensor, nn

from synsem.model import arithmetic
from synsem.model.network import STACK_NAMES, Network
from synsem.model.stack_lstm import Forest, StackLSTM
from synsem.model.transformer import Transformer

Array = np.ndarray
Precision = Literal["float32", "int8"]


def fastest_precision() -> Precision:
    """torch multiplies 8-bit integers quickly only with AVX-512 VNNI; elsewhere they are far slower."""
    return "int8" if torch.cpu.get_capabilities().get("avx512_vnni") else "float32"


class Affine(nn.Module):
    """x W + b. In int8 the sums are exact and each row has its own scale, so no row affects another."""

    def __init__(self, weight: Tensor, bias: Tensor | None, precision: Precision) -> None:
        super().__init__()
        self.in_features, self.quantised = weight.shape[1], precision == "int8"
        self.offsets = torch.zeros(len(weight)) if bias is None else bias.detach().clone()
        matrix = weight.detach()
        if self.quantised:
            integers, self.steps = arithmetic.quantise(matrix.contiguous().numpy())
            matrix = torch.from_numpy(integers)
        self.matrix, self.offset_array = matrix.T.contiguous(), self.offsets.numpy()

    def of(self, rows: Array) -> Array:
        if not self.quantised:
            return torch.addmm(self.offsets, torch.from_numpy(rows), self.matrix).numpy()
        integers, steps = arithmetic.quantise(rows)
        products = torch._int_mm(torch.from_numpy(integers), self.matrix).numpy()
        return arithmetic.dequantise(products, steps, self.steps, self.offset_array)

    def forward(self, rows: Tensor) -> Tensor:
        return torch.from_numpy(self.of(rows.contiguous().numpy()))


class CellPool:
    """The hidden and memory vectors of stack cells, a pair of arrays for each layer."""

    def __init__(self, lstm: "FrozenLSTM", count: int) -> None:
        self.layers = [tuple(np.empty((2, count, lstm.size), np.float32)) for _ in lstm.gates]

    @property
    def summaries(self) -> Array:
        return self.layers[-1][0]


class FrozenLSTM(nn.Module):
    def __init__(self, lstm: StackLSTM, precision: Precision) -> None:
        super().__init__()
        self.size = lstm.size
        self.empties = [layer.empty.detach().numpy().copy() for layer in lstm.layers]
        self.gates = [
            Affine(
                torch.cat([layer.from_input.weight, layer.from_below], 1), layer.from_input.bias, precision
            )
            for layer in lstm.layers
        ]

    def make_empty(self, pool: CellPool, cells: int | slice) -> None:
        for (hidden, memory), empty in zip(pool.layers, self.empties):
            hidden[cells], memory[cells] = empty, 0

    def push(self, pool: CellPool, vectors: Array, rows: Array, below: Array, cells: Array) -> None:
        """Fill `cells` by pushing `vectors[rows]` on the cells `below`."""
        for gates, (hidden, memory) in zip(self.gates, pool.layers):
            activations = gates.of(arithmetic.side_by_side(vectors, rows, hidden, below))
            arithmetic.lstm_forward(activations, hidden, memory, below, cells)
            vectors, rows = hidden, cells

    def forward(self, vectors: Tensor, forest: Forest) -> Tensor:
        pool, cells = CellPool(self, len(forest.pushed) + 1), np.arange(1, len(forest.pushed) + 1)
        self.make_empty(pool, 0)
        pushed = vectors.contiguous().numpy()
        for start, end in forest.levels:
            self.push(pool, pushed, forest.pushed[start:end], forest.below[start:end], cells[start:end])
        return torch.from_numpy(pool.summaries)


class FrozenNetwork:
    """A snapshot of a network: further training does not change it, and parsing never writes to it."""

    def __init__(self, network: Network, precision: Precision) -> None:
        def affine(layer: nn.Linear) -> Affine:
            return Affine(layer.weight, layer.bias, precision)

        def array(values: Tensor) -> Array:
            return values.detach().numpy().copy()

        self.sizes, self.system, self.phases = network.sizes, network.system, network.phases
        self.encoder: Any = _freeze_layers(
            copy.deepcopy(network.encoder).requires_grad_(False), precision
        ).eval()
        self.compose = affine(network.composition.from_items)
        self.label_terms = array(network.composition.label_terms())
        self.label_count = network.composition.labels.num_embeddings
        self.stacks = {
            n: FrozenLSTM(network.stacks[STACK_NAMES[n]], precision) for n in network.stack_numbers
        }
        self.history = FrozenLSTM(network.history, precision)
        self.actions, self.facts = array(network.actions.weight), array(network.facts.weight)
        self.facts[0] = 0  # a missing fact adds nothing
        self.states = {phase: affine(network.state_layer(phase)) for phase in network.phases}
        self.outputs = {phase: affine(network.outputs[phase]) for phase in network.phases}
        self.first_action = network.first_action
        self.senses, self.sense_bias = array(network.composition.senses.weight), array(network.sense_bias)


def _freeze_layers(module: nn.Module, precision: Precision) -> nn.Module:
    for name, child in module.named_children():
        if isinstance(child, nn.Linear):
            setattr(module, name, Affine(child.weight, child.bias, precision))
        elif isinstance(child, StackLSTM):
            setattr(module, name, FrozenLSTM(child, precision))
        elif isinstance(child, Transformer):  # its activations have outliers that 8 bits would not survive
            child.reduced_precision = precision != "float32"
        else:
            _freeze_layers(child, precision)
    return module
