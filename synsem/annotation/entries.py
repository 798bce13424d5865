"""A sentence as one annotator has it: the record in the workspace, and the entry that is read from it."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from synsem import formats
from synsem.annotation.draft import BROKEN, FLAGGED, IN_PROGRESS, NEW, Draft, Scheme, without_layers
from synsem.errors import InputError
from synsem.formats import Broken
from synsem.sentence import Sentence

EVERYONE = ""  # the annotator of an imported draft that all may start from
AS_IMPORTED = 0  # the revision of a sentence that has not been edited
# Only a revision can join sentences, so a file in which a colleague joined some makes one. It is no edit.
BY_IMPORT = "coalesce(parts, undo, redo) IS NULL"

# An annotator starts from their own import, or else from everyone's, or else from the words of another's.
RECORDS = """
SELECT s.number, s.error, i.annotator AS importer, i.is_gold, i.status, i.format, i.conll,
       coalesce(a.revision, 0) AS current, coalesce(r.id, 0) AS revision,
       coalesce(r.last, s.number) AS last, r.undo, r.redo, r.parts
FROM json_each(:numbers) n
CROSS JOIN sentence s ON s.corpus = :corpus AND s.number = n.value
CROSS JOIN imported i ON i.rowid = coalesce(
    (SELECT rowid FROM imported WHERE corpus = s.corpus AND number = s.number AND annotator = :annotator),
    (SELECT rowid FROM imported WHERE corpus = s.corpus AND number = s.number ORDER BY annotator))
LEFT JOIN annotation a ON a.corpus = s.corpus AND a.annotator = :annotator AND a.number = s.number
LEFT JOIN revision r ON r.id = coalesce(:revision, a.revision)
    AND r.corpus = s.corpus AND r.annotator = :annotator AND r.number = s.number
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

    def changed(self, parts: Sequence[Draft], last: int | None = None) -> Entry:
        """What is to be saved next, so that undo leads back here."""
        new = replace(self, parts=tuple(parts), last=last or self.last, is_as_imported=False)
        return replace(new, undo=self.revision, redo=None)


class Record(NamedTuple):
    """A row of RECORDS. Its sentences are still text, so it costs a tenth of an Entry."""

    number: int
    error: str | None
    importer: str
    is_gold: bool
    status: str  # of the import
    format: str
    conll: str
    current: int
    revision: int
    last: int
    undo: int | None
    redo: int | None
    parts: str | None

    def is_open_to(self, annotator: str) -> bool:
        """Whether they may see the imported annotation."""
        return self.importer in (annotator, EVERYONE)

    def entry(self, annotator: str, scheme: Scheme, corpus: str) -> Entry:
        if self.error:
            broken = Broken(InputError(self.error), self.conll, self.format)
            return Entry(self.number, self.number, (), (broken,))
        texts, is_own = self.conll.split("\n\n")[:-1], self.importer == annotator
        imported = [formats.from_text(text, self.format, name=corpus) for text in texts]
        if not self.is_open_to(annotator):
            imported = [without_layers(sentence, scheme.layers) for sentence in imported]
        if self.parts:
            parts = [Draft.from_stored(part, scheme) for part in json.loads(self.parts)]
        else:
            drafts = (Draft.of(sentence, scheme, gold=is_own and self.is_gold) for sentence in imported)
            parts = [replace(draft, status=self.status if is_own else NEW) for draft in drafts]
        return Entry(
            self.number,
            self.last,
            tuple(parts),
            tuple(imported),
            is_own_import=is_own,
            is_as_imported=self.parts is None,
            revision=self.revision,
            is_current=self.revision == self.current,
            undo=self.undo,
            redo=self.redo,
        )
