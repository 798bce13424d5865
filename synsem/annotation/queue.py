"""The order in which an annotator meets the sentences. Queries avoid reading the whole corpus."""

import json
import sqlite3
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from synsem.annotation.assistant import Assistant
from synsem.annotation.database import transaction
from synsem.annotation.desk import Desk
from synsem.annotation.draft import BROKEN, FLAGGED, IN_PROGRESS, NEW, STATUSES

UNSCORED = 2  # a confidence that sorts after every probability
SCORED_AT_ONCE = 1500  # words: an edit that arrives meanwhile has to wait
FEW_FOUND = 2000  # more lie so close together that the next is quickly reached
FILTERS = {"all": STATUSES, "to do": (NEW, IN_PROGRESS), **{status: (status,) for status in STATUSES}}

JOINED = """
SELECT t.number FROM annotation j INDEXED BY joined
JOIN sentence t ON t.corpus = j.corpus AND t.number > j.number AND t.number <= j.last
WHERE j.corpus = :corpus AND j.annotator = :annotator AND j.last > j.number
"""
ROWS = f"""
SELECT s.number, coalesce(a.status, iif(s.error IS NULL, '{NEW}', '{BROKEN}')) AS state,
       coalesce(a.text, s.text) AS shown, coalesce(s.error, a.note, '') AS remark, s.confidence
FROM sentence s
LEFT JOIN annotation a ON a.corpus = s.corpus AND a.annotator = :annotator AND a.number = s.number
WHERE s.corpus = :corpus AND s.number NOT IN ({JOINED})
"""
BROKEN_COUNT = "SELECT count(*) FROM sentence WHERE corpus = :corpus AND error IS NOT NULL"
EDITED = "SELECT number FROM revision WHERE corpus = :corpus AND annotator = :annotator"
HOLDS_SEARCH = "instr(fold({} || ' ' || coalesce(sent_id, '') || ' ' || {}), :search)"


class Row(NamedTuple):
    number: int
    status: str
    text: str
    note: str
    confidence: float


@dataclass(frozen=True)
class Queue:
    desk: Desk
    show: str = "all"  # one of FILTERS
    search: str = ""  # in the text, the id and the note
    least_sure_first: bool = False

    def after(self, number: int, count: int = 1, *, itself: bool = False) -> list[Row]:
        """The rows after a sentence, which need not be in the queue. 0 stands before the first."""
        return self._rows(number, ">=" if itself else ">", "ASC", count)

    def before(self, number: int, count: int = 1) -> list[Row]:
        """The nearest first."""
        return self._rows(number, "<", "DESC", count)

    def progress(self) -> dict[str, int]:
        """How many sentences of the whole corpus have each status."""
        keys, counts = self.desk.keys, dict.fromkeys(STATUSES, 0)
        mine = "FROM annotation WHERE corpus = :corpus AND annotator = :annotator"
        with transaction(self.desk.path) as tables:
            counts |= map(tuple, tables.execute(f"SELECT status, count(*) {mine} GROUP BY status", keys))
            for (status,) in tables.execute(f"SELECT status {mine} AND number IN ({JOINED})", keys):
                counts[status] -= 1
            total, joined, counts[BROKEN] = tables.execute(
                f"""SELECT (SELECT max(number) FROM sentence WHERE corpus = :corpus),
                    (SELECT count(DISTINCT number) FROM ({JOINED})),
                    ({BROKEN_COUNT})""",
                keys,
            ).fetchone()
        counts[NEW] += total - joined - sum(counts.values())
        return counts

    def unscored(self, model: str) -> int:
        """How many sentences this model has yet to score."""
        # Two counts of an index are forty times as quick as one of the table. The broken are never scored.
        query = f"""SELECT count(*) - ({BROKEN_COUNT}) FROM sentence WHERE corpus = :corpus AND confidence >=
                    (SELECT iif(scored_by = :model, {UNSCORED}, 0) FROM corpus WHERE id = :corpus)"""
        with transaction(self.desk.path) as tables:
            return tables.execute(query, self.desk.keys | {"model": model}).fetchone()[0]

    def score_some(self, assistant: Assistant, model: str) -> None:
        """Store the model's confidence in a few more sentences."""
        desk, keys = self.desk, self.desk.keys | {"model": model}
        with transaction(desk.path, writes=True) as tables:
            query = "UPDATE corpus SET scored_by = :model WHERE id = :corpus AND scored_by != :model"
            if tables.execute(query, keys).rowcount:
                tables.execute(f"UPDATE sentence SET confidence = {UNSCORED} WHERE corpus = :corpus", keys)
            query = f"""SELECT number, words FROM sentence WHERE corpus = :corpus AND confidence = {UNSCORED}
                        AND error IS NULL ORDER BY number LIMIT 200"""
            rows = tables.execute(query, keys).fetchall()
        numbers, size = [], 0
        for number, words in rows:
            if size < SCORED_AT_ONCE:
                numbers.append(number)
                size += words.count("\t") + 1
        confidences = assistant.confidences([entry.parts[0].given for entry in desk.entries(numbers)])
        with transaction(desk.path, writes=True) as tables:
            scores = [(confidence, desk.corpus, number) for confidence, number in zip(confidences, numbers)]
            tables.executemany("UPDATE sentence SET confidence = ? WHERE corpus = ? AND number = ?", scores)

    def _rows(self, number: int, comparison: str, direction: str, count: int) -> list[Row]:
        query = f"{ROWS} AND state IN ({', '.join(map(repr, FILTERS[self.show]))})"
        found = None
        if self.search:
            query += f" AND {HOLDS_SEARCH.format('shown', 'remark')}"
            found = _found_as_imported(self.desk, self.search.casefold(), self.desk.version().imports)
        if found:
            query += f" AND s.number IN (SELECT value FROM json_each(:found) UNION {EDITED})"
        elif self.show in (IN_PROGRESS, FLAGGED):
            query += f" AND s.number IN ({EDITED})"
        if self.least_sure_first:
            own = (
                "coalesce((SELECT confidence FROM sentence WHERE corpus = :corpus AND number = :number), -1)"
            )
            query += f" AND (s.confidence, s.number) {comparison} ({own}, :number)"
            query += f" ORDER BY s.confidence {direction}, s.number {direction}"
        else:
            query += f" AND s.number {comparison} :number ORDER BY s.number {direction}"
        values = self.desk.keys | {"number": number, "count": count, "search": self.search.casefold()}
        with transaction(self.desk.path) as tables:
            _add_fold(tables)
            return [Row(*row) for row in tables.execute(f"{query} LIMIT :count", values | {"found": found})]


@lru_cache(maxsize=16)
def _found_as_imported(desk: Desk, search: str, imports: str) -> str | None:
    """The few sentences that match, in JSON, so that a rare word is not looked for again after every edit."""
    holds = HOLDS_SEARCH.format("text", "coalesce(error, '')")
    query = f"SELECT number FROM sentence WHERE corpus = :corpus AND {holds} LIMIT {FEW_FOUND}"
    with transaction(desk.path) as tables:
        _add_fold(tables)
        numbers = [number for (number,) in tables.execute(query, desk.keys | {"search": search})]
    return json.dumps(numbers) if len(numbers) < FEW_FOUND else None


def _add_fold(tables: sqlite3.Connection) -> None:
    tables.create_function("fold", 1, str.casefold, deterministic=True)  # SQLite folds only ASCII
