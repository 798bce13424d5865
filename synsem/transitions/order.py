"""The order in which the oracle prefers its actions: the one that gives Figure 3 of the paper.

Syntax: LEFT, RIGHT, REDUCE only when needed, SHIFT. Roles: PRED, SELF, LEFT, RIGHT, REDUCE as soon as the top
is finished, SWAP, FETCH, SHIFT. It plans a word's whole turn on a plain list, with the top at the end.
"""

from collections import defaultdict
from collections.abc import Iterator
from itertools import takewhile

from synsem.sentence import BLANK, ROOT, Sentence
from synsem.transitions.actions import Action
from synsem.transitions.lifting import Tree
from synsem.transitions.records import Cell
from synsem.transitions.rules import (
    M_FETCH,
    M_LEFT,
    M_PRED,
    M_REDUCE,
    M_RIGHT,
    M_SELF,
    M_SHIFT,
    M_SWAP,
    S_LEFT,
    S_REDUCE,
    S_RIGHT,
    S_SHIFT,
)

Roles = dict[tuple[int, int], str]  # the label for each predicate and argument

_S_SHIFT, _S_REDUCE, _M_SHIFT, _M_REDUCE, _M_SWAP = map(
    Action, (S_SHIFT, S_REDUCE, M_SHIFT, M_REDUCE, M_SWAP)
)


class TreeOrder:
    def __init__(self, tree: Tree) -> None:
        self.heads, self.labels = [-1, *tree[0]], [BLANK, *tree[1]]
        # The front's turn must clear S down to its leftmost dependent, or to its head if that is on S.
        self.leftmost = list(range(len(self.heads)))
        for word, head in enumerate(tree[0], 1):
            if word < head:
                self.leftmost[head] = min(self.leftmost[head], word)
            elif head != ROOT:
                self.leftmost[word] = head

    def turn(self, stack: list[int], front: int) -> Iterator[Action]:
        while stack and stack[-1] >= self.leftmost[front]:
            if self.heads[front] == stack[-1]:
                stack.append(front)
                yield Action(S_RIGHT, self.labels[front])
                return
            top = stack.pop()
            yield Action(S_LEFT, self.labels[top]) if self.heads[top] == front else _S_REDUCE
        stack.append(front)
        yield _S_SHIFT

    def first_action(self, cells: Iterator[Cell], front: int) -> Action:
        """The same for any S, top first: after a mistake, the words that the front needs may be gone."""
        words = []
        for cell in takewhile(lambda cell: cell.word >= self.leftmost[front], cells):
            words.append(cell.word)
            is_dependent = self.heads[cell.word] == front and not cell.has_head
            if is_dependent or self.heads[front] == cell.word or front == ROOT:
                return next(self.turn(words[:1], front))
        return _S_SHIFT


class RoleOrder:
    def __init__(self, gold: Sentence, can_fetch: bool) -> None:
        self.senses, self.can_fetch = gold.senses, can_fetch
        self.due: dict[int, Roles] = defaultdict(dict)  # by the later of their two words
        self.last_partner = [0] * (len(gold) + 1)
        for predicate, argument, label in gold.roles:
            earlier, later = sorted((predicate, argument))
            self.due[later].setdefault((predicate, argument), label)
            self.last_partner[earlier] = max(self.last_partner[earlier], later)

    def turn(self, stack: list[int], front: int, due: Roles) -> Iterator[Action]:
        """The actions after M-PRED. Takes from `due` the roles that it makes."""
        if (front, front) in due:
            yield Action(M_SELF, due.pop((front, front)))
        while stack:
            top = stack[-1]
            if (front, top) in due:
                yield Action(M_LEFT, due.pop((front, top)))
            if (top, front) in due:
                yield Action(M_RIGHT, due.pop((top, front)))
            if front == ROOT or self.last_partner[top] <= front:
                stack.pop()
                yield _M_REDUCE
            elif due and (k := self._to_bring_up(stack, front, due)):
                stack.append(stack.pop(-k))
                yield _M_SWAP if k == 2 else Action(M_FETCH, str(k))
            else:
                break
        stack.append(front)
        yield _M_SHIFT

    def _to_bring_up(self, stack: list[int], front: int, due: Roles) -> int:
        """The place on M of the word to bring to the top next, or 0."""
        for k, word in enumerate(reversed(stack), 1):
            if (front, word) in due or (word, front) in due:
                if k == 2 or self.can_fetch:
                    return k
                return (
                    2 if self.last_partner[stack[-2]] <= front else 0
                )  # a finished word can be cleared away
        return 0

    def sense(self, front: int) -> Action:
        return Action(M_PRED, self.senses.get(front, BLANK))
