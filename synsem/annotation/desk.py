"""One annotator's work on one corpus. Revisions are only ever added, so nothing that was saved is lost."""

import json
import sqlite3
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from synsem import formats
from synsem.annotation.database import StorageError, transaction
from synsem.annotation.draft import ACCEPTED, BROKEN, FLAGGED, IN_PROGRESS, NEW, Draft, Scheme, without_layers
from synsem.errors import InputError
from synsem.formats import Broken
from synsem.sentence import Sentence

EVERYONE = ""  # the annotator of an imported draft that all may start from
EVERY_SENTENCE = 2**62
AS_IMPORTED = 0  # the revision of a sentence that has not been edited

# An annotator starts from their own import, or else from everyone's, or else from the words of another's.
ENTRIES = """
SELECT s.number, s.error, i.annotator AS importer, i.is_gold, i.status, i.format, i.conll,
       coalesce(a.revision, 0) AS current, coalesce(r.id, 0) AS revision,
       coalesce(r.last, s.number) AS last, r.undo, r.redo, r.parts
FROM sentence s
JOIN imported i ON i.rowid = coalesce(
    (SELECT rowid FROM imported WHERE corpus = s.corpus AND number = s.number AND annotator = :annotator),
    (SELECT rowid FROM imported WHERE corpus = s.corpus AND number = s.number ORDER BY annotator))
LEFT JOIN annotation a ON a.corpus = s.corpus AND a.annotator = :annotator AND a.number = s.number
LEFT JOIN revision r ON r.id = coalesce(:revision, a.revision)
    AND r.corpus = s.corpus AND r.annotator = :annotator AND r.number = s.number
WHERE s.corpus = :corpus AND s.number BETWEEN :first AND :last
ORDER BY s.number
"""


@dataclass(frozen=True)
class Entry:
    """An imported sentence at one revision. It has several parts once it is split, and none if broken."""

    number: int
    last: int  # the last of the following sentences that were joined to it
    parts: tuple[Draft, ...]
    imported: tuple[Sentence | Broken, ...]
    is_own_import: bool = False
    is_as_imported: bool = True
    revision: int = AS_IMPORTED
    is_current: bool = True  # False: another tab has saved something else since
    undo: int | None = None
    redo: int | None = None

    @property
    def status(self) -> str:
        statuses = {part.status for part in self.parts} or {BROKEN}
        return FLAGGED if FLAGGED in statuses else statuses.pop() if len(statuses) == 1 else IN_PROGRESS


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

    def entries(self, last: int = EVERY_SENTENCE, *, joined_too: bool = False) -> Iterator[Entry]:
        """The sentences in order. One that was joined to another is left out, unless `joined_too`."""
        return map(self._entry, self._rows(last, joined_too))

    def own_entries(self) -> Iterator[Entry]:
        """Those that the annotator has edited or imported."""
        rows = self._rows(EVERY_SENTENCE, joined_too=False)
        return (self._entry(row) for row in rows if row["current"] or row["importer"] == self.annotator)

    def accepted(self) -> Iterator[Entry]:
        return (entry for entry in self.own_entries() if entry.status == ACCEPTED)

    def save(
        self, seen: Entry, parts: Sequence[Draft], last: int | None = None, edit: str | None = None
    ) -> Entry:
        """Add a revision after the one that was `seen`.

        If that is no longer the current one, the new one is stored beside it and `is_current` is False.
        """
        new = replace(seen, parts=tuple(parts), last=last or seen.last, is_as_imported=False)
        return self._add(replace(new, undo=seen.revision, redo=None), seen.revision, edit)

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
            row = tables.execute("SELECT number, id FROM revision WHERE edit = ?", (edit,)).fetchone()
            return self._open(tables, *row) if row else None

    def last_edited(self) -> int | None:
        query = """SELECT number FROM revision WHERE corpus = :corpus AND annotator = :annotator
                   ORDER BY id DESC LIMIT 1"""
        with transaction(self.path) as tables:
            row = tables.execute(query, self.keys).fetchone()
        return row and row[0]

    def settings(self) -> dict[str, Any]:
        query = "SELECT name, value FROM setting WHERE corpus = :corpus AND annotator = :annotator"
        with transaction(self.path) as tables:
            return dict(map(tuple, tables.execute(query, self.keys)))

    def set(self, **settings: object) -> None:
        with transaction(self.path, writes=True) as tables:
            rows = [(self.corpus, self.annotator, *setting) for setting in settings.items()]
            tables.executemany("REPLACE INTO setting VALUES (?, ?, ?, ?)", rows)

    def _rows(self, last: int, joined_too: bool) -> Iterator[sqlite3.Row]:
        with transaction(self.path) as tables:  # all at once, so that a slow reader never blocks an edit
            rows = tables.execute(
                ENTRIES, self.keys | {"first": 1, "last": last, "revision": None}
            ).fetchall()
        covered = 0
        for row in rows:
            if joined_too or row["number"] > covered:
                yield row
            covered = max(covered, row["last"])

    def _add(self, entry: Entry, after: int, edit: str | None) -> Entry:
        parts = None if entry.is_as_imported else json.dumps([part.as_stored() for part in entry.parts])
        values: dict[str, Any] = self.keys | {
            "number": entry.number,
            "last": entry.last,
            "edit": edit,
            "parts": parts,
        }
        values |= {"undo": entry.undo, "redo": entry.redo, "status": entry.status}
        values["text"] = " ".join(part.sentence.text for part in entry.parts)
        values["note"] = " ".join(part.note for part in entry.parts).strip()
        with transaction(self.path, writes=True) as tables:
            if row := tables.execute("SELECT number, id FROM revision WHERE edit = ?", (edit,)).fetchone():
                return self._open(tables, *row)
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
        row = tables.execute(
            ENTRIES, self.keys | {"first": number, "last": number, "revision": revision}
        ).fetchone()
        if row is None or revision not in (None, row["revision"]):
            raise InputError(
                f"{self.name} has no sentence {number}" + (f" at revision {revision}" if row else "")
            )
        entry = self._entry(row)
        return entry if self._holder(tables, number) == number else replace(entry, is_current=False)

    def _entry(self, row: sqlite3.Row) -> Entry:
        number = row["number"]
        if row["error"]:
            return Entry(number, number, (), (Broken(InputError(row["error"]), row["conll"], row["format"]),))
        try:
            texts = row["conll"].split("\n\n")[:-1]
            imported = [formats.from_text(text, row["format"], name=self.name) for text in texts]
            parts = [Draft.from_stored(part, self.scheme) for part in json.loads(row["parts"] or "[]")]
        except (ValueError, LookupError, TypeError, AttributeError):
            cause = f"the workspace is damaged: sentence {number} of {self.name} cannot be read"
            raise StorageError(cause, str(self.path)) from None
        is_own = row["importer"] == self.annotator
        if not is_own and row["importer"] != EVERYONE:
            imported = [without_layers(sentence, self.scheme.layers) for sentence in imported]
        if not parts:
            drafts = (
                Draft.of(sentence, self.scheme, gold=is_own and row["is_gold"]) for sentence in imported
            )
            parts = [replace(draft, status=row["status"] if is_own else NEW) for draft in drafts]
        return Entry(
            number,
            row["last"],
            tuple(parts),
            tuple(imported),
            is_own_import=is_own,
            is_as_imported=row["parts"] is None,
            revision=row["revision"],
            is_current=row["revision"] == row["current"],
            undo=row["undo"],
            redo=row["redo"],
        )
