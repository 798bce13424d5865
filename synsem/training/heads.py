"""A second task for the encoder: to pick each word's head from the whole sentence.

A derivation meets few pairs of words, and this asks about them all. It adds no parameters. The classifier
reads the product of the top's view and the front's; here the first half of that product must add up to a
score for "the later word heads the earlier", and the second half for the reverse.
"""

import numpy as np
import torch
from torch import Tensor

from synsem.model.inputs import Chains
from synsem.model.layers import take_rows
from synsem.training.loss import Choices
from synsem.transitions.records import NOTHING

LONGEST = 300  # words: pairs grow with the square of the length, so a longer sentence is left out


def head_choices(views: Tensor, sentences: Chains, heads: np.ndarray) -> Choices:
    """`heads` has the row of each word's head, or NOTHING."""
    owners, places = sentences.owners, sentences.places
    columns = np.arange(min(sentences.lengths.max(), LONGEST))
    grid = np.minimum(sentences.starts[:, None] + columns, sentences.ends[:, None] - 1)
    padded = take_rows(views[:, :2].flatten(1), grid.ravel()).view(*grid.shape, -1)
    top_a, top_b, front_a, front_b = padded.chunk(4, 2)
    pairs = ((top_a @ front_a.mT).triu(1) + (front_b @ top_b.mT).tril(-1)) / top_a.shape[2] ** 0.5

    asked = np.flatnonzero((heads != NOTHING) & (sentences.lengths[owners] <= LONGEST))
    scores = take_rows(pairs.flatten(0, 1), (owners * len(columns) + places)[asked])
    impossible = (columns >= sentences.lengths[owners[asked], None]) | (columns == places[asked, None])
    return Choices(
        scores.masked_fill(torch.from_numpy(impossible), -torch.inf), torch.from_numpy(places[heads[asked]])
    )
