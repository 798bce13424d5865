"""The stack LSTM of section 3.1, as training runs it: every cell of a batch is known beforehand."""

from itertools import pairwise
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from synsem.model import arithmetic
from synsem.model.inputs import Chains


class LSTMLayer(nn.Module):
    def __init__(self, input_size: int, size: int) -> None:
        super().__init__()
        self.from_input = nn.Linear(input_size, 4 * size)  # the gates in torch's order
        self.from_below = nn.Parameter(torch.empty(4 * size, size).uniform_(-1, 1) / size**0.5)
        self.empty = nn.Parameter(torch.zeros(size))  # the summary of an empty stack
        with torch.no_grad():
            self.from_input.bias[size : 2 * size] += 1  # start by remembering


class StackLSTM(nn.Module):
    """An LSTM in which each cell continues from the cell below it, not from the latest one."""

    def __init__(self, input_size: int, size: int, layers: int, dropout: float) -> None:
        super().__init__()
        self.size, self.dropout = size, dropout
        self.layers: Any = nn.ModuleList(LSTMLayer(size if n else input_size, size) for n in range(layers))

    def over_cells(self, pushed: Tensor, below: np.ndarray, depths: np.ndarray) -> Tensor:
        """The summary at each cell. Cells come in order of depth and count from 1; row 0 is the empty stack."""
        for number, layer in enumerate(self.layers):
            gates = layer.from_input(functional.dropout(pushed, self.dropout, self.training and number > 0))
            summaries = _Recurrence.apply(gates, layer.from_below, layer.empty, below, level_bounds(depths))
            pushed = summaries[1:]
        return summaries

    def over_chains(self, pushed: Tensor, chains: Chains) -> Tensor:
        """The summary after each push, for stacks that are never popped: an ordinary LSTM."""
        count, longest = len(chains.lengths), int(chains.lengths.max())
        slots = torch.from_numpy(chains.places * count + chains.owners).to(pushed.device)
        padded = pushed.new_zeros(longest * count, pushed.shape[1]).index_copy(0, slots, pushed)
        empty = (
            torch.stack([layer.empty for layer in self.layers])[:, None].expand(-1, count, -1).contiguous()
        )
        weights = []
        for layer in self.layers:
            recurrent = functional.dropout(layer.from_below, self.dropout, self.training)
            bias = layer.from_input.bias
            weights += [layer.from_input.weight, recurrent, bias, torch.zeros_like(bias)]
        start = (empty, torch.zeros_like(empty))
        options = (True, len(self.layers), self.dropout, self.training, False, False)
        summaries = torch.lstm(padded.view(longest, count, -1), start, weights, *options)[0]
        return summaries.flatten(0, 1).index_select(0, slots)


def level_bounds(sorted_levels: np.ndarray) -> list[tuple[int, int]]:
    """Where each run of equal levels starts and ends."""
    starts = np.flatnonzero(np.diff(sorted_levels, prepend=-1)).tolist()
    return list(pairwise([*starts, len(sorted_levels)]))


class _Recurrence(torch.autograd.Function):
    """One product and one compiled loop for each depth: several times faster than leaving it to autograd."""

    @staticmethod
    def forward(
        ctx: Any,
        inputs: Tensor,
        weight: Tensor,
        empty: Tensor,
        below: np.ndarray,
        levels: list[tuple[int, int]],
    ) -> Tensor:
        gates, weight = inputs.to(torch.float32, copy=True), weight.to(inputs.dtype)
        hidden, memory = np.zeros((2, len(gates) + 1, len(empty)), np.float32)
        hidden[0] = empty.detach().numpy()
        for start, end in levels:
            level, under = gates[start:end], below[start:end]
            level += torch.from_numpy(hidden[under]).to(weight.dtype) @ weight.T
            arithmetic.lstm_forward(level.numpy(), hidden, memory, under, np.arange(start, end) + 1)
        ctx.saved = gates, weight, hidden, memory, below, levels
        return torch.from_numpy(hidden)

    @staticmethod
    def backward(ctx: Any, d_summaries: Tensor) -> tuple[Tensor | None, ...]:
        gates, weight, hidden, memory, below, levels = ctx.saved
        d_hidden, d_memory = d_summaries.numpy().copy(), np.zeros_like(memory)
        for start, end in reversed(levels):
            level, under = gates[start:end], below[start:end]
            arithmetic.lstm_backward(
                level.numpy(), memory, d_hidden, d_memory, under, np.arange(start, end) + 1
            )
            arithmetic.add_rows(d_hidden, under, (level.to(weight.dtype) @ weight).float().numpy())
        d_gates = gates.to(weight.dtype)
        d_weight = d_gates.T @ torch.from_numpy(hidden[below]).to(weight.dtype)
        return d_gates, d_weight, torch.from_numpy(d_hidden[0].copy()), None, None
