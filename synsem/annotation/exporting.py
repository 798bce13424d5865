"""What leaves a workspace: accepted sentences, and never a model's suggestion that nobody accepted."""

import json
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import BinaryIO, NamedTuple

from synsem import formats
from synsem.annotation.database import transaction
from synsem.annotation.desk import Desk
from synsem.annotation.draft import ACCEPTED, BROKEN, LAYERS, SYNTAX, Draft, without_layers
from synsem.annotation.entries import RECORDS, Record
from synsem.annotation.queue import Queue
from synsem.errors import InputError
from synsem.formats import Broken
from synsem.sentence import Sentence
from synsem.transitions import System, Trace, oracle_trace


class Written(NamedTuple):
    summary: str
    losses: str  # what the layout could not hold, if anything


@dataclass(frozen=True)
class Export:
    """Sentences are read as they are written, so a large corpus needs little memory."""

    desk: Desk
    revisions: dict[int, int]  # of the accepted sentences
    numbers: list[int]  # of the sentences to write
    others: int  # not accepted, the broken ones among them
    broken: int
    has_others: bool

    @property
    def items(self) -> Iterator[Sentence | Broken]:
        return (item for record in self.desk.records(self.numbers) for item in self._items(record))

    @cached_property
    def format(self) -> str:
        """The sentences' own layout; CoNLL-U if that has to hold several."""
        query = f"""SELECT DISTINCT coalesce(json_extract(parts, '$[0].sentence.format'), format)
                    FROM ({RECORDS}) WHERE error IS NULL"""
        values = self.desk.keys | {"numbers": json.dumps(self.numbers), "revision": None}
        with transaction(self.desk.path) as tables:
            layouts = [layout for (layout,) in tables.execute(query, values)]
        return layouts[0] if len(layouts) == 1 else "conllu"

    def write(
        self,
        file: BinaryIO,
        format: str | None = None,
        no_roles: bool = False,
        report: Callable[[float], None] | None = None,
    ) -> Written:
        format, accepted, dropped = format or self.format, 0, Counter[str]()
        for done, record in enumerate(self.desk.records(self.numbers)):
            if report:
                report(done / len(self.numbers))
            is_accepted = record.number in self.revisions
            is_as_stored = not self.revisions.get(record.number) and record.is_open_to(self.desk.annotator)
            if is_as_stored and record.format == format and not no_roles:
                file.write(record.conll.encode())
                accepted += is_accepted * record.conll.count("\n\n")
                continue
            items = self._items(record)
            if no_roles:
                items = [formats.without_roles(it) if isinstance(it, Sentence) else it for it in items]
            dropped += formats.write_stream(items, file, format)
            accepted += is_accepted * len(items)
        if no_roles:
            del dropped[formats.NO_ROLES]
        return Written(self._summary(accepted), formats.describe_losses(dropped))

    def _summary(self, accepted: int) -> str:
        text = f"Exported {accepted:,} accepted"
        broken = f" ({self.broken:,} broken)" if self.broken else ""
        if self.has_others:
            return f"{text}, and {self.others:,} not accepted{broken} as imported."
        return f"{text}; left out {self.others:,} not accepted{broken}." if self.others else f"{text}."

    def _items(self, record: Record) -> list[Sentence | Broken]:
        revision = self.revisions.get(record.number)
        if revision is None:
            return list(self.desk.entry(record).imported)
        is_edited_meanwhile = revision != record.revision
        entry = self.desk.open(record.number, revision) if is_edited_meanwhile else self.desk.entry(record)
        return [part.sentence for part in entry.parts]


def export(desk: Desk, *, everything: bool = False) -> Export:
    """The accepted sentences. With `everything`, the others too, exactly as they were imported."""
    accepted = {number: work for number, work in desk.work().items() if work.status == ACCEPTED}
    joined = {number for work in accepted.values() for number in work.numbers[1:]}
    as_imported = (run for run in desk.joins_in_import() if run[0] not in accepted)
    joined |= {number for run in as_imported for number in run[1:] if number not in accepted}
    size = desk.size()
    return Export(
        desk,
        {number: work.revision for number, work in accepted.items()},
        [number for number in range(1, size + 1) if number not in joined] if everything else list(accepted),
        size - len(accepted) - len(joined),
        Queue(desk).progress()[BROKEN],
        everything,
    )


def action_lines(desk: Desk) -> Iterator[str]:
    """A line of JSON for each accepted sentence, with actions that build it."""
    for entry in desk.accepted():
        for part in entry.parts:
            sentence = part.sentence
            record = {"sentence": entry.number, "sent_id": sentence.sent_id, "words": sentence.forms}
            actions = [str(action) for action in _derivation(part).actions]
            yield json.dumps({**record, "actions": actions}, ensure_ascii=False) + "\n"


def _derivation(draft: Draft) -> Trace:
    """The oracle's, after the actions that the person chose wherever those lead to the same parse."""
    gold = draft.sentence
    if gold.tree_problems():  # it was accepted for its roles alone
        gold = without_layers(gold, LAYERS[SYNTAX])
    system = System.for_gold(gold, "complete")  # so that every role is derived
    trace = oracle_trace(gold, system)
    with suppress(InputError):
        own = [
            a for a in draft.actions if (system.has_roles if a.transition.is_semantic else system.has_syntax)
        ]
        if own and (chosen := oracle_trace(gold, system, tuple(own))).result == trace.result:
            return chosen
    return trace
