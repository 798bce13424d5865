"""Words, trees and roles. Words count from 1 and the root is 0, as in CoNLL files."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import NamedTuple, Self

from synsem.errors import InputError

ROOT = 0
BLANK = "_"

Column = tuple[str, ...]


class Arc(NamedTuple):
    """A dependency, or a role (whose head is the predicate)."""

    head: int
    dependent: int
    label: str


class Predicate(NamedTuple):
    word: int
    sense: str  # BLANK when the word is only marked as a predicate
    roles: tuple[tuple[int, str], ...] = ()  # (argument, label), in word order
    marks: tuple[tuple[int, str], ...] | None = None  # its V and C-V cells; None: V on its own word


class Problem(NamedTuple):
    """One way in which a sentence is ill formed."""

    cause: str
    words: tuple[int, ...]


@dataclass(frozen=True)
class Source:
    """Where a sentence was read."""

    format: str
    file: str
    line: int


@dataclass(frozen=True)
class Sentence:
    """Whatever a file or a draft holds, well formed or not, one tuple for each column."""

    forms: Column
    lemmas: Column
    upos: Column
    xpos: Column  # also POS of CoNLL-2008 and CoNLL-2009
    feats: Column
    heads: tuple[int | None, ...]
    labels: Column
    deps: Column
    misc: Column
    predicates: tuple[Predicate, ...] | None = None  # None: no role annotation; (): no predicates
    comments: tuple[str, ...] = ()
    source: Source | None = field(default=None, compare=False, repr=False)

    @classmethod
    def from_words(cls, words: Iterable[str]) -> Self:
        forms = tuple(words)
        blank = (BLANK,) * len(forms)
        return cls(forms, blank, blank, blank, blank, (None,) * len(forms), blank, blank, blank)

    def __len__(self) -> int:
        return len(self.forms)

    @property
    def has_syntax(self) -> bool:
        return any(head is not None for head in self.heads)

    @property
    def dependencies(self) -> list[Arc]:
        rows = enumerate(zip(self.heads, self.labels), 1)
        return [Arc(head, word, label) for word, (head, label) in rows if head is not None]

    @property
    def roles(self) -> list[Arc]:
        return [Arc(p.word, word, label) for p in self.predicates or () for word, label in p.roles]

    @property
    def senses(self) -> dict[int, str]:
        return {predicate.word: predicate.sense for predicate in self.predicates or ()}

    def parser_columns(self) -> tuple[Column, Column, Column, Column]:
        """The lemmas, UPOS, XPOS and features that a parser may read: the predicted ones where filled."""
        return self.lemmas, self.upos, self.xpos, self.feats

    def with_tags(self, lemmas: Column, upos: Column, xpos: Column, feats: Column) -> Self:
        """The sentence with these as its `parser_columns`."""
        return replace(self, lemmas=lemmas, upos=upos, xpos=xpos, feats=feats)

    def with_parse(
        self, heads: tuple[int | None, ...], labels: Column, predicates: tuple[Predicate, ...] | None
    ) -> Self:
        """The sentence with a parser's output in place of all its arcs, enhanced ones included."""
        return replace(self, heads=heads, labels=labels, predicates=predicates, deps=(BLANK,) * len(self))

    def error(self, cause: str, word: int | None = None) -> InputError:
        """An error that points at this sentence, or at one of its words, in its file."""
        if self.source is None:
            return InputError(cause)
        return InputError(cause, self.source.file, self.source.line)

    def tree_problems(self) -> list[Problem]:
        """Headless words and cycles. Several roots are allowed: some treebanks have them."""
        problems = [
            Problem(f"word {word} has no head", (word,))
            for word, head in enumerate(self.heads, 1)
            if head is None
        ]
        reached_from = [0] * (len(self) + 1)
        for start in range(1, len(self) + 1):
            path: list[int] = []
            word: int | None = start
            while word and not reached_from[word]:
                reached_from[word] = start
                path.append(word)
                word = self.heads[word - 1]
            if word and reached_from[word] == start:
                cycle = tuple(sorted(path[path.index(word) :]))
                problems.append(Problem(f"the heads of words {', '.join(map(str, cycle))} form a cycle", cycle))
        return problems
