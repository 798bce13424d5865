"""The fewest roles that the paper's transitions must still lose, by a bounded A* search.

Only the top two words of M are within reach of the front, by M-SWAP, and their order is free. So the
search need not try every action. Its moves are to give up one of the two, or to shift with either on top.
"""

import threading
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from heapq import heappop, heappush
from itertools import accumulate

BOUND = 1_000_000  # words of M looked at, for one answer

# Searches learn from one another, and several browser tabs may ask at once.
_SEARCHING = threading.Lock()

Node = tuple[int, tuple[int, ...]]  # the front, and the words on M that still have roles, top first


class BoundReached(Exception):
    """The search gave up."""


class RoleSearch:
    def __init__(self, worth: Mapping[tuple[int, int], int]) -> None:
        """`worth` has the weight of each wanted role, by its predicate and argument."""
        links: dict[int, dict[int, int]] = defaultdict(lambda: defaultdict(int))
        for pair, weight in worth.items():
            if pair[0] != pair[1]:
                links[min(pair)][max(pair)] += weight
        self.links = {word: dict(sorted(later.items())) for word, later in links.items()}
        self.partners = {word: list(later) for word, later in self.links.items()}
        self.tails = {
            word: list(accumulate(reversed(later.values()), initial=0))[::-1]
            for word, later in self.links.items()
        }
        self.last_partner = {word: partners[-1] for word, partners in self.partners.items()}
        self.turns = sorted({word for pair in worth for word in pair})
        self.end = self.turns[-1] + 1 if self.turns else 0
        self.turns.append(self.end)
        self.solved: dict[Node, int] = {(self.end, ()): 0}
        self.floors: dict[Node, int] = {}  # lower bounds, learned from earlier searches
        self.from_empty = {self.end: 0}  # a floor for every node at a turn: what an empty M loses there
        self.work = 0

    def after(self, word: int, front: int) -> int:
        """The weight of the roles between a word and the words beyond the front."""
        return self.tails[word][bisect_right(self.partners[word], front)] if word in self.tails else 0

    def least_loss(self, front: int, stack: Iterable[int]) -> int:
        """The weight that must be lost of the roles not yet out of reach. Raises BoundReached."""
        with _SEARCHING:
            self.work = 0
            if len(self.from_empty) < len(self.turns):
                for turn, following in zip(self.turns[-2::-1], self.turns[::-1]):
                    self.from_empty[turn] = self.from_empty[following]
                    self.from_empty[turn] = self._search((turn, ()))
            return self._search(self._node(front, stack))

    def _node(self, front: int, stack: Iterable[int]) -> Node:
        """Skip to the next word with roles, and take off M the words that are done with or about to be."""
        front = self.turns[bisect_left(self.turns, min(front, self.end))]
        kept: list[int] = []
        for word in stack:
            if self.last_partner.get(word, -1) >= front + (len(kept) < 2):
                kept.append(word)
        kept[:2] = sorted(kept[:2])
        return front, tuple(kept)

    def _moves(self, node: Node) -> Iterator[tuple[int, Node]]:
        front, stack = node
        reachable, buried = stack[:2], stack[2:]
        if buried:
            for given_up, kept in (reachable, reachable[::-1]):
                yield self.after(given_up, front), self._node(front, (kept, *buried))
        missed = sum(self.links[word].get(front, 0) for word in buried)
        for order in dict.fromkeys((reachable, reachable[::-1])):
            yield missed, self._node(front + 1, (front, *order, *buried))

    def _floor(self, node: Node) -> int:
        return self.floors.get(node) or self.from_empty[node[0]]

    def _search(self, start: Node) -> int:
        if start in self.solved:
            return self.solved[start]
        reached: dict[Node, tuple[int, Node | None]] = {start: (0, None)}  # the loss so far, and from where
        queue = [(self._floor(start), 0, 0, start)]
        while queue[0][-1] not in self.solved:
            _, _, loss, node = heappop(queue)
            if loss > reached[node][0]:
                continue
            for added, following in self._moves(node):
                self.work += len(node[1]) + 1
                if following not in reached or loss + added < reached[following][0]:
                    reached[following] = loss + added, node
                    # Among equals the newest goes first, so a path that loses nothing is run to its end.
                    heappush(
                        queue, (loss + added + self._floor(following), -self.work, loss + added, following)
                    )
            if self.work > BOUND:
                raise BoundReached
        total = queue[0][0]
        for node, (loss, _) in reached.items():
            self.floors[node] = max(self._floor(node), total - loss)
        on_path: Node | None = queue[0][-1]
        while on_path:
            self.solved[on_path] = total - reached[on_path][0]
            on_path = reached[on_path][1]
        return total
