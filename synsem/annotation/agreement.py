"""Compare two annotators' work, for adjudication."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from synsem.annotation.desk import Desk, Entry
from synsem.annotation.draft import ACCEPTED, facts, layer_of
from synsem.scoring import Scores, evaluate
from synsem.sentence import Sentence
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

    @property
    def differs(self) -> bool:
        return not self.has_same_words or any(any(self.differences(n)) for n in range(len(self.first.parts)))


@dataclass(frozen=True)
class Agreement:
    compared: int  # sentences that both finished, with the same words
    retokenised: int
    scores: Scores | None
    role_f1: float | None  # of the labelled roles, without senses
    differing: dict[int, Pair]


def agreement(first: Desk, second: Desk) -> Agreement:
    theirs = {entry.number: entry for entry in _finished(second)}
    pairs = [Pair(entry, theirs[entry.number]) for entry in _finished(first) if entry.number in theirs]
    same = [pair for pair in pairs if pair.has_same_words]
    sentences = [both for pair in same for both in pair.sentences]
    roles = [(set(a.roles), set(b.roles)) for a, b in sentences if None not in (a.predicates, b.predicates)]
    total = sum(len(one) + len(other) for one, other in roles)
    return Agreement(
        len(same),
        len(pairs) - len(same),
        evaluate([one for one, _ in sentences], [other for _, other in sentences]) if sentences else None,
        200 * sum(len(one & other) for one, other in roles) / total if total else None,
        {pair.first.number: pair for pair in pairs if pair.differs},
    )


def _finished(desk: Desk) -> Iterator[Entry]:
    """What the annotator accepted here, or handed in as a well-formed file."""
    for entry in desk.own_entries():
        is_handed_in = entry.is_own_import and entry.is_as_imported
        if entry.status == ACCEPTED or (is_handed_in and not any(part.problems() for part in entry.parts)):
            yield entry
