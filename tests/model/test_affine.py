import numpy as np
import pytest
import torch

from synsem.model.affine import Affine, outputs

PRECISIONS = [("float32", 1e-5), ("int8", 0.05)]


def layer_and_rows(count, inputs=37):
    torch.manual_seed(0)
    return torch.nn.Linear(inputs, 21).requires_grad_(False), torch.randn(count, inputs)


@pytest.mark.parametrize(("precision", "tolerance"), PRECISIONS)
@pytest.mark.parametrize("count", [1, 31, 33, 256, 600])
def test_every_way_in_gives_the_layers_outputs(precision, tolerance, count):
    layer, rows = layer_and_rows(count)
    affine, expected = Affine(layer.weight, layer.bias, precision), layer(rows).numpy()
    np.testing.assert_allclose(affine(rows), expected, atol=tolerance)

    order = np.arange(count)
    left, right = rows[:, :30].contiguous().numpy(), rows[:, 30:].flip(0).contiguous().numpy()
    sums = affine.of_pairs(left, order, right, order[::-1].copy())
    np.testing.assert_allclose(outputs(sums), expected, atol=tolerance)

    above, _ = layer_and_rows(count, 21)
    found = outputs(Affine(above.weight, above.bias, precision).of_rectified(sums))
    np.testing.assert_allclose(found, above(layer(rows).relu()), atol=tolerance)


def test_a_huge_or_empty_row_leaves_the_others_exactly_as_they_were():
    layer, rows = layer_and_rows(40)
    affine = Affine(layer.weight, layer.bias, "int8")
    alone = affine(rows[2:3])
    rows[0], rows[1] = 0, 1e6 * rows[1]
    together = affine(rows)
    assert torch.equal(together[2:3], alone)
    np.testing.assert_allclose(together[0], layer.bias, atol=1e-6)
