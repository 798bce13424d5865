"""The three composition functions of section 3.3: g_s for dependencies, g_m for roles, g_d for senses."""

from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from synsem.model import arithmetic
from synsem.model.architecture import Architecture
from synsem.model.compiled import compiled
from synsem.model.layers import for_products, product, weight_gradient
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

    def label_terms(self) -> Tensor:
        """What each label adds inside the tanh: as a dependency, as a role, and then each sense."""
        labels = self.labels.weight
        terms = self.from_dependency(labels), self.from_role(labels), self.from_sense(self.senses.weight)
        return torch.cat(terms)

    def forward(self, leaves: Tensor, items: np.ndarray) -> Tensor:
        """The vector of every item of a heap whose first items are the `leaves`."""
        heights = _heights(items)
        order = np.argsort(heights, kind="stable")[len(leaves) :]
        parts = describe_items(items, order, self.labels.num_embeddings)
        levels = level_bounds(heights[order])
        return _Compose.apply(
            leaves, self.from_items.weight, self.label_terms(), order, parts, levels, self.training
        )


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
        levels: list[tuple[int, int]],
        training: bool,
    ) -> Tensor:
        weight = for_products(weight, training)
        vectors = np.zeros((len(leaves) + len(order) + 1, leaves.shape[1]), np.float32)
        vectors[: len(leaves)] = leaves.detach().numpy()
        heads, dependents, kinds, labels = parts
        for start, end in levels:
            pairs = arithmetic.side_by_side(vectors, heads[start:end], vectors, dependents[start:end])
            products = product(torch.from_numpy(pairs), weight.T).numpy()
            rest = terms.detach().numpy(), labels[start:end], vectors, order[start:end]
            arithmetic.compose_rows(products, kinds[start:end], *rest)
        ctx.saved = vectors, weight, terms.shape, order, parts, levels
        return torch.from_numpy(vectors)

    @staticmethod
    def backward(ctx: Any, d_output: Tensor) -> tuple[Tensor | None, ...]:
        vectors, weight, terms_shape, order, (heads, dependents, kinds, labels), levels = ctx.saved
        d_vectors, size = d_output.numpy().copy(), vectors.shape[1]
        d_products = np.zeros((len(order), 3, size), np.float32)
        for start, end in reversed(levels):
            rows = order[start:end]
            d_products[np.arange(start, end), kinds[start:end]] = d_vectors[rows] * (1 - vectors[rows] ** 2)
            d_pairs = product(torch.from_numpy(d_products[start:end]).flatten(1), weight).numpy()
            arithmetic.add_rows(d_vectors, heads[start:end], d_pairs[:, :size].copy())
            arithmetic.add_rows(d_vectors, dependents[start:end], d_pairs[:, size:].copy())
        pairs = torch.from_numpy(arithmetic.side_by_side(vectors, heads, vectors, dependents))
        d_terms = torch.zeros(terms_shape)
        arithmetic.add_rows(d_terms.numpy(), labels, d_products.sum(1))
        d_leaves = torch.from_numpy(d_vectors[: len(vectors) - len(order) - 1])
        d_weight = weight_gradient(torch.from_numpy(d_products).flatten(1), pairs, weight)
        return d_leaves, d_weight, d_terms, None, None, None, None
