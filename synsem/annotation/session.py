"""An annotator at work: edits arrive as plain data, and each is saved before it is answered."""

import zlib
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, cast

from synsem.annotation import pins, tokens
from synsem.annotation.desk import Desk
from synsem.annotation.draft import (
    FLAGGED,
    IN_PROGRESS,
    NEW,
    ROLES,
    SYNTAX,
    Draft,
    facts,
    layers_of,
)
from synsem.annotation.editor import Editor
from synsem.annotation.entries import Entry
from synsem.annotation.pins import Corrected
from synsem.errors import InputError
from synsem.transitions import Action, Goal
from synsem.transitions.goals import Kind

LONGEST_NOTE = 2000
NEVER_DECODED = ("undo", "redo", "overrule", "accept", "flag", "unflag", "lock", "clear")
ALWAYS_DECODED = ("action", "parse again")


class Seen(NamedTuple):
    """What was on the screen when an edit was made."""

    number: int
    part: int
    revision: int
    words: int  # checksums
    parse: int

    @classmethod
    def of(cls, entry: Entry, part: int) -> Seen:
        sentence = entry.parts[part].sentence
        return cls(entry.number, part, entry.revision, _checksum(sentence.forms), _checksum(facts(sentence)))


class Outcome(NamedTuple):
    entry: Entry
    part: int
    released: tuple[str, ...] = ()


@dataclass(frozen=True)
class Session:
    desk: Desk
    editor: Editor
    suggests: bool = True  # the model fills in what a new sentence lacks
    starts_blank: bool = False

    def open(self, number: int, revision: int | None = None) -> Entry:
        """The sentence as the annotator sees it. A suggestion is not saved until it is edited or accepted."""
        entry = self.desk.open(number, revision)
        if not entry.is_as_imported or entry.status != NEW:
            return entry
        return replace(entry, parts=tuple(map(self._start, entry.parts)))

    def needs_model(self, seen: Seen, kind: str) -> bool:
        """Whether an edit has to wait for a model that is still loading."""
        if kind in ALWAYS_DECODED or (self.editor.redecodes and kind not in NEVER_DECODED):
            return True
        entry, layers = self.desk.open(seen.number, seen.revision), self.desk.scheme.layers
        is_fresh = entry.is_as_imported and entry.status == NEW
        return is_fresh and any(layers - layers_of(part.sentence) for part in entry.parts)

    def apply(self, seen: Seen, edit: Mapping[str, Any], name: str | None = None) -> Outcome:
        """Make and save an edit. It is made only once, however often its `name` arrives."""
        desk = self.desk
        if name and (done := desk.result_of(name)):
            return Outcome(done, seen.part)
        entry = self.open(seen.number, seen.revision)
        if not 0 <= seen.part < len(entry.parts) or Seen.of(entry, seen.part).words != seen.words:
            raise InputError("the words changed before that edit arrived; please make it again")
        draft, part = entry.parts[seen.part], seen.part
        before, after = entry.parts[:part], entry.parts[part + 1 :]
        match edit:
            case {"kind": "undo"}:
                return Outcome(desk.undo(entry, name), part)
            case {"kind": "redo"}:
                return Outcome(desk.redo(entry, name), part)
            case {"kind": "overrule"}:
                return Outcome(desk.overrule(entry, name), part)
            case {"kind": "accept"} if entry.is_as_imported and Seen.of(entry, part) != seen:
                raise InputError("the model's suggestion has just changed; look at it before accepting")
            case {"kind": "action"} if Seen.of(entry, part).parse != seen.parse:
                raise InputError("the actions changed before that choice arrived; please choose again")
            case {"kind": "split sentence", "word": int(word)}:
                halves = map(_in_progress, self.editor.split_sentence(draft, _checked(word, draft)))
                return Outcome(
                    desk.save(entry, tokens.with_part_ids([*before, *halves, *after]), None, name), part
                )
            case {"kind": "join sentences"}:
                following = entry if after else self._following(entry)
                second, *rest = after or following.parts
                joined = _in_progress(self.editor.join_sentences(draft, second).draft)
                parts = tokens.with_part_ids([*before, joined, *rest])
                return Outcome(desk.save(entry, parts, following.last, name), part)
        corrected, released = self._correct(draft, edit)
        if corrected == draft:
            return Outcome(entry, part)
        if corrected.sentence != draft.sentence or corrected.status == NEW:
            corrected = _in_progress(corrected)
        described = tuple(pins.describe(pin, draft.sentence) for pin in released)
        return Outcome(desk.save(entry, [*before, corrected, *after], None, name), part, described)

    def _correct(self, draft: Draft, edit: Mapping[str, Any]) -> Corrected:
        editor = self.editor
        match edit:
            case {
                "kind": "pin" | "unpin",
                "pin": [str(kind), int(head), int(word), str(label), bool(present)],
            }:
                pin = Goal(cast(Kind, kind), head, word, label, present)
                return editor.pin(draft, pin) if edit["kind"] == "pin" else editor.unpin(draft, pin)
            case {"kind": "action", "step": int(step), "action": str(action)}:
                return editor.choose(draft, step, Action.parse(action))
            case {"kind": "cell", "word": int(word), "column": str(column), "value": str(value)}:
                return editor.set_cell(draft, _checked(word, draft), column, value)
            case {"kind": "split word", "word": int(word), "value": str(value)}:
                return editor.split_word(draft, _checked(word, draft), value.split())
            case {"kind": "join words", "word": int(word)}:
                return editor.join_words(draft, _checked(word, draft))
            case {"kind": "parse again"}:
                return editor.parse_again(draft)
            case {"kind": "clear"}:
                return Corrected(editor.clear(draft))
            case {"kind": "lock", "word": int(word)}:
                return Corrected(replace(draft, locked_words=draft.locked_words ^ {_checked(word, draft)}))
            case {"kind": "lock", "layer": str(layer)} if layer in (SYNTAX, ROLES):
                return Corrected(replace(draft, locked_layers=draft.locked_layers ^ {layer}))
            case {"kind": "flag", "value": str(note)}:
                return Corrected(replace(draft, status=FLAGGED, note=" ".join(note.split())[:LONGEST_NOTE]))
            case {"kind": "unflag"}:
                return Corrected(replace(draft, status=IN_PROGRESS, note=""))
            case {"kind": "accept"}:
                return Corrected(draft.accepted())
        raise InputError("that is not an edit")

    def _start(self, draft: Draft) -> Draft:
        assistant = self.editor.assistant if self.suggests else None
        if self.starts_blank:
            return self.editor.clear(assistant.with_tags(draft) if assistant else draft)
        return assistant.suggest(draft) if assistant else draft

    def _following(self, entry: Entry) -> Entry:
        if entry.last >= self.desk.size() or not (following := self.open(entry.last + 1)).parts:
            raise InputError("there is no sentence after this one that could be joined to it")
        return following


def _in_progress(draft: Draft) -> Draft:
    """A changed sentence has to be accepted again. A flag stays until it is taken away."""
    return draft if draft.status == FLAGGED else replace(draft, status=IN_PROGRESS)


def _checked(word: int, draft: Draft) -> int:
    if not 1 <= word <= len(draft.sentence):
        raise InputError(f"the sentence has no word {word}")
    return word


def _checksum(value: object) -> int:
    return zlib.crc32(ascii(value).encode())
