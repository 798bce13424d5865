"""Pseudo-projective lifting (Nivre and Nilsson 2005, the Head scheme) and its inverse.

The transitions build only trees without crossing arcs. A crossing arc is lifted to an ancestor of its head,
and its label remembers the label of the real head: `nmod↑obj` is an `nmod` of an `obj` further down.
"""

from collections import deque
from collections.abc import Sequence

from synsem.sentence import ROOT

MARK = "↑"

Tree = tuple[list[int], list[str]]  # the head and the label of each word


def is_lifted(label: str) -> bool:
    return MARK in label[1:-1]


def plain(label: str) -> str:
    return label.partition(MARK)[0] if is_lifted(label) else label


def lift(heads: Sequence[int], labels: Sequence[str]) -> Tree:
    """A projective tree that `lower` can almost always turn back into this one."""
    lifted, marked = list(heads), list(labels)
    while crossing := non_projective(lifted):
        word = min(crossing, key=lambda word: abs(lifted[word - 1] - word))
        lifted[word - 1] = lifted[lifted[word - 1] - 1]
        marked[word - 1] = f"{labels[word - 1]}{MARK}{labels[heads[word - 1] - 1]}"
    return lifted, marked


def lower(heads: Sequence[int], labels: Sequence[str]) -> Tree:
    """Give each lifted word back to the nearest word under its head that has the remembered label."""
    lowered, restored = list(heads), [plain(label) for label in labels]
    waiting = [word for word, label in enumerate(labels, 1) if is_lifted(label)]
    if not waiting:
        return lowered, restored
    children = _children(heads)
    for word in waiting:
        head = heads[word - 1]
        wanted = labels[word - 1].partition(MARK)[2]
        # A lift is only ever needed for an arc that passes over a word outside its head's subtree.
        candidates = [other for other in _descendants(children, head, word) if restored[other - 1] == wanted]
        crossing = (other for other in candidates if _passes_over_outsider(children, other, word))
        if real_head := next(crossing, candidates[0] if candidates else None):
            lowered[word - 1] = real_head
            children[head].remove(word)
            children[real_head].append(word)
    return lowered, restored


def non_projective(heads: Sequence[int]) -> list[int]:
    """The words whose arc passes over a word that does not descend from their head."""
    if _is_projective(heads):
        return []
    children = _children(heads)
    # In depth-first order, a word's descendants are the `size` words that start at its place.
    order, pending = [], [ROOT]
    while pending:
        order.append(pending.pop())
        pending += children[order[-1]]
    place, size = [0] * len(children), [1] * len(children)
    for index, word in enumerate(order):
        place[word] = index
    for word in reversed(order[1:]):
        size[heads[word - 1]] += size[word]
    return [
        word
        for word, head in enumerate(heads, 1)
        if (between := place[min(word, head) + 1 : max(word, head)])
        and (min(between) < place[head] or max(between) >= place[head] + size[head])
    ]


def _is_projective(heads: Sequence[int]) -> bool:
    """Whether the arcs nest like brackets: the quick answer for nearly every sentence."""
    open_ends: list[int] = []
    for start, negated_end in sorted((min(arc), -max(arc)) for arc in enumerate(heads, 1)):
        while open_ends and open_ends[-1] <= start:
            open_ends.pop()
        if open_ends and open_ends[-1] < -negated_end:
            return False
        open_ends.append(-negated_end)
    return True


def _children(heads: Sequence[int]) -> list[list[int]]:
    children: list[list[int]] = [[] for _ in range(len(heads) + 1)]
    for word, head in enumerate(heads, 1):
        children[head].append(word)
    return children


def _descendants(children: list[list[int]], head: int, avoided: int) -> list[int]:
    """The words under `head` but not under `avoided`: level by level, and nearest to `avoided` first."""
    found, queue = [], deque([head])
    while queue:
        below = sorted(children[queue.popleft()], key=lambda child: abs(child - avoided))
        queue += (child for child in below if child != avoided)
        found += [child for child in below if child != avoided]
    return found


def _passes_over_outsider(children: list[list[int]], head: int, word: int) -> bool:
    family = {*_descendants(children, head, word), *_descendants(children, word, head)}
    return any(between not in family for between in range(min(head, word) + 1, max(head, word)))
