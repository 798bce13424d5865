"""The three composition functions of section 3.3: g_s for dependencies, g_m for roles, g_d for senses."""

from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from synsem.model import arithmetic
from synsem.model.architecture import Architecture
from synsem.model.compiled import compiled, vectorised
from synsem.model.layers import as_array, as_tensors, take_rows
from synsem.model.products import add_product, gradients, laid_out, product, zeros
from synsem.model.stack_lstm import level_bounds
from synsem.model.vocabulary import Vocabulary
from synsem.transitions.records import NOTHING
from synsem.transitions.rules import M_PRED, M_SHIFT

DEPENDENCY, ROLE, SENSE = range(3)


class Composition(nn.Module):
    """tanh(Z [head; dependent; label] + e), with Z split into the items' part and the label's."""

    def __init__(self, sizes: Architecture, vocabulary: Vocabulary) -> None:
        super().__init__()
        self.labels = nn.Embedding(len(vocabulary.labels), sizes.label_size)
        self.senses = nn.Embedding(len(vocabulary.senses), sizes.sense_size)
        self.from_items = nn.Linear(2 * sizes.item_size, 3 * sizes.item_size, bias=False)
        self.from_dependency = nn.Linear(sizes.label_size, sizes.item_size)
        self.from_role = nn.Linear(sizes.label_size, sizes.item_size)
        self.from_sense = nn.Linear(sizes.sense_size, sizes.item_size)
        with torch.no_grad():
            self.senses.weight *= 0.1
            # A composed item starts out resembling its head, which it must go on standing for.
            self.from_items.weight[:, : sizes.item_size] += 0.7 * torch.eye(sizes.item_size).repeat(3, 1)

    def label_terms(self, senses: np.ndarray | None = None) -> Tensor:
        """What each label adds inside the tanh: as a dependency, as a role, and then each sense, or these."""
        labels = self.labels.weight
        embedded = self.senses.weight if senses is None else take_rows(self.senses.weight, senses)
        return torch.cat([self.from_dependency(labels), self.from_role(labels), self.from_sense(embedded)])

    def forward(self, leaves: Tensor, items: np.ndarray) -> Tensor:
        """The vector of every item of a heap whose first items are the `leaves`."""
        heights = _heights(items)
        order = np.argsort(heights, kind="stable")[len(leaves) :]
        parts = describe_items(items, order, self.labels.num_embeddings)
        is_sense, first_sense = parts[2] == SENSE, SENSE * self.labels.num_embeddings
        terms = self.label_terms(parts[3, is_sense] - first_sense)  # a batch has few of the senses
        parts[3, is_sense] = first_sense + np.arange(is_sense.sum())
        levels = level_bounds(heights[order]).tolist()
        return _Compose.apply(leaves, self.from_items.weight, terms, order, parts, levels, self.training)


@compiled
def describe_items(items: np.ndarray, numbers: np.ndarray, label_count: int) -> np.ndarray:
    """Four rows about these items: the head, the dependent, the kind, and the row of `label_terms`."""
    parts = np.empty((4, len(numbers)), np.int64)
    for i, number in enumerate(numbers):
        item = items[number]
        kind = SENSE if item.made_by == M_PRED else ROLE if item.made_by > M_SHIFT else DEPENDENCY
        parts[0, i], parts[1, i] = item.head, item.dependent
        parts[2, i], parts[3, i] = kind, kind * label_count + item.label
    return parts


@compiled
def _heights(items: np.ndarray) -> np.ndarray:
    heights = np.zeros(len(items) + 1, np.int64)
    for number, item in enumerate(items):
        if item.made_by != NOTHING:
            heights[number] = 1 + max(heights[item.head], heights[item.dependent])
    return heights[:-1]


class _Compose(torch.autograd.Function):
    """Items of one height at a time. The last row stays zero: it is g_d's missing dependent."""

    @staticmethod
    def forward(
        ctx: Any,
        leaves: Tensor,
        weight: Tensor,
        terms: Tensor,
        order: np.ndarray,
        parts: np.ndarray,
        levels: list[list[int]],
        training: bool,
    ) -> Tensor:
        term_rows, size = as_array(terms), leaves.shape[1]
        matrix, no_bias = laid_out(as_array(weight).T, training), np.zeros(3 * size, np.float32)
        vectors = zeros(len(leaves) + len(order) + 1, size)
        vectors[: len(leaves)] = as_array(leaves)
        parts[1] %= len(vectors)  # a product cannot count rows from the end
        heads, dependents, kinds, labels = parts
        for start, end in levels:
            pairs = arithmetic.side_by_side(vectors, heads[start:end], vectors, dependents[start:end])
            products = product(pairs, np.arange(len(pairs)), matrix, no_bias)
            arithmetic.compose_rows(
                products, kinds[start:end], term_rows, labels[start:end], vectors, order[start:end]
            )
        ctx.saved = vectors, weight, terms.shape, order, parts, levels, training
        return torch.from_numpy(vectors)

    @staticmethod
    def backward(ctx: Any, d_output: Tensor) -> tuple[Tensor | None, ...]:
        vectors, weight, terms_shape, order, (heads, dependents, kinds, labels), levels, training = ctx.saved
        d_vectors, size, rows = d_output.numpy().copy(), vectors.shape[1], np.arange(len(order))
        d_products, d_terms = zeros(len(order), 3 * size), zeros(*terms_shape)
        to_head, to_dependent = (laid_out(half, training) for half in np.hsplit(as_array(weight), 2))
        for start, end in reversed(levels):
            at = slice(start, end)
            _compose_backward(d_products[at], kinds[at], d_terms, labels[at], vectors, d_vectors, order[at])
            add_product(d_vectors, heads[at], d_products, rows[at], to_head)
            add_product(d_vectors, dependents[at], d_products, rows[at], to_dependent)
        d_halves, _ = gradients(d_products, [(vectors, heads), (vectors, dependents)], training)
        d_leaves = d_vectors[: len(vectors) - len(order) - 1]
        return as_tensors(d_leaves, np.hstack(d_halves), d_terms, None, None, None, None)


@vectorised
def _compose_backward(
    d_products: np.ndarray,
    kinds: np.ndarray,
    d_terms: np.ndarray,
    labels: np.ndarray,
    items: np.ndarray,
    d_items: np.ndarray,
    rows: np.ndarray,
) -> None:
    """The gradient of `arithmetic.compose_rows`."""
    size = items.shape[1]
    for i in range(len(rows)):
        d_product, d_term = d_products[i, kinds[i] * size :], d_terms[labels[i]]
        item, d_item = items[rows[i]], d_items[rows[i]]
        for j in range(size):
            d_product[j] = d_item[j] * (np.float32(1) - item[j] * item[j])
            d_term[j] += d_product[j]
