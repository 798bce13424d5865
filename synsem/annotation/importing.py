"""Bring a file into a workspace, or merge an annotator's file into a corpus that is already there."""

import re
import sqlite3
from collections import Counter, defaultdict, deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from itertools import count
from pathlib import PurePath
from typing import NamedTuple

from synsem import formats
from synsem.annotation.database import transaction
from synsem.annotation.draft import ACCEPTED, LAYERS, NEW, ROLES, Draft, Scheme, layers_of
from synsem.annotation.entries import AS_IMPORTED, BY_IMPORT, EVERYONE
from synsem.annotation.tokens import PART_ID, with_comment
from synsem.annotation.workspace import DEFAULT_ANNOTATOR, Workspace, checked_name
from synsem.errors import InputError
from synsem.formats import Broken
from synsem.formats.reading import TEXT_READERS
from synsem.sentence import ROOT, Sentence, Source

Item = Sentence | Broken


@dataclass
class Report:
    """What an import did. The lists hold sentence numbers in the corpus."""

    corpus: str
    added: list[int] = field(default_factory=list)
    merged: list[int] = field(default_factory=list)
    accepted: list[int] = field(default_factory=list)
    unfinished: list[int] = field(default_factory=list)  # imported as gold, but incomplete or ill formed
    kept: list[int] = field(default_factory=list)  # edited in this workspace, and so not replaced
    retokenised: list[InputError] = field(default_factory=list)
    broken: list[InputError] = field(default_factory=list)
    dropped: Counter[str] = field(default_factory=Counter)

    def lines(self) -> Iterator[str]:
        kinds = {"added": self.added, "merged": self.merged, "accepted": self.accepted}
        counts = ", ".join(f"{len(numbers):,} {kind}" for kind, numbers in kinds.items() if numbers)
        yield f"Sentences imported into {self.corpus}: {counts or 'none'}."
        for numbers, remark in (
            (self.unfinished, "Not accepted, because the annotation is incomplete or ill formed"),
            (self.kept, "Not replaced, because they have been edited in this workspace"),
        ):
            if numbers:
                listed = ", ".join(map(str, numbers[:10])) + ("…" if numbers[10:] else "")
                yield f"{remark}: {len(numbers):,} (number {listed})."
        if self.retokenised:
            yield f"With differing tokenisation, and so left out of agreement: {len(self.retokenised):,}."
        if self.broken:
            yield f"Broken, and kept as they are: {len(self.broken):,}."
        if self.dropped:
            yield formats.describe_losses(self.dropped)


class _Known(NamedTuple):
    number: int
    words: str
    is_broken: bool


class _Incoming(NamedTuple):
    """A sentence of the file, as text. The file is read to its end before the workspace is locked."""

    sent_id: str | None
    words: str  # with tabs between them
    text: str
    format: str
    conll: str
    source: Source | None = None  # its place alone
    error: InputError | None = None
    layers: frozenset[str] = frozenset()
    doubtful: Sentence | None = None  # kept if it is gold, and some scheme would not accept it

    @property
    def is_prose(self) -> bool:
        return self.source is not None and self.source.format in TEXT_READERS


def corpus_name(file: str) -> str:
    return "stdin" if file == "-" else PurePath(file).stem


def import_sentences(
    workspace: Workspace,
    corpus: str,
    items: Iterable[Item],
    *,
    annotator: str | None = None,
    gold: bool = False,
    layers: str | None = None,
) -> Report:
    """Import all or nothing. A draft with no annotator is what every annotator starts from.

    Sentences that the corpus has are found by their id, or by their text where there is no id.
    """
    report = Report(checked_name(corpus))
    if layers is not None and layers not in LAYERS:
        raise InputError(f"the layers are one of {', '.join(LAYERS)}")
    owner = checked_name(annotator) if annotator is not None else DEFAULT_ANNOTATOR if gold else EVERYONE
    incoming, found = _read(items, gold, report)
    with transaction(workspace.path, creates=True) as tables:
        merge = _Merge(tables, report, found, layers)
        if merge.size and all(item.is_prose for item in incoming):
            incoming = merge.new_prose(incoming)
        for group in merge.grouped(incoming):
            merge.add(group, owner, gold, may_differ=annotator is not None)
    return report


def _read(items: Iterable[Item], gold: bool, report: Report) -> tuple[list[_Incoming], Scheme]:
    """The sentences, and what they have between them."""
    incoming: list[_Incoming] = []
    has_predicates, single_root = False, True
    for item in items:
        if isinstance(item, Broken):
            match, words = re.search(r"^# ?sent_id ?=(.*)", item.text, re.MULTILINE), item.text.split()
            cells = match and match[1].strip(), " ".join(words), item.error.cause, item.format, item.text
            incoming.append(_Incoming(*cells, error=item.error))
            continue
        has_predicates = has_predicates or bool(item.predicates)
        single_root = single_root and item.heads.count(ROOT) <= 1
        format, source = formats.own_format(item), item.source
        if item.extra_columns:
            report.dropped.update(formats.losses(item, format))
        incoming.append(
            _Incoming(
                item.sent_id,
                "\t".join(item.forms),
                item.text,
                format,
                formats.to_text(item, format),
                source and Source(source.format, source.file, source.line, source.word_lines),
                layers=layers_of(item),
                doubtful=item if gold and Draft(item, item, Scheme()).problems() else None,
            )
        )
    if all(sentence.error for sentence in incoming):
        raise (incoming and incoming[0].error) or InputError("there are no sentences")
    present = frozenset().union(*{sentence.layers for sentence in incoming})
    # CoNLL-2009 has the columns for roles whether or not anyone filled them.
    return incoming, Scheme(present if has_predicates else present - {ROLES}, single_root)


class _Merge:
    def __init__(self, tables: sqlite3.Connection, report: Report, found: Scheme, layers: str | None) -> None:
        self.tables, self.report = tables, report
        present, single_root = found
        names = {value: name for name, value in LAYERS.items()}
        tables.execute(
            "INSERT OR IGNORE INTO corpus (name, layers, single_root) VALUES (?, ?, ?)",
            (report.corpus, layers or names.get(present, "both"), single_root),
        )
        row = tables.execute("SELECT * FROM corpus WHERE name = ?", (report.corpus,)).fetchone()
        if layers not in (None, row["layers"]):
            raise InputError(f"the layers of {report.corpus} are already set: {row['layers']}")
        self.corpus, self.scheme = row["id"], Scheme(LAYERS[row["layers"]], bool(row["single_root"]))
        self.has_all_layers = self.scheme.layers <= present

        query = f"SELECT annotator, number FROM revision WHERE corpus = ? AND {BY_IMPORT}"
        self.joins = set(map(tuple, tables.execute(query, (self.corpus,))))
        self.size = 0
        self.taken: set[int] = set()
        self.known: dict[tuple[str, str], deque[_Known]] = defaultdict(deque)
        query = "SELECT number, sent_id, words, error FROM sentence WHERE corpus = ? ORDER BY number"
        for number, sent_id, words, error in tables.execute(query, (self.corpus,)):
            self.size, known = number, _Known(number, words, error is not None)
            self.known["id", sent_id].append(known)
            self.known["text", _letters(words)].append(known)
            if sent_id is None:
                self.known["text without id", _letters(words)].append(known)

    def new_prose(self, incoming: list[_Incoming]) -> list[_Incoming]:
        """Prose is added after what is there; of a file that is mostly there, only its new sentences are.

        Its ids only count from 1, so they shift when a sentence is put in.
        """
        there = {known.words: known for matches in self.known.values() for known in matches}
        is_same_file = sum(item.words in there for item in incoming) > len(incoming) / 2
        new: list[_Incoming] = []
        for item in incoming:
            same = [it for it in self.known.get(("id", item.sent_id or ""), ()) if it.words == item.words]
            if same or (is_same_file and item.words in there):
                self.report.merged.append((same[0] if same else there[item.words]).number)
            else:
                new.append(_with_id(item, self._free_id(self.size + len(new) + 1)))
        return new

    def grouped(self, incoming: Iterable[_Incoming]) -> list[list[_Incoming]]:
        """The parts that an annotator split off stay with the sentence of the corpus that they came from."""
        groups: list[list[_Incoming]] = []
        for item in incoming:
            if self.known and groups and self._is_part_of(item, groups[-1][0]):
                groups[-1].append(item)
            else:
                groups.append([item])
        return groups

    def add(self, group: list[_Incoming], owner: str, gold: bool, may_differ: bool) -> None:
        first, report, error = group[0], self.report, None
        words, text = "\n".join(part.words for part in group), " ".join(part.text for part in group)
        if cause := first.error:
            report.broken.append(cause)
            error = str(InputError(cause.cause, cause.file and PurePath(cause.file).name, cause.line))
        known = self._match(first.sent_id, words) if self.known and not first.is_prose else None
        if known and error:
            return
        if known is None:
            self.size += 1
        last = known.number if known else self.size
        keys = self.corpus, last
        if known and not known.is_broken and known.words != words:
            self._differs(first, known, words, may_differ)
            last = self._last_joined(known.number, words, text)
        if known and self._is_edited(known.number, last, owner or DEFAULT_ANNOTATOR):
            report.kept.append(known.number)
            return
        (report.merged if known else report.added).append(keys[1])
        if known is None or known.is_broken:
            self.tables.execute(
                """REPLACE INTO sentence (corpus, number, sent_id, words, text, error)
                   VALUES (?, ?, ?, ?, ?, ?)""",
                (*keys, first.sent_id, words, text, error),
            )
        if error:
            self._store(keys, EVERYONE, False, NEW, first.format, first.conll)
            return
        is_accepted = gold and self.has_all_layers and all(map(self._is_complete, group))
        if gold:
            (report.accepted if is_accepted else report.unfinished).append(keys[1])
        conll = "".join(part.conll for part in group)
        status = ACCEPTED if is_accepted else NEW
        self._store(keys, owner, gold, status, first.format, conll)
        if owner != EVERYONE:
            self._start_work(keys[1], last, owner, status)
        if known and known.is_broken:  # deleted last, or its rowid would be reused and `Desk.version` stay
            query = "DELETE FROM imported WHERE corpus = ? AND number = ? AND annotator != ?"
            self.tables.execute(query, (*keys, owner))

    def _store(
        self, keys: tuple[int, int], owner: str, gold: bool, status: str, format: str, conll: str
    ) -> None:
        self.tables.execute(
            "REPLACE INTO imported VALUES (?, ?, ?, ?, ?, ?, ?)", (*keys, owner, gold, status, format, conll)
        )

    def _start_work(self, number: int, last: int, owner: str, status: str) -> None:
        cells, revision = (self.corpus, owner, number, last), AS_IMPORTED
        if last > number or (owner, number) in self.joins:  # a new file may also undo a join
            query = "INSERT INTO revision (corpus, annotator, number, last) VALUES (?, ?, ?, ?)"
            revision = self.tables.execute(query, cells).lastrowid or AS_IMPORTED
        self.tables.execute(
            """REPLACE INTO annotation (corpus, annotator, number, last, revision, status)
               VALUES (?, ?, ?, ?, ?, ?)""",
            (*cells, revision, status),
        )

    def _last_joined(self, number: int, words: str, text: str) -> int:
        """The last of the run of the corpus's sentences that these words or this text spell, if any does."""
        query = "SELECT number, words, text FROM sentence WHERE corpus = ? AND number >= ? ORDER BY number"
        for column, whole in (("words", words), ("text", text)):
            rest = _letters(whole)
            for row in self.tables.execute(query, (self.corpus, number)):
                if rest == (letters := _letters(row[column])):
                    return row["number"]
                if not rest.startswith(letters):
                    break
                rest = rest.removeprefix(letters)
        return number

    def _free_id(self, number: int) -> str:
        names = (str(number) if attempt == 1 else f"{number}-{attempt}" for attempt in count(1))
        return next(name for name in names if ("id", name) not in self.known)

    def _is_part_of(self, item: _Incoming, whole: _Incoming) -> bool:
        if item.error or whole.error or not item.sent_id or item.format != whole.format:
            return False
        match = PART_ID.fullmatch(item.sent_id)
        is_new = ("id", item.sent_id) not in self.known
        return bool(match and match[1] == whole.sent_id and ("id", match[1]) in self.known and is_new)

    def _is_complete(self, item: _Incoming) -> bool:
        has_problems = item.doubtful and Draft(item.doubtful, item.doubtful, self.scheme).problems()
        return bool(self.scheme.layers & item.layers) and not has_problems

    def _is_edited(self, first: int, last: int, annotator: str) -> bool:
        query = f"""SELECT 1 FROM annotation a CROSS JOIN revision r ON r.id = a.revision
                    WHERE a.corpus = ? AND a.annotator = ? AND a.number BETWEEN ? AND ? AND NOT {BY_IMPORT}"""
        return bool(self.tables.execute(query, (self.corpus, annotator, first, last)).fetchone())

    def _match(self, sent_id: str | None, words: str) -> _Known | None:
        letters = _letters(words)
        for key in (
            [("text", letters)] if sent_id is None else [("id", sent_id), ("text without id", letters)]
        ):
            candidates = self.known.get(key)
            while candidates:
                if (known := candidates.popleft()).number not in self.taken:
                    self.taken.add(known.number)
                    return known
        return None

    def _differs(self, item: _Incoming, known: _Known, words: str, may_differ: bool) -> None:
        sentence = replace(formats.from_text(item.conll, item.format), source=item.source)
        name = f"sentence {sentence.sent_id or known.number}"
        if not may_differ and _letters(words) != _letters(known.words):
            raise sentence.error(
                f"{self.report.corpus} already has a {name} with other words; "
                "choose another corpus, or name the annotator whose version this is"
            )
        ours, theirs = (re.split("[\t\n]", text) for text in (words, known.words))
        at = next((at for at, (a, b) in enumerate(zip(ours, theirs)) if a != b), None)
        detail = "it ends elsewhere" if at is None else f"word {at + 1} is {ours[at]!r}, not {theirs[at]!r}"
        self.report.retokenised.append(
            sentence.error(f"the tokenisation of {name} differs: {detail}", (at or 0) + 1)
        )


def _with_id(item: _Incoming, sent_id: str) -> _Incoming:
    sentence = with_comment(formats.from_text(item.conll, item.format), "sent_id", sent_id)
    return item._replace(sent_id=sentence.sent_id, conll=formats.to_text(sentence))


def _letters(words: str) -> str:
    return "".join(words.split())
