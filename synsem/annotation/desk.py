"""One annotator's work on one corpus. Revisions are only ever added, so nothing that was saved is lost."""

import json
import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path
from sys import intern
from typing import Any, NamedTuple

from synsem.annotation.database import StorageError, transaction
from synsem.annotation.draft import ACCEPTED, Draft, Scheme
from synsem.annotation.entries import BY_IMPORT, RECORDS, Entry, Record
from synsem.errors import InputError

READ_AT_ONCE = 1000  # sentences, so that a slow reader never blocks an edit
WRITTEN_AT_ONCE = 200


class Version(NamedTuple):
    """Keys a cache: one changes with every import or removal, the other with the annotator's edits."""

    imports: str
    edits: int


class Work(NamedTuple):
    """Where an annotator stands with a sentence that they have edited or imported."""

    revision: int
    numbers: range  # its own, and those of the sentences that were joined to it
    status: str


@dataclass(frozen=True)
class Desk:
    path: Path
    corpus: int
    name: str  # of the corpus
    annotator: str
    scheme: Scheme

    @property
    def keys(self) -> dict[str, Any]:
        """The parameters that every query has."""
        return {"corpus": self.corpus, "annotator": self.annotator}

    def size(self) -> int:
        with transaction(self.path) as tables:
            return tables.execute(
                "SELECT max(number) FROM sentence WHERE corpus = :corpus", self.keys
            ).fetchone()[0]

    def open(self, number: int, revision: int | None = None) -> Entry:
        """The sentence as it is now, or as it was at a revision."""
        with transaction(self.path) as tables:
            return self._open(tables, number, revision)

    def numbers_of(self, forms: Sequence[str]) -> list[int]:
        """The sentences that were imported with these words."""
        query = "SELECT number FROM sentence WHERE corpus = ? AND words = ? ORDER BY number"
        with transaction(self.path) as tables:
            return [number for (number,) in tables.execute(query, (self.corpus, "\t".join(forms)))]

    def holder(self, number: int) -> int:
        """The sentence that this one was joined to, or else itself."""
        with transaction(self.path) as tables:
            return self._holder(tables, number)

    def work(self) -> dict[int, Work]:
        """In order, without the sentences that were joined to an earlier one."""
        query = """SELECT number, revision, last, status FROM annotation
                   WHERE corpus = :corpus AND annotator = :annotator ORDER BY number"""
        work, covered = {}, 0
        with transaction(self.path) as tables:
            for number, revision, last, status in tables.execute(query, self.keys):
                if number > covered:
                    work[number], covered = Work(revision, range(number, last + 1), intern(status)), last
        return work

    def joins_in_import(self) -> list[range]:
        """The runs of sentences that the annotator's own file has as one."""
        query = f"""SELECT number, last, max(id) FROM revision
                    WHERE corpus = :corpus AND annotator = :annotator AND {BY_IMPORT} GROUP BY number"""
        with transaction(self.path) as tables:
            rows = tables.execute(query, self.keys).fetchall()
        return [range(first, last + 1) for first, last, _ in rows]

    def records(self, numbers: Iterable[int]) -> Iterator[Record]:
        remaining = iter(numbers)
        while some := list(islice(remaining, READ_AT_ONCE)):
            with transaction(self.path) as tables:
                records = self._records(tables, some)
            yield from records

    def entry(self, record: Record) -> Entry:
        try:
            return record.entry(self.annotator, self.scheme, self.name)
        except ValueError, LookupError, TypeError, AttributeError:
            cause = f"the workspace is damaged: sentence {record.number} of {self.name} cannot be read"
            raise StorageError(cause, str(self.path)) from None

    def entries(self, numbers: Iterable[int] | None = None) -> Iterator[Entry]:
        """These sentences or, by default, all but those that were joined to an earlier one."""
        if numbers is None:
            joined = {number for work in self.work().values() for number in work.numbers[1:]}
            numbers = (number for number in range(1, self.size() + 1) if number not in joined)
        return map(self.entry, self.records(numbers))

    def accepted(self) -> Iterator[Entry]:
        entries = self.entries(number for number, work in self.work().items() if work.status == ACCEPTED)
        return (entry for entry in entries if entry.status == ACCEPTED)  # it may be edited meanwhile

    def save(
        self, seen: Entry, parts: Sequence[Draft], last: int | None = None, edit: str | None = None
    ) -> Entry:
        """Add a revision after the one that was `seen`.

        If that is no longer the current one, the new one is stored beside it and `is_current` is False.
        """
        return self._add(seen.changed(parts, last), seen.revision, edit)

    def adopt(self, theirs: Iterable[Entry], status: str) -> int:
        """Make a colleague's sentences one's own, locked against the model as gold is. Returns how many.

        One that is joined to an earlier sentence here is passed over.
        """
        remaining, adopted = iter(theirs), 0
        while some := list(islice(remaining, WRITTEN_AT_ONCE)):
            with transaction(self.path, writes=True) as tables:
                for entry in some:
                    own = self._open(tables, entry.number, None)
                    if own.is_current:
                        drafts = (Draft.of(part.sentence, self.scheme, gold=True) for part in entry.parts)
                        new = own.changed([replace(draft, status=status) for draft in drafts], entry.last)
                        self._insert(tables, new, own.revision, None)
                        adopted += 1
        return adopted

    def undo(self, seen: Entry, edit: str | None = None) -> Entry:
        if seen.undo is None:
            raise InputError("there is nothing to undo in this sentence")
        return self._add(replace(self.open(seen.number, seen.undo), redo=seen.revision), seen.revision, edit)

    def redo(self, seen: Entry, edit: str | None = None) -> Entry:
        if seen.redo is None:
            raise InputError("there is nothing to redo in this sentence")
        entry = self.open(seen.number, seen.redo)
        self._check_join(entry, seen.last, seen.revision)
        return self._add(entry, seen.revision, edit)

    def overrule(self, mine: Entry, edit: str | None = None) -> Entry:
        """Settle a conflict for this revision. Undo brings the other back."""
        theirs = self.open(mine.number)
        if self.holder(mine.number) != mine.number:
            raise InputError("this sentence was joined to an earlier one; undo that first")
        self._check_join(mine, theirs.last, mine.revision)
        return self._add(replace(mine, undo=theirs.revision, redo=None), theirs.revision, edit)

    def result_of(self, edit: str) -> Entry | None:
        """The revision that an edit made, if it has arrived before."""
        with transaction(self.path) as tables:
            return self._made_by(tables, edit)

    def last_edited(self) -> int | None:
        query = f"""SELECT number FROM revision WHERE corpus = :corpus AND annotator = :annotator
                    AND NOT {BY_IMPORT} ORDER BY id DESC LIMIT 1"""
        with transaction(self.path) as tables:
            row = tables.execute(query, self.keys).fetchone()
        return row and row[0]

    def version(self) -> Version:
        query = """SELECT (SELECT max(rowid) FROM imported) || ' ' || (SELECT group_concat(id) FROM corpus),
                   coalesce(max(id), 0) FROM revision WHERE corpus = :corpus AND annotator = :annotator"""
        with transaction(self.path) as tables:
            return Version(*tables.execute(query, self.keys).fetchone())

    def settings(self) -> dict[str, Any]:
        query = "SELECT name, value FROM setting WHERE corpus = :corpus AND annotator = :annotator"
        with transaction(self.path) as tables:
            return dict(map(tuple, tables.execute(query, self.keys)))

    def set(self, **settings: object) -> None:
        with transaction(self.path, writes=True) as tables:
            rows = [(self.corpus, self.annotator, *setting) for setting in settings.items()]
            tables.executemany("REPLACE INTO setting VALUES (?, ?, ?, ?)", rows)

    def _records(
        self, tables: sqlite3.Connection, numbers: Sequence[int], revision: int | None = None
    ) -> list[Record]:
        values = self.keys | {"numbers": json.dumps(numbers), "revision": revision}
        return sorted(map(Record._make, tables.execute(RECORDS, values)))

    def _add(self, entry: Entry, after: int, edit: str | None) -> Entry:
        with transaction(self.path, writes=True) as tables:
            return self._made_by(tables, edit) or self._insert(tables, entry, after, edit)

    def _made_by(self, tables: sqlite3.Connection, edit: str | None) -> Entry | None:
        row = tables.execute("SELECT number, id FROM revision WHERE edit = ?", (edit,)).fetchone()
        return self._open(tables, *row) if row else None

    def _insert(self, tables: sqlite3.Connection, entry: Entry, after: int, edit: str | None) -> Entry:
        values: dict[str, Any] = self.keys | {
            "number": entry.number,
            "last": entry.last,
            "undo": entry.undo,
            "redo": entry.redo,
            "edit": edit,
            "parts": None if entry.is_as_imported else json.dumps([it.as_stored() for it in entry.parts]),
            "status": entry.status,
            "text": " ".join(part.sentence.text for part in entry.parts),
            "note": " ".join(part.note for part in entry.parts).strip(),
        }
        values["revision"] = tables.execute(
            """INSERT INTO revision (corpus, annotator, number, last, undo, redo, edit, parts)
               VALUES (:corpus, :annotator, :number, :last, :undo, :redo, :edit, :parts)""",
            values,
        ).lastrowid
        if self._open(tables, entry.number, after).is_current:
            tables.execute(
                """REPLACE INTO annotation
                   VALUES (:corpus, :annotator, :number, :revision, :last, :status, :text, :note)""",
                values,
            )
        # Reading it back before the commit means that nothing is stored that will not open again.
        return self._open(tables, entry.number, values["revision"])

    def _check_join(self, entry: Entry, last: int, since: int) -> None:
        """Bringing a join back must not hide what was done to the next sentence in the meantime."""
        if any(self.open(number).revision > since for number in range(last + 1, entry.last + 1)):
            raise InputError("the next sentence has been edited since; join it again instead")

    def _holder(self, tables: sqlite3.Connection, number: int) -> int:
        query = """SELECT min(number) FROM annotation INDEXED BY joined WHERE corpus = :corpus
                   AND annotator = :annotator AND last > number AND number < :number AND last >= :number"""
        return tables.execute(query, self.keys | {"number": number}).fetchone()[0] or number

    def _open(self, tables: sqlite3.Connection, number: int, revision: int | None) -> Entry:
        records = self._records(tables, [number], revision)
        if not records or revision not in (None, records[0].revision):
            at = f" at revision {revision}" if records else ""
            raise InputError(f"{self.name} has no sentence {number}{at}")
        entry = self.entry(records[0])
        return entry if self._holder(tables, number) == number else replace(entry, is_current=False)
