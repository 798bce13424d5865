import numpy as np
import pytest
import torch

from synsem.model.inputs import Chains
from synsem.training.heads import LONGEST, head_choices
from synsem.transitions.records import NOTHING


def test_a_word_chooses_among_the_others_of_its_sentence_by_the_product_that_the_classifier_reads():
    views = torch.randn(7, 4, 8, generator=torch.Generator().manual_seed(0))
    scores, right = head_choices(views, Chains(np.array([3, 4])), np.array([1, 2, NOTHING, 6, 3, 3, NOTHING]))
    assert right.tolist() == [1, 2, 3, 0, 0]
    possible = [[1, 2], [0, 2], [1, 2, 3], [0, 2, 3], [0, 1, 3]]
    assert [row.isfinite().nonzero().flatten().tolist() for row in scores] == possible
    product = (views[3, 0] * views[4, 1]).numpy()
    assert scores[2, 1].item() == pytest.approx(product[:4].sum() / 2, abs=1e-5)
    assert scores[3, 0].item() == pytest.approx(product[4:].sum() / 2, abs=1e-5)


def test_a_very_long_sentence_is_left_out():
    heads = np.array([LONGEST] * LONGEST + [NOTHING, LONGEST + 2, NOTHING])
    _, right = head_choices(torch.zeros(len(heads), 4, 2), Chains(np.array([LONGEST + 1, 2])), heads)
    assert right.tolist() == [1]
