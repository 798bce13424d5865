"""A person's corrections to a draft, each followed by the model's where re-decoding is on."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

from synsem import formats
from synsem.annotation import pins, tokens, trees
from synsem.annotation.assistant import Assistant
from synsem.annotation.draft import LAYERS, ROLES, SYNTAX, Draft, layer_of
from synsem.annotation.pins import Corrected
from synsem.errors import InputError
from synsem.formats.role_columns import MARKS, NOTHING, YES
from synsem.sentence import BLANK, ROOT, Sentence
from synsem.transitions import ANY, Action, Goal
from synsem.transitions.lifting import is_lifted

LONGEST_CELL = 1000
WORD_COLUMNS = ("forms", "lemmas", "upos", "xpos", "feats")
MISSING_COLUMNS = {"conll09": {"upos"}, "conll08": {"upos", "feats"}}


@dataclass(frozen=True)
class Editor:
    assistant: Assistant | None = None
    redecodes: bool = True

    @property
    def _decoder(self) -> Assistant | None:
        return self.assistant if self.redecodes else None

    def pin(self, draft: Draft, pin: Goal) -> Corrected:
        _check(draft, pin)
        edited, released = pins.with_pin(draft, pin)
        before, after = draft.sentence, edited.sentence
        if after == before:
            return Corrected(edited, released)
        if not self._decoder:
            return Corrected(_labelled(edited, pin, before), released)
        crossing = trees.crossing_words(before)
        if pin.kind == "dependency" and after.heads != before.heads:
            crossing.discard(pin.dependent)
            if pin.dependent in trees.crossing_words(after):
                # The model could only remove the arcs that this one crosses, and they may well be right.
                held = replace(edited, locked_layers=LAYERS["both"])
                decoded, more = self._decoder.redecode(held, trees.crossing_words(after))
                return Corrected(replace(decoded, locked_layers=draft.locked_layers), released + more)
        decoded, more = self._decoder.redecode(edited, crossing)
        return Corrected(decoded, released + more)

    def unpin(self, draft: Draft, pin: Goal) -> Corrected:
        return self._again(replace(draft, pins=tuple(other for other in draft.pins if other != pin)))

    def choose(self, draft: Draft, step: int, action: Action) -> Corrected:
        return self._model().choose(draft, step, action)

    def parse_again(self, draft: Draft) -> Corrected:
        return self._model().parse_again(draft)

    def clear(self, draft: Draft) -> Draft:
        """A blank parse, without pins or locks."""
        size = len(draft.sentence)
        if SYNTAX in draft.scheme.layers:
            draft = draft.with_tree([None] * size, [BLANK] * size)
        if ROLES in draft.scheme.layers:
            draft = draft.with_predicates([])
        return Draft(draft.given, draft.sentence, draft.scheme, status=draft.status, note=draft.note)

    def set_cell(self, draft: Draft, word: int, column: str, value: str) -> Corrected:
        if column not in editable_columns(draft.sentence):
            raise InputError(f"this sentence's layout has no column {column!r}")
        value = " ".join(value.split()) or BLANK
        if len(value) > LONGEST_CELL or (" " in value and column not in ("forms", "lemmas")):
            raise InputError(f"a cell holds up to {LONGEST_CELL:,} characters, and a tag holds no space")
        if getattr(draft.sentence, column)[word - 1] == value:
            return Corrected(draft)
        sentence = tokens.with_cell(draft.sentence, column, word, value)
        if column == "forms":
            sentence = tokens.respelled(sentence)
        # From now on the model reads the tags that the person sees.
        words = {name: getattr(sentence, name) for name in (*WORD_COLUMNS, "comments")}
        return self._again(replace(draft, given=replace(draft.given, **words), sentence=sentence))

    def split_word(self, draft: Draft, word: int, pieces: Sequence[str]) -> Corrected:
        return self._again(tokens.split_word(draft, word, pieces), range(word, word + len(pieces)))

    def join_words(self, draft: Draft, word: int) -> Corrected:
        return self._again(tokens.join_words(draft, word), [word])

    def split_sentence(self, draft: Draft, word: int) -> list[Draft]:
        return [self._again(part).draft for part in tokens.split_sentence(draft, word)]

    def join_sentences(self, first: Draft, second: Draft) -> Corrected:
        return self._again(tokens.join_sentences(first, second))

    def _again(self, draft: Draft, new_words: Collection[int] = ()) -> Corrected:
        if not self._decoder:
            return Corrected(draft)
        if new_words:
            draft = self._decoder.retag(draft, new_words)
        return self._decoder.redecode(draft, trees.crossing_words(draft.sentence))

    def _model(self) -> Assistant:
        if not self.assistant:
            raise InputError("that needs a model that fits this corpus")
        return self.assistant


def editable_columns(sentence: Sentence) -> list[str]:
    missing = MISSING_COLUMNS.get(formats.own_format(sentence), ())
    return [column for column in WORD_COLUMNS if column not in missing]


def _check(draft: Draft, pin: Goal) -> None:
    size, lowest = len(draft.sentence), ROOT if pin.kind == "dependency" else 1
    is_loop = pin.head == pin.dependent
    if pin.kind not in ("dependency", "role", "sense") or (pin.kind == "sense" and not is_loop):
        raise InputError("a pin is a dependency, a role or a sense")
    if not (lowest <= pin.head <= size and 1 <= pin.dependent <= size):
        raise InputError(f"the sentence has no arc {pin.head} → {pin.dependent}")
    if pin.kind == "dependency" and is_loop:
        raise InputError("a word cannot be its own head")
    if layer_of(pin) not in draft.scheme.layers:
        raise InputError(f"this corpus's {layer_of(pin)} layer is not being annotated")
    if pin.present and pin.label != ANY:
        check_label(pin.kind, pin.label)


def check_label(kind: str, label: str) -> None:
    """Any label will do that a file gives back as it was written."""
    reserved = {"dependency": [BLANK], "role": [*NOTHING, *MARKS], "sense": [*NOTHING, YES]}[kind]
    if label in reserved:
        raise InputError(f"{label} has a meaning of its own in files, so it cannot be a label")
    if (
        len(label) > LONGEST_CELL
        or not label.isprintable()
        or " " in label
        or "|" in label
        or is_lifted(label)
    ):
        raise InputError("a label is short, and holds no space, | or ↑")


def _labelled(draft: Draft, pin: Goal, before: Sentence) -> Draft:
    """With no model to label it, a word that moves keeps its label, except to or from the root."""
    if not pin.present or pin.label or pin.kind == "sense":
        return draft
    if pin.kind == "role":
        raise InputError("give the role a label")
    label, was_root = before.labels[pin.dependent - 1], before.heads[pin.dependent - 1] == ROOT
    if pin.head == ROOT:
        roots = (arc.label for s in (before, draft.given) for arc in s.dependencies if arc.head == ROOT)
        label = next(roots, "root")
    return draft if was_root or label == BLANK else pins.with_change(draft, pin._replace(label=label))
