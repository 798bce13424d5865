"""A beam search for the likeliest whole parse.

A greedy parser meets a pin only when it gets there, and must then make the best of its earlier choices. The
search weighs whole derivations, so a pin also revises the choices that led up to it.
"""

import heapq
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import count
from math import inf
from typing import TYPE_CHECKING, NamedTuple

from synsem.annotation.chooser import Chooser
from synsem.transitions import Action, State

if TYPE_CHECKING:
    from synsem.parser import Branch

WIDTH = 4
MARGIN = 4.0  # a path that is more surprising than the best by this much, 55 times less likely, is dropped


class Path(NamedTuple):
    surprise: float  # minus the log probability of its actions, plus their penalties
    branch: Branch


@dataclass(frozen=True)
class Search:
    """Tries only what the chooser allows. With a width of 1 it is greedy."""

    chooser: Chooser
    penalty: Callable[[State, Action], float] = lambda state, action: 0
    width: int = 1

    def actions(self, start: Branch) -> list[Action]:
        while action := self.chooser.kept(start.state):
            start = start.after(action)
        paths = [Path(0, start)]
        while not paths[0].branch.state.is_final:
            paths = self._through_word(paths)
        return paths[0].branch.state.actions

    def _through_word(self, paths: list[Path]) -> list[Path]:
        """The best paths to the next word. Their steps differ in number, so they are compared only there."""
        word, tie_breaks, visits = paths[0].branch.state.front, count(), Counter[int]()
        queue: list[tuple[float, int, Branch, Action | None]]
        queue = [(surprise, next(tie_breaks), branch, None) for surprise, branch in paths]
        arrived: list[Path] = []
        limit = inf
        while queue and queue[0][0] <= limit and len(arrived) < self.width:
            surprise, _, branch, action = heapq.heappop(queue)
            if visits[branch.state.step + bool(action)] >= self.width:
                continue
            branch = branch.after(action) if action else branch
            if branch.state.front != word:
                arrived.append(Path(surprise, branch))
                limit = arrived[0].surprise + MARGIN
                continue
            visits[branch.state.step] += 1
            for more, action in self._options(branch, limit - surprise):
                heapq.heappush(queue, (surprise + more, next(tie_breaks), branch, action))
        return arrived

    def _options(self, branch: Branch, limit: float) -> Iterator[tuple[float, Action]]:
        """The actions worth trying, each with its surprise and penalty."""
        margin = MARGIN if self.width > 1 else 0
        for surprise, action in branch.choices():
            if surprise > limit:
                return
            surprise += self.penalty(branch.state, action)
            if surprise <= limit and self.chooser.allows(branch.state, action):
                limit = min(limit, surprise + margin)
                yield surprise, action
        if limit == inf:
            yield 0, self.chooser.last_resort(branch.state)
