"""What leaves a workspace: accepted sentences, and never a model's suggestion that nobody accepted."""

import json
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass

from synsem import formats
from synsem.annotation.desk import Desk
from synsem.annotation.draft import ACCEPTED, BROKEN, Draft
from synsem.errors import InputError
from synsem.formats import Broken
from synsem.sentence import Sentence
from synsem.transitions import System, Trace, oracle_trace


@dataclass
class Export:
    items: list[Sentence | Broken]
    accepted: int = 0
    others: int = 0  # not accepted, the broken ones among them
    broken: int = 0
    has_others: bool = False

    @property
    def format(self) -> str | None:
        """The sentences' own layout; CoNLL-U if that has to hold several."""
        layouts = {formats.own_format(item) for item in self.items if isinstance(item, Sentence)}
        return "conllu" if len(layouts) > 1 else next(iter(layouts), None)

    def summary(self) -> str:
        text = f"Exported {self.accepted:,} accepted"
        broken = f" ({self.broken:,} broken)" if self.broken else ""
        if self.has_others:
            return f"{text}, and {self.others:,} not accepted{broken} as imported."
        return f"{text}; left out {self.others:,} not accepted{broken}." if self.others else f"{text}."


def export(desk: Desk, *, everything: bool = False) -> Export:
    """The accepted sentences. With `everything`, the others too, exactly as they were imported."""
    result = Export([], has_others=everything)
    covered, is_gold = 0, False
    for entry in desk.entries(joined_too=True):
        if entry.number > covered:
            covered, is_gold = entry.last, entry.status == ACCEPTED
            if is_gold:
                result.items += [part.sentence for part in entry.parts]
                result.accepted += len(entry.parts)
        if not is_gold:
            result.items += entry.imported if everything else ()
            result.others += len(entry.imported)
            result.broken += entry.status == BROKEN
    return result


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
    system = System.for_gold(draft.sentence, "complete")  # so that every role is derived
    trace = oracle_trace(draft.sentence, system)
    with suppress(InputError):
        own = [
            a for a in draft.actions if (system.has_roles if a.transition.is_semantic else system.has_syntax)
        ]
        if own and (chosen := oracle_trace(draft.sentence, system, tuple(own))).result == trace.result:
            return chosen
    return trace
