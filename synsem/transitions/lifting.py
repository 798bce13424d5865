"""Pseudo-projective lifting (Nivre and Nilsson 2005, the Head scheme) and its inverse.

The transitions build only trees without crossing arcs. A crossing arc is lifted to an ancestor of its head,
and its label remembers the label of the real head: `nmod↑obj` is an `nmod` of an `obj` further down.
Where the likeliest `obj` is the wrong one, the label also counts: `nmod↑obj↑2` takes the second.
"""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Sequence

from synsem.sentence import ROOT

MARK = "↑"
REACH = 16  # how many words with the right label, on each side of a lifted word, may be its real head

Tree = tuple[list[int], list[str]]  # the head and the label of each word


def is_lifted(label: str) -> bool:
    return MARK in label[1:-1]


def plain(label: str) -> str:
    return label.partition(MARK)[0] if is_lifted(label) else label


def head_label(label: str) -> str:
    """The label of the real head, as a lifted label remembers it."""
    return label.split(MARK)[1]


def lift(heads: Sequence[int], labels: Sequence[str]) -> Tree:
    """A projective tree that `lower` turns back into this one, unless a real head is out of `REACH`."""
    lifted, marked = projective_heads(heads), list(labels)
    if lifted == list(heads):
        return lifted, marked
    search = _HeadSearch(lifted, labels)
    for word, head in enumerate(heads, 1):
        if head != lifted[word - 1]:
            marked[word - 1] += MARK + labels[head - 1]
            candidates = search.candidates(word, labels[head - 1])
            if head in candidates[1:]:
                marked[word - 1] += f"{MARK}{candidates.index(head) + 1}"
    return lifted, marked


def lower(heads: Sequence[int], labels: Sequence[str]) -> Tree:
    """Give each lifted word back to the head that its label describes. The result is always a tree."""
    if MARK not in "".join(labels):
        return list(heads), list(labels)
    lowered, restored = list(heads), [plain(label) for label in labels]
    search = _HeadSearch(heads, restored)
    for word, label in enumerate(labels, 1):
        if is_lifted(label):
            candidates = search.candidates(word, head_label(label))
            by_count = {str(count): head for count, head in enumerate(candidates, 1)}
            head = by_count.get("".join(label.split(MARK)[2:]), candidates[0])
            if not _descends(lowered, head, word):
                lowered[word - 1] = head
    return lowered, restored


def non_projective(heads: Sequence[int]) -> list[int]:
    """The words whose arc passes over a word that does not descend from their head."""
    return [
        word for word, (head, lifted) in enumerate(zip(heads, projective_heads(heads)), 1) if head != lifted
    ]


def projective_heads(heads: Sequence[int]) -> list[int]:
    """For each word, the lowest ancestor that it can reach by passing over that ancestor's descendants only.

    From the leaves up, each word takes in the blocks of its descendants that touch its own block.
    """
    tree, lifted = _Ancestry(heads), list(heads)
    starting: dict[int, tuple[int, int]] = {}  # by a block's first word: its top word and its last
    ending: dict[int, tuple[int, int]] = {}  # by a block's last word: its top word and its first
    for word in reversed(tree.order):
        first = last = word
        while first - 1 in ending and tree.is_under(first - 1, word):
            top, first = ending[first - 1]
            lifted[top - 1] = word
        while last + 1 in starting and tree.is_under(last + 1, word):
            top, last = starting[last + 1]
            lifted[top - 1] = word
        starting[first], ending[last] = (word, last), (word, first)
    return lifted


class _Ancestry:
    """A tree in depth-first order, where a word's descendants are the words that directly follow it."""

    def __init__(self, heads: Sequence[int]) -> None:
        children: list[list[int]] = [[] for _ in range(len(heads) + 1)]
        for word, head in enumerate(heads, 1):
            children[head].append(word)
        self.children = children
        self.order: list[int] = []
        self.place, self.depth, self.size = [0] * len(children), [0] * len(children), [1] * len(children)
        pending = [(ROOT, 0)]
        while pending:
            word, self.depth[word] = pending.pop()
            self.place[word] = len(self.order)
            self.order.append(word)
            pending += [(child, self.depth[word] + 1) for child in children[word]]
        for word in reversed(self.order[1:]):
            self.size[heads[word - 1]] += self.size[word]

    def is_under(self, word: int, ancestor: int) -> bool:
        return 0 <= self.place[word] - self.place[ancestor] < self.size[ancestor]


class _HeadSearch:
    """Ranks the possible real heads of lifted words. Trained models depend on this order."""

    def __init__(self, heads: Sequence[int], labels: Sequence[str]) -> None:
        self.heads, self.tree = heads, _Ancestry(heads)
        self.labelled: dict[str, list[int]] = defaultdict(list)
        for word, label in enumerate(labels, 1):
            self.labelled[label].append(word)

    def candidates(self, word: int, wanted: str) -> list[int]:
        """The words labelled `wanted` that could be the word's real head, likeliest first."""
        tree, head, words = self.tree, self.heads[word - 1], self.labelled[wanted]
        siblings = tree.children[head]
        place = bisect_left(siblings, word)
        beside = [
            other for other in siblings[max(place - 1, 0) : place + 2] if (other < head) == (word < head)
        ]

        def rank(other: int) -> tuple[bool, int, bool, int]:
            # An arc from the phrase next door would have crossed nothing, and so would not have been lifted.
            next_door = any(tree.is_under(other, sibling) for sibling in beside)
            return next_door, tree.depth[other], (other < word) != (head < word), abs(other - word)

        middle = bisect_left(words, word)
        near = words[max(middle - REACH, 0) : middle + REACH]
        near = sorted((other for other in near if other != head and not tree.is_under(other, word)), key=rank)
        under = [other for other in near if tree.is_under(other, head)]
        # A real head that was itself lifted may now be elsewhere. Only a count sends a word that far.
        return (under or [head]) + [other for other in near if not tree.is_under(other, head)]


def _descends(heads: Sequence[int], word: int, ancestor: int) -> bool:
    while word not in (ROOT, ancestor):
        word = heads[word - 1]
    return word == ancestor
