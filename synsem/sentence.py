"""Words, trees and roles. Words count from 1 and the root is 0, as in CoNLL files."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple, Self

from synsem.errors import InputError

ROOT = 0
BLANK = "_"
UNSPECIFIED = "dep"  # the label of a dependency that nobody has named
TAGGED_COLUMNS = ("lemmas", "upos", "xpos", "feats")  # in the order of Sentence.parser_columns

Column = tuple[str, ...]

# How notebooks show a "sentence" and a "trace". The package fills it in, since drawing lies above them both.
NOTEBOOK_VIEWS: dict[str, Callable[..., str]] = {}


def is_filled(column: Column) -> bool:
    return column.count(BLANK) < len(column)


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


class Range(NamedTuple):
    """A multiword token: the row `first-last`, above the words it is made of."""

    first: int
    last: int
    cells: tuple[str, ...]  # FORM to MISC


class EmptyNode(NamedTuple):
    """The row `after.number`. It belongs to the enhanced graph and is not a word."""

    after: int
    number: int
    cells: tuple[str, ...]  # FORM to MISC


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
    word_lines: Sequence[int] = ()
    # The predicates as read and the columns that spelled them, written back until the predicates change.
    predicates: tuple[Predicate, ...] | None = None
    role_columns: Sequence[Column] = ()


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
    ranges: tuple[Range, ...] = ()
    empty_nodes: tuple[EmptyNode, ...] = ()
    # The filled columns that only some layouts have, by name: PLEMMA, PPOS, PFEAT, PHEAD, PDEPREL...
    extra_columns: Mapping[str, Column] = field(default_factory=dict, hash=False)

    @classmethod
    def from_words(cls, words: Iterable[str]) -> Self:
        forms = tuple(words)
        blank = (BLANK,) * len(forms)
        return cls(forms, blank, blank, blank, blank, (None,) * len(forms), blank, blank, blank)

    def __len__(self) -> int:
        return len(self.forms)

    def _repr_svg_(self) -> str:
        return NOTEBOOK_VIEWS["sentence"](self)

    def comment(self, key: str) -> str | None:
        """The value of the comment `# key = value`."""
        for line in self.comments:
            name, equals, value = line[1:].partition("=")
            if equals and name.strip() == key:
                return value.strip(" \t")
        return None

    @property
    def sent_id(self) -> str | None:
        return self.comment("sent_id")

    @property
    def text(self) -> str:
        """The `# text` comment, or else the text that the words spell."""
        return self.comment("text") or self.spelled_text()

    def spelled_text(self) -> str:
        """The tokens, with a space after each unless it has SpaceAfter=No."""
        ranges = {span.first: span for span in self.ranges}
        parts, word = [], 1
        while word <= len(self):
            span = ranges.get(word)
            form, misc = (
                (span.cells[0], span.cells[8]) if span else (self.forms[word - 1], self.misc[word - 1])
            )
            parts += [form, "" if "SpaceAfter=No" in misc.split("|") else " "]
            word = span.last + 1 if span else word + 1
        return "".join(parts[:-1])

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
        extra = self.extra_columns.get
        return extra("PLEMMA", self.lemmas), self.upos, extra("PPOS", self.xpos), extra("PFEAT", self.feats)

    def lemma_or_form(self, word: int, *, for_parser: bool = False) -> str:
        """The form stands in for a missing lemma. `for_parser` takes the lemma from `parser_columns`."""
        lemma = (self.extra_columns.get("PLEMMA", self.lemmas) if for_parser else self.lemmas)[word - 1]
        return self.forms[word - 1] if lemma == BLANK else lemma

    def with_tags(self, lemmas: Column, upos: Column, xpos: Column, feats: Column) -> Self:
        """The sentence with these as its `parser_columns`."""
        extra = dict(self.extra_columns)

        def place(new: Column, predicted: str, gold: Column) -> Column:
            if extra.pop(predicted, None) and is_filled(new):
                extra[predicted] = new
                return gold
            return new

        lemmas = place(lemmas, "PLEMMA", self.lemmas)
        xpos = place(xpos, "PPOS", self.xpos)
        feats = place(feats, "PFEAT", self.feats)
        return self._changed(lemmas=lemmas, upos=upos, xpos=xpos, feats=feats, extra_columns=extra)

    def with_parse(
        self, heads: tuple[int | None, ...], labels: Column, predicates: tuple[Predicate, ...] | None
    ) -> Self:
        """The sentence with a parser's output in place of all its arcs, enhanced ones included.

        Empty nodes go with the enhanced graph, and another parser's PHEAD and PDEPREL go too.
        """
        extra = {
            name: cells for name, cells in self.extra_columns.items() if name not in ("PHEAD", "PDEPREL")
        }
        return self._changed(
            heads=heads,
            labels=labels,
            predicates=predicates,
            deps=(BLANK,) * len(self),
            empty_nodes=(),
            extra_columns=extra,
        )

    def with_predicates(self, predicates: tuple[Predicate, ...] | None) -> Self:
        return self._changed(predicates=predicates)

    def _changed(self, **changes: object) -> Self:
        """`dataclasses.replace` at a tenth of the cost, which a parser pays for every sentence."""
        copy = object.__new__(type(self))
        copy.__dict__.update(self.__dict__, **changes)
        return copy

    def with_arcs(self, heads: tuple[int | None, ...], labels: Column) -> Self:
        """The sentence with a corrected tree. A changed arc also replaces its copy in DEPS."""
        if not is_filled(self.deps):
            return replace(self, heads=heads, labels=labels)
        arcs = zip(self.deps, zip(self.heads, self.labels), zip(heads, labels))
        deps = tuple(cell if old == new else _replace_enhanced(cell, old, new) for cell, old, new in arcs)
        return replace(self, heads=heads, labels=labels, deps=deps)

    def error(self, cause: str, word: int | None = None) -> InputError:
        """An error that points at this sentence, or at one of its words, in its file."""
        if self.source is None:
            return InputError(cause)
        lines = self.source.word_lines
        line = lines[word - 1] if word and word <= len(lines) else self.source.line
        return InputError(cause, self.source.file, line)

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
                problems.append(
                    Problem(f"the heads of words {', '.join(map(str, cycle))} form a cycle", cycle)
                )
        return problems


def _replace_enhanced(cell: str, old: tuple[int | None, str], new: tuple[int | None, str]) -> str:
    """A DEPS cell with `new` in place of the copy of `old`, which may carry a subtype (`4:obl:from`)."""
    arcs = set(cell.split("|")) - {BLANK}
    copies = {arc for arc in arcs if f"{arc}:".startswith(f"{old[0]}:{old[1]}:")}
    if not copies and old[0] is not None:
        return cell  # the enhanced graph attaches this word in its own way
    added = set() if new[0] is None else {f"{new[0]}:{new[1]}"}
    return "|".join(sorted(arcs - copies | added, key=_enhanced_order)) or BLANK


def _enhanced_order(arc: str) -> tuple[list[int], str]:
    head, _, label = arc.partition(":")
    return [int(part) for part in head.split(".") if part.isdecimal()], label


def leaves_predicates_open(sentences: Iterable[Sentence]) -> bool:
    """CoNLL-2008 and 2009 cannot say "no role annotation": it takes a corpus with no predicate at all."""
    return all(s.source and s.source.format in ("conll08", "conll09") and not s.predicates for s in sentences)
