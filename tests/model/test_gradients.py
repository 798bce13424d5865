"""The hand-written backward passes, against autograd on the plain formulas."""

import numpy as np
import pytest
import torch
from torch.nn import functional

from synsem.model import layers, tile
from synsem.model.architecture import Architecture
from synsem.model.classifier import state_vectors
from synsem.model.compiled import record_array
from synsem.model.composition import Composition
from synsem.model.inputs import Chains
from synsem.model.stack_lstm import BiLSTM, Forest, StackLSTM, chain_forest, level_bounds
from synsem.model.vocabulary import Vocabulary
from synsem.transitions.records import Item
from synsem.transitions.rules import M_LEFT, M_PRED, M_SELF, S_LEFT


@pytest.fixture(params=["float32", "bfloat16"])
def tolerance(request, monkeypatch):
    """Runs a test with each kind of product that training may use."""
    if request.param == "bfloat16" and not tile.HAS_TILES:
        pytest.skip("this processor trains in float32")
    monkeypatch.setattr(tile, "HAS_TILES", request.param == "bfloat16")
    torch.manual_seed(0)
    return 2e-2 if tile.HAS_TILES else 2e-4


def assert_same_gradients(fast, plain, inputs, tolerance):
    torch.testing.assert_close(fast, plain, atol=tolerance, rtol=tolerance)
    direction = torch.randn_like(plain)
    for ours, theirs in zip(*(torch.autograd.grad(output, inputs, direction) for output in (fast, plain))):
        torch.testing.assert_close(ours, theirs, atol=tolerance * float(theirs.abs().max() + 1), rtol=0)


def test_a_stack_lstm_continues_from_the_cell_below(tolerance):
    lstm, vectors = StackLSTM(5, 60, layers=2), torch.randn(6, 5, requires_grad=True)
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


@pytest.mark.parametrize("rate", [0, 0.3])
def test_a_bilstm_reads_each_sentence_both_ways(rate, tolerance):
    lstm, words = BiLSTM(5, 14, rate), torch.randn(8, 5, requires_grad=True)
    torch.manual_seed(1)
    fast = lstm(words, Chains(np.array([3, 1, 4])))

    torch.manual_seed(1)
    halves = []
    for direction, step in (lstm.rightwards, 1), (lstm.leftwards, -1):
        from_input, from_below, bias, empty = direction.layers[0].weights
        weights, outputs = (from_input, layers.dropout(from_below, rate, True), bias, torch.zeros(28)), {}
        for rows in [0, 1, 2], [3], [4, 5, 6, 7]:
            cell = empty[None], torch.zeros(1, 7)
            for row in rows[::step]:
                cell = torch.lstm_cell(words[row][None], cell, *weights)
                outputs[row] = cell[0]
        halves.append(torch.cat([outputs[row] for row in range(8)]))
    assert_same_gradients(fast, torch.cat(halves, 1), [words, *lstm.parameters()], tolerance)


def test_chains_are_stacks_that_are_never_popped():
    forest, cells = chain_forest(np.array([0, 1, 2, 0, 1]))
    assert forest.pushed[cells - 1].tolist() == [0, 1, 2, 3, 4]
    assert forest.below[cells - 1].tolist() == [0, cells[0], cells[1], 0, cells[3]]


def test_compositions_follow_equations_2_to_4(tolerance):
    sizes = Architecture(item_size=4, label_size=3, sense_size=2)
    g = Composition(sizes, Vocabulary(labels=["", "a", "b"], senses=["", "x.01"]))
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
    assert_same_gradients(g(leaves, items)[:-1], torch.stack(plain), [leaves, *g.parameters()], tolerance)


@pytest.mark.parametrize(
    ("rows", "inputs", "outputs"),
    [(0, 4, 4), (1, 1, 1), (3, 33, 17), (8, 64, 32), (385, 91, 150), (900, 7, 65)],
)
def test_tiled_products_equal_a_linear_layer(rows, inputs, outputs, tolerance):
    layer, x = layers.Linear(inputs, outputs), torch.randn(rows, inputs, requires_grad=True)
    wanted = [*layer.parameters(), x] if rows else list(layer.parameters())
    assert_same_gradients(layer(x), functional.linear(x, layer.weight, layer.bias), wanted, tolerance)
    picked = np.arange(rows)[::-1] // 3
    plain = functional.linear(x[picked], layer.weight, layer.bias)
    assert_same_gradients(layer(x, picked), plain, wanted, tolerance)


def test_joined_rows_may_repeat_be_summed_or_be_missing():
    a, b = torch.randn(4, 3, requires_grad=True), torch.randn(2, 40, requires_grad=True)
    sums = np.array([[0, 1], [-1, 3], [2, 2]])
    fast = layers.join_rows([(a, np.array([3, 3, -1])), (b, np.array([1, 0, 1])), (a, sums)])
    rows = (a[3], b[1], a[0] + a[1]), (a[3], b[0], a[3]), (torch.zeros(3), b[1], 2 * a[2])
    assert_same_gradients(fast, torch.stack([torch.cat(row) for row in rows]), [a, b], 1e-6)


@pytest.mark.parametrize("rate", [0, 0.3])
def test_the_state_vector_follows_equation_1(rate, monkeypatch):
    monkeypatch.setattr(tile, "HAS_TILES", False)  # rounding could flip a ReLU
    torch.manual_seed(0)
    tables = stack, views, facts = [torch.randn(6, size, requires_grad=True) for size in (20, 5, 3)]
    layer, (cells, top, second, front, fact) = layers.Linear(43, 30), torch.randint(5, (5, 9)).numpy()
    top[0] = second[:3] = -1
    torch.manual_seed(1)
    fast = state_vectors(layer, [(stack, cells)], views, np.stack([top, second, front]), (facts, fact), rate)

    torch.manual_seed(1)
    views = functional.pad(views, (0, 0, 0, 1))  # zeros for -1
    seen = [views[top], views[second], views[front], views[top] * views[front], facts[fact]]
    features = torch.cat([layers.dropout(stack[cells], rate, True), *seen], 1)
    plain = layers.dropout(functional.linear(features, layer.weight, layer.bias).relu(), rate, True)
    assert_same_gradients(fast, plain, [*tables, *layer.parameters()], 2e-4)


def test_dropout_keeps_the_mean():
    torch.manual_seed(0)
    ones = torch.ones(300, 301, requires_grad=True)
    dropped = layers.dropout(ones, 0.25, training=True)
    assert (dropped == 0).float().mean().item() == pytest.approx(0.25, abs=0.01)
    assert dropped.mean().item() == pytest.approx(1, abs=0.01)
    assert torch.equal(torch.autograd.grad(dropped.sum(), ones)[0], dropped)


def test_dropout_masks_are_independent_except_within_a_group():
    torch.manual_seed(0)
    masks = layers.dropout(torch.ones(4000, 40), 0.25, training=True)
    assert (masks.T.corrcoef() - torch.eye(40)).abs().max() < 0.07
    masks = layers.dropout(torch.ones(3, 99), 0.25, training=True, groups=np.array([0, 0, 1]))
    assert torch.equal(masks[0], masks[1]) and not torch.equal(masks[1], masks[2])
