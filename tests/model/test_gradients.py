"""The hand-written backward passes, against autograd on the plain formulas."""

import numpy as np
import pytest
import torch
from torch.nn import functional

from synsem.model import layers
from synsem.model.architecture import Architecture
from synsem.model.compiled import record_array
from synsem.model.composition import Composition
from synsem.model.stack_lstm import Forest, StackLSTM, chain_forest, level_bounds
from synsem.model.vocabulary import Vocabulary
from synsem.transitions.records import Item
from synsem.transitions.rules import M_LEFT, M_PRED, M_SELF, S_LEFT


def assert_same_gradients(fast, plain, inputs, tolerance=2e-4):
    torch.testing.assert_close(fast, plain, atol=tolerance, rtol=tolerance)
    direction = torch.randn_like(plain)
    for ours, theirs in zip(*(torch.autograd.grad(output, inputs, direction) for output in (fast, plain))):
        torch.testing.assert_close(ours, theirs, atol=tolerance * float(theirs.abs().max() + 1), rtol=0)


@pytest.mark.parametrize(("training", "tolerance"), [(False, 2e-4), (True, 3e-2)])
def test_a_stack_lstm_continues_from_the_cell_below(training, tolerance):
    torch.manual_seed(0)
    lstm, vectors = StackLSTM(5, 60, layers=2).train(training), torch.randn(6, 5, requires_grad=True)
    pushed, below = np.array([0, 3, 1, 1, 5, 2]), np.array([0, 0, 1, 1, 2, 4])
    fast = lstm(vectors, Forest(pushed, below, level_bounds(np.array([1, 1, 2, 2, 2, 3]))))

    inputs = list(vectors[pushed])
    for layer in lstm.layers:
        cells = [(layer.empty[None], torch.zeros(1, 60))]
        for x, under in zip(inputs, below):
            weights = layer.from_input.weight, layer.from_below, layer.from_input.bias
            cells.append(torch.lstm_cell(x[None], cells[under], *weights, torch.zeros(240)))
        inputs = [hidden[0] for hidden, _ in cells[1:]]
    plain = torch.cat([hidden for hidden, _ in cells])
    assert_same_gradients(fast, plain, [vectors, *lstm.parameters()], tolerance)


def test_chains_are_stacks_that_are_never_popped():
    forest, cells = chain_forest(np.array([0, 1, 2, 0, 1]))
    assert forest.pushed[cells - 1].tolist() == [0, 1, 2, 3, 4]
    assert forest.below[cells - 1].tolist() == [0, cells[0], cells[1], 0, cells[3]]


def test_compositions_follow_equations_2_to_4():
    torch.manual_seed(0)
    sizes = Architecture(item_size=4, label_size=3, sense_size=2)
    g = Composition(sizes, Vocabulary(labels=["", "a", "b"], senses=["", "x.01"])).eval()
    leaves, items = torch.randn(2, 4, requires_grad=True), record_array(Item(), 6)
    made = [(S_LEFT, 1, 0, 1), (M_PRED, 2, -1, 1), (M_SELF, 3, 3, 2), (M_LEFT, 4, 0, 1)]
    for name, values in zip(("made_by", "head", "dependent", "label"), zip(*made)):
        items[name][2:] = values

    z_s, z_m, z_d = g.from_items.weight.split(4)
    plain = list(leaves)
    plain.append(torch.tanh(z_s @ torch.cat([plain[1], plain[0]]) + g.from_dependency(g.labels.weight[1])))
    plain.append(torch.tanh(z_d[:, :4] @ plain[2] + g.from_sense(g.senses.weight[1])))
    plain.append(torch.tanh(z_m @ torch.cat([plain[3], plain[3]]) + g.from_role(g.labels.weight[2])))
    plain.append(torch.tanh(z_m @ torch.cat([plain[4], plain[0]]) + g.from_role(g.labels.weight[1])))
    assert_same_gradients(g(leaves, items)[:-1], torch.stack(plain), [leaves, *g.parameters()])


@pytest.mark.parametrize("rows", [0, 3, 300, 1100])
def test_tiled_products_equal_a_linear_layer(rows):
    torch.manual_seed(0)
    layer, x = layers.Linear(90, 150), torch.randn(rows, 90, requires_grad=True)
    wanted = [*layer.parameters(), x] if rows else list(layer.parameters())
    assert_same_gradients(layer(x), functional.linear(x, layer.weight, layer.bias), wanted, 2e-2)


def test_dropout_keeps_the_mean():
    torch.manual_seed(0)
    dropped = layers.dropout(torch.ones(300, 301), 0.25, training=True)
    assert (dropped == 0).float().mean().item() == pytest.approx(0.25, abs=0.01)
    assert dropped.mean().item() == pytest.approx(1, abs=0.01)
