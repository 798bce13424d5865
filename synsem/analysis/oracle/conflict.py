"""The smallest set of roles that the paper's transitions cannot derive together."""

from collections import deque
from collections.abc import Collection, Sequence
from contextlib import suppress
from typing import NamedTuple

from synsem.sentence import Arc
from synsem.transitions.role_search import BoundReached, RoleSearch

MOST_WORK = 600_000  # in the units of the role search, for proving that no conflict is smaller

Span = tuple[int, int]  # the two words of a role, in sentence order: its direction makes no difference


class Conflict(NamedTuple):
    roles: tuple[Arc, ...]  # without any one of them, the rest can be derived
    smallest: bool  # False: the search hit its bound, so a smaller conflict may lie elsewhere


def smallest_conflict(roles: Sequence[Arc]) -> Conflict | None:
    """None if the roles can all be derived, or if the search hits its bound before it finds a conflict."""
    by_span = {span_of(role): role for role in reversed(roles) if role.head != role.dependent}
    spans, conflict = sorted(by_span, key=lambda span: span[::-1]), None
    with suppress(BoundReached):
        if found := _first_conflict(spans):
            conflict = Conflict(tuple(sorted(by_span[span] for span in found)), smallest=False)
            least = _smaller_conflict(spans, len(found)) or found
            conflict = Conflict(tuple(sorted(by_span[span] for span in least)), smallest=True)
    return conflict


def span_of(role: Arc) -> Span:
    return min(role.head, role.dependent), max(role.head, role.dependent)


def _first_conflict(spans: list[Span]) -> list[Span]:
    """Some conflict with no role to spare: take roles until they fail, then drop all that can go."""
    size = 4
    while _is_derivable(kept := spans[:size]):
        if size >= len(spans):
            return []
        size *= 2
    while size := size // 2:
        for start in reversed(range(0, len(kept), size)):
            if not _is_derivable(rest := kept[:start] + kept[start + size :]):
                kept = rest
    return kept


def _smaller_conflict(spans: list[Span], size: int) -> Collection[Span]:
    """A smallest conflict of fewer than `size` roles, if there is one.

    Every conflict has a role among those that any one derivation loses. So a candidate that some derivation
    keeps whole is grown by each of that derivation's losses in turn, breadth first (Reiter 1987).
    """
    losses: list[set[Span]] = []
    queue: deque[frozenset[Span]] = deque([frozenset()])
    seen, work = set(queue), 0
    while queue and len(candidate := queue.popleft()) < size:
        lost = next((lost for lost in losses if lost.isdisjoint(candidate)), None)
        if lost is None:
            lost, searched = _lost_in_favour_of(candidate, spans)
            if not lost.isdisjoint(candidate):
                return candidate
            losses.append(lost)
            work += searched
        grown = [larger for span in sorted(lost) if (larger := candidate | {span}) not in seen]
        seen.update(grown)
        queue += grown
        work += len(lost)
        if work > MOST_WORK:
            raise BoundReached
    return ()


def _is_derivable(spans: list[Span]) -> bool:
    return not RoleSearch(dict.fromkeys(spans, 1)).least_loss(1, ())


def _lost_in_favour_of(favoured: Collection[Span], spans: list[Span]) -> tuple[set[Span], int]:
    """What a best derivation loses if the favoured roles come before all others, and the work it took."""
    unit = 1 << len(spans)  # as in `Weights`, the bits below the unit say which roles a total holds
    search = RoleSearch(
        {span: unit * (len(spans) if span in favoured else 1) + (1 << bit) for bit, span in enumerate(spans)}
    )
    loss = search.least_loss(1, ())
    return {span for bit, span in enumerate(spans) if loss >> bit & 1}, search.work
