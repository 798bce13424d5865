"""Compare two annotators' work, for adjudication."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import NamedTuple

from synsem.annotation.desk import Desk
from synsem.annotation.draft import ACCEPTED, facts, layer_of
from synsem.annotation.entries import Entry
from synsem.scoring import Counts, Scores, count
from synsem.sentence import BLANK, TAGGED_COLUMNS, Sentence
from synsem.transitions import Goal


class Pair(NamedTuple):
    first: Entry
    second: Entry

    @property
    def has_same_words(self) -> bool:
        return [p.sentence.forms for p in self.first.parts] == [p.sentence.forms for p in self.second.parts]

    @property
    def sentences(self) -> list[tuple[Sentence, Sentence]]:
        return [(one.sentence, other.sentence) for one, other in zip(self.first.parts, self.second.parts)]

    def differences(self, part: int) -> tuple[set[Goal], set[Goal]]:
        """What only the first has, and what only the second has, in the annotated layers."""
        layers = self.first.parts[part].scheme.layers
        one, other = ({f for f in facts(s) if layer_of(f) in layers} for s in self.sentences[part])
        return one - other, other - one

    def cells(self, part: int) -> list[tuple[int, str]]:
        """The words whose lemma or tags differ, with the column."""
        one, other = self.sentences[part]
        columns = {name: zip(getattr(one, name), getattr(other, name)) for name in TAGGED_COLUMNS}
        return sorted(
            (word, name)
            for name, cells in columns.items()
            for word, (ours, theirs) in enumerate(cells, 1)
            if ours != theirs and BLANK not in (ours, theirs)
        )


class Tally(NamedTuple):
    """What one sentence adds to the agreement."""

    differs: bool
    counts: Counts | None = None  # None: the words differ
    shared_roles: int = 0
    roles: int = 0  # of both together


# By sentence number and the two revisions. None: one of the two has not finished it.
Tallies = dict[tuple[int, int, int], Tally | None]


@dataclass(frozen=True)
class Agreement:
    compared: int  # sentences that both finished, with the same words
    retokenised: int
    scores: Scores | None
    role_f1: float | None  # of the labelled roles, without senses
    differing: list[int]
    agreed: list[int]


def agreement(
    first: Desk, second: Desk, known: Tallies | None = None, report: Callable[[float], None] | None = None
) -> Agreement:
    """`known` is added to, so that until the next import only edited sentences are read again."""
    known, theirs = {} if known is None else known, second.work()
    keys = [(n, work.revision, theirs[n].revision) for n, work in first.work().items() if n in theirs]
    new = [key for key in keys if key not in known]
    numbers = [number for number, _, _ in new]
    for done, (key, *entries) in enumerate(zip(new, first.entries(numbers), second.entries(numbers))):
        known[key] = _tally(Pair(*entries)) if all(map(_is_finished, entries)) else None
        if report:
            report(done / len(new))
    tallies = {key[0]: tally for key in keys if (tally := known[key])}
    counts = [tally.counts for tally in tallies.values() if tally.counts]
    roles = sum(tally.roles for tally in tallies.values())
    return Agreement(
        len(counts),
        len(tallies) - len(counts),
        Scores(Counts.total(counts)) if counts else None,
        200 * sum(tally.shared_roles for tally in tallies.values()) / roles if roles else None,
        [number for number, tally in tallies.items() if tally.differs],
        [number for number, tally in tallies.items() if not tally.differs],
    )


def still_to_adopt(desk: Desk, theirs: Desk, numbers: Iterable[int]) -> list[int]:
    """Of these sentences of a colleague's, those that would replace no work of one's own."""
    worked_on = {number for work in desk.work().values() for number in work.numbers}
    spans = theirs.work()
    return [number for number in numbers if worked_on.isdisjoint(spans[number].numbers)]


def _tally(pair: Pair) -> Tally:
    if not pair.has_same_words:
        return Tally(True)
    sentences = pair.sentences
    roles = [(set(a.roles), set(b.roles)) for a, b in sentences if None not in (a.predicates, b.predicates)]
    return Tally(
        any(a != b and (any(pair.differences(n)) or pair.cells(n)) for n, (a, b) in enumerate(sentences)),
        Counts.total([count(a, b) for a, b in sentences]),
        sum(len(one & other) for one, other in roles),
        sum(len(one) + len(other) for one, other in roles),
    )


def _is_finished(entry: Entry) -> bool:
    """Accepted here, or handed in as a well-formed file."""
    is_handed_in = entry.is_own_import and entry.is_as_imported
    return entry.status == ACCEPTED or (is_handed_in and not any(part.problems() for part in entry.parts))
