"""Bring a file into a workspace, or merge an annotator's file into a corpus that is already there."""

import re
import sqlite3
from collections import Counter, defaultdict, deque
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import PurePath
from typing import NamedTuple

from synsem import formats
from synsem.annotation.database import transaction
from synsem.annotation.desk import EVERYONE
from synsem.annotation.draft import ACCEPTED, LAYERS, NEW, ROLES, Draft, Scheme, layers_of
from synsem.annotation.tokens import PART_ID
from synsem.annotation.workspace import DEFAULT_ANNOTATOR, Workspace, checked_name
from synsem.errors import InputError
from synsem.formats import Broken
from synsem.sentence import ROOT, Sentence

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
        counts = f"{len(self.added):,} added, {len(self.merged):,} merged, {len(self.accepted):,} accepted"
        yield f"Sentences imported into {self.corpus}: {counts}."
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
    report, items = Report(checked_name(corpus)), list(items)
    sentences = [item for item in items if isinstance(item, Sentence)]
    if not sentences:
        raise (
            items[0].error if items and isinstance(items[0], Broken) else InputError("there are no sentences")
        )
    if layers is not None and layers not in LAYERS:
        raise InputError(f"the layers are one of {', '.join(LAYERS)}")
    owner = checked_name(annotator) if annotator is not None else DEFAULT_ANNOTATOR if gold else EVERYONE
    with transaction(workspace.path, creates=True) as tables:
        merge = _Merge(tables, report, sentences, layers)
        for group in merge.grouped(items):
            merge.add(group, owner, gold, may_differ=annotator is not None)
    return report


class _Merge:
    def __init__(
        self, tables: sqlite3.Connection, report: Report, sentences: Sequence[Sentence], layers: str | None
    ) -> None:
        self.tables, self.report = tables, report
        present = frozenset().union(*map(layers_of, sentences))
        if not any(sentence.predicates for sentence in sentences):
            present -= {ROLES}  # CoNLL-2009 has the columns for roles whether or not anyone filled them
        names = {value: name for name, value in LAYERS.items()}
        single_root = all(sentence.heads.count(ROOT) <= 1 for sentence in sentences)
        tables.execute(
            "INSERT OR IGNORE INTO corpus (name, layers, single_root) VALUES (?, ?, ?)",
            (report.corpus, layers or names.get(present, "both"), single_root),
        )
        row = tables.execute("SELECT * FROM corpus WHERE name = ?", (report.corpus,)).fetchone()
        if layers not in (None, row["layers"]):
            raise InputError(f"the layers of {report.corpus} are already set: {row['layers']}")
        self.corpus, self.scheme = row["id"], Scheme(LAYERS[row["layers"]], bool(row["single_root"]))
        self.has_all_layers = self.scheme.layers <= present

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

    def grouped(self, items: Iterable[Item]) -> list[list[Item]]:
        """The parts that an annotator split off stay with the sentence of the corpus that they came from."""
        groups: list[list[Item]] = []
        for item in items:
            if groups and self._is_part_of(item, groups[-1][0]):
                groups[-1].append(item)
            else:
                groups.append([item])
        return groups

    def add(self, group: list[Item], owner: str, gold: bool, may_differ: bool) -> None:
        first, report = group[0], self.report
        sentences = [item for item in group if isinstance(item, Sentence)]
        if isinstance(first, Broken):
            report.broken.append(first.error)
            place = InputError(
                first.error.cause, first.error.file and PurePath(first.error.file).name, first.error.line
            )
            error, words, text = str(place), " ".join(first.text.split()), first.error.cause
        else:
            error, text = None, " ".join(sentence.text for sentence in sentences)
            words = "\n".join("\t".join(sentence.forms) for sentence in sentences)
        known = self._match(_id_of(first), words)
        if known and error:
            return
        if known and isinstance(first, Sentence) and not known.is_broken and known.words != words:
            self._differs(first, known, words, may_differ)
        if known is None:
            self.size += 1
        keys = self.corpus, known.number if known else self.size
        if known and self._is_edited(keys, owner or DEFAULT_ANNOTATOR):
            report.kept.append(known.number)
            return
        (report.merged if known else report.added).append(keys[1])
        if known and known.is_broken:  # the file has been mended
            self.tables.execute("DELETE FROM imported WHERE corpus = ? AND number = ?", keys)
        if known is None or known.is_broken:
            self.tables.execute(
                """REPLACE INTO sentence (corpus, number, sent_id, words, text, error)
                   VALUES (?, ?, ?, ?, ?, ?)""",
                (*keys, _id_of(first), words, text, error),
            )
        if isinstance(first, Broken):
            self._store(keys, EVERYONE, False, NEW, first.format, first.text)
            return
        is_accepted = gold and self.has_all_layers and all(map(self._is_complete, sentences))
        if gold:
            (report.accepted if is_accepted else report.unfinished).append(keys[1])
        format = formats.own_format(first)
        if first.extra_columns:
            report.dropped.update(formats.losses(first, format))
        conll = "".join(formats.to_text(sentence, format) for sentence in sentences)
        self._store(keys, owner, gold, ACCEPTED if is_accepted else NEW, format, conll)

    def _store(
        self, keys: tuple[int, int], owner: str, gold: bool, status: str, format: str, conll: str
    ) -> None:
        self.tables.execute(
            "REPLACE INTO imported VALUES (?, ?, ?, ?, ?, ?, ?)", (*keys, owner, gold, status, format, conll)
        )
        if owner != EVERYONE:
            self.tables.execute(
                """REPLACE INTO annotation (corpus, number, annotator, revision, last, status)
                   VALUES (?, ?, ?, 0, ?, ?)""",
                (*keys, owner, keys[1], status),
            )

    def _is_part_of(self, item: Item, whole: Item) -> bool:
        if isinstance(item, Broken) or isinstance(whole, Broken) or not item.sent_id:
            return False
        match = PART_ID.fullmatch(item.sent_id)
        is_new = ("id", item.sent_id) not in self.known
        return bool(match and match[1] == whole.sent_id and ("id", match[1]) in self.known and is_new)

    def _is_complete(self, sentence: Sentence) -> bool:
        has_some = self.scheme.layers & layers_of(sentence)
        return bool(has_some) and not Draft(sentence, sentence, self.scheme).problems()

    def _is_edited(self, keys: tuple[int, int], annotator: str) -> bool:
        query = "SELECT 1 FROM annotation WHERE corpus = ? AND number = ? AND annotator = ? AND revision"
        return bool(self.tables.execute(query, (*keys, annotator)).fetchone())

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

    def _differs(self, sentence: Sentence, known: _Known, words: str, may_differ: bool) -> None:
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


def _id_of(item: Item) -> str | None:
    if isinstance(item, Sentence):
        return item.sent_id
    match = re.search(r"^# ?sent_id ?=(.*)", item.text, re.MULTILINE)
    return match[1].strip() if match else None


def _letters(words: str) -> str:
    return "".join(words.split())
