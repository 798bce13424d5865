"""Split and join words and sentences."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from synsem import formats
from synsem.annotation import pins
from synsem.annotation.draft import SYNTAX, Draft
from synsem.annotation.enhanced import MISC, connected
from synsem.annotation.renumbering import COLUMNS, rearranged
from synsem.errors import InputError
from synsem.formats.conllu import UNANNOTATED, UNANNOTATED_MISC
from synsem.sentence import BLANK, ROOT, UNSPECIFIED, Column, Range, Sentence
from synsem.transitions import Goal

NO_SPACE = "SpaceAfter=No"
PART_ID = re.compile(r"(.*)-part\d+")  # the id of a sentence that was split off


def with_cell(sentence: Sentence, column: str, word: int, value: object) -> Sentence:
    cells = getattr(sentence, column)
    changes: dict[str, Any] = {column: (*cells[: word - 1], value, *cells[word:])}
    return replace(sentence, **changes)


def with_comment(sentence: Sentence, key: str, value: str) -> Sentence:
    """The sentence with a new value for `# key =`, if it has that comment."""
    lines = (
        f"# {key} = {value}" if line[1:].partition("=")[0].strip() == key else line
        for line in sentence.comments
    )
    return replace(sentence, comments=tuple(lines))


def respelled(sentence: Sentence) -> Sentence:
    return with_comment(sentence, "text", sentence.spelled_text())


def split_word(draft: Draft, word: int, pieces: Sequence[str]) -> Draft:
    """The first piece keeps the word's arcs. Pieces that do not spell the word become a multiword token."""
    size, added = len(draft.sentence), len(pieces) - 1
    if added < 1:
        raise InputError("put a space where the word is to be split")
    places = {old: old + added * (old > word) for old in range(1, size + 1)}
    sources = [*range(1, word), *[word] * len(pieces), *range(word + 1, size + 1)]

    def split(sentence: Sentence) -> Sentence:
        form, misc = sentence.forms[word - 1], sentence.misc[word - 1]
        in_range = _range_of(sentence, word)
        new = rearranged(sentence, sources, places)
        is_range = not in_range and "".join(pieces) != "".join(form.split()) and _holds_ranges(sentence)
        rest = form
        for place, piece in enumerate(pieces, word):
            rest = rest.lstrip().removeprefix(piece)
            new = with_cell(new, "forms", place, piece)
            if sentence.lemmas[word - 1] != BLANK:
                new = with_cell(new, "lemmas", place, piece)
            if place > word:
                for column, blank in (("heads", None), ("labels", BLANK), ("deps", BLANK)):
                    new = with_cell(new, column, place, blank)
            if in_range or is_range:
                new = with_cell(new, "misc", place, _spaced(misc, True))
            elif place < word + added and _holds_ranges(sentence):
                new = with_cell(new, "misc", place, _spaced(BLANK, rest[:1].isspace()))
        if is_range:
            span = Range(word, word + added, (form, *[BLANK] * 7, _spaced(BLANK, _has_space(misc))))
            new = replace(new, ranges=tuple(sorted([*new.ranges, span])))
        return _kept_whole(new, draft, word)

    return _moved(draft, split(draft.given), split(draft.sentence), places)


def join_words(draft: Draft, word: int) -> Draft:
    """Join the word to the next. The one that is higher in the tree gives the tags and the head."""
    size = len(draft.sentence)
    if word >= size:
        raise InputError("there is no word after this one")
    span = _range_of(draft.sentence, word)
    if span != _range_of(draft.sentence, word + 1):
        raise InputError("these words belong to different multiword tokens")
    kept = word + 1 if _is_under(draft.sentence, word, word + 1) else word
    places = {old: old - (old > word) for old in range(1, size + 1)}
    sources = [*range(1, word), kept, *range(word + 2, size + 1)]

    def join(sentence: Sentence) -> Sentence:
        first, second = sentence.misc[word - 1 : word + 1]
        gap = " " if _holds_ranges(sentence) and _has_space(first) and not span else ""
        form, has_space = gap.join(sentence.forms[word - 1 : word + 1]), _has_space(second)
        new = rearranged(sentence, sources, places)
        if span and span.last == span.first + 1:
            form, has_space = span.cells[0], _has_space(span.cells[MISC])
        if sentence.lemmas[kept - 1] != BLANK:
            new = with_cell(new, "lemmas", word, form)
        new = with_cell(new, "misc", word, _spaced(new.misc[word - 1], has_space))
        return with_cell(new, "forms", word, form)

    return _moved(draft, join(draft.given), join(draft.sentence), places)


def split_sentence(draft: Draft, word: int) -> tuple[Draft, Draft]:
    """The words before this one, and the rest. Arcs between the two go, and each gets a root."""
    span = _range_of(draft.sentence, word)
    if word == 1 or (span and span.first < word):
        raise InputError("choose the first word of the new sentence, outside any multiword token")

    def part(words: range) -> Draft:
        places = {old: new for new, old in enumerate(words, 1)}

        def cut(sentence: Sentence) -> Sentence:
            new = _with_root(rearranged(sentence, words, places), sentence)
            if words[0] > 1:  # a new document or translation belongs to the first part alone
                kept = [c for c in new.comments if c in UNANNOTATED or re.match(r"# ?(sent_id|text) ?=", c)]
                new = replace(new, comments=tuple(kept))
            return respelled(_kept_whole(new, draft))

        return _moved(draft, cut(draft.given), cut(draft.sentence), places)

    return part(range(1, word)), part(range(word, len(draft.sentence) + 1))


def join_sentences(first: Draft, second: Draft) -> Draft:
    """One sentence, in which the second's root has no head yet."""
    offset = len(first.sentence)
    places = {old: old + offset for old in range(1, len(second.sentence) + 1)}
    has_root = first.scheme.single_root and ROOT in first.sentence.heads

    def join(one: Sentence, other: Sentence) -> Sentence:
        taken = sum(node.after == offset for node in one.empty_nodes)
        other = rearranged(other, list(places), places, keeps_root=not has_root, nodes_before=taken)
        columns: dict[str, Any] = {name: getattr(one, name) + getattr(other, name) for name in COLUMNS}
        extra = {
            name: one.extra_columns.get(name, _implied(one, name))
            + other.extra_columns.get(name, _implied(other, name))
            for name in {*one.extra_columns, *other.extra_columns}
        }
        predicates = (*(one.predicates or ()), *(other.predicates or ()))
        joined = replace(
            one,
            **columns,
            predicates=None if one.predicates is None and other.predicates is None else predicates,
            ranges=one.ranges + other.ranges,
            empty_nodes=one.empty_nodes + other.empty_nodes,
            extra_columns=extra,
        )
        return respelled(_kept_whole(joined, first))

    both = replace(
        first,
        pins=first.pins + _renumbered_pins(second.pins, places),
        locked_layers=first.locked_layers & second.locked_layers,
        note=" ".join(filter(None, [first.note, second.note])),
    )
    locked = _locked_words(first, both) | {places[word] for word in _locked_words(second, both)}
    given, sentence = join(first.given, second.given), join(first.sentence, second.sentence)
    unmoved = {word: word for word in range(1, len(sentence) + 1)}
    return _moved(replace(both, locked_words=locked), given, sentence, unmoved)


def with_part_ids(parts: Sequence[Draft]) -> tuple[Draft, ...]:
    """The first part keeps the imported id, and the others are numbered after it."""
    name = parts[0].sentence.sent_id

    def named(part: Draft, number: int) -> Draft:
        given, sentence = (
            with_comment(s, "sent_id", f"{name}-part{number}") for s in (part.given, part.sentence)
        )
        return replace(part, given=given, sentence=sentence)

    return (parts[0], *(named(part, number) for number, part in enumerate(parts[1:], 2)))


def _locked_words(draft: Draft, joined: Draft) -> frozenset[int]:
    """A lock on a layer that the joined sentence does not have goes on as locks on the words."""
    is_lost = draft.locked_layers != joined.locked_layers
    return frozenset(range(1, len(draft.sentence) + 1)) if is_lost else draft.locked_words


def _moved(draft: Draft, given: Sentence, sentence: Sentence, places: Mapping[int, int]) -> Draft:
    """The draft with these sentences, and with those of its pins that still hold."""
    moved = dict.fromkeys(_renumbered_pins(draft.pins, places))
    return replace(
        draft,
        given=connected(given),
        sentence=connected(sentence),
        pins=tuple(pin for pin in moved if pins.holds(pin, sentence)),
        locked_words=frozenset(places[word] for word in draft.locked_words if word in places),
        actions=(),
    )


def _renumbered_pins(old: Sequence[Goal], places: Mapping[int, int]) -> tuple[Goal, ...]:
    heads = {ROOT: ROOT, **places}
    kept = (pin for pin in old if pin.head in heads and pin.dependent in places)
    return tuple(pin._replace(head=heads[pin.head], dependent=places[pin.dependent]) for pin in kept)


def _with_root(part: Sentence, whole: Sentence) -> Sentence:
    """Of the words that lost their heads, the one with the most dependents takes the old root's place."""
    headless = [word for word, head in enumerate(part.heads, 1) if head is None]
    if ROOT in part.heads or ROOT not in whole.heads or not headless:
        return part
    root, old = max(headless, key=part.heads.count), whole.heads.index(ROOT)
    part = with_cell(with_cell(part, "heads", root, ROOT), "labels", root, whole.labels[old])
    is_enhanced = any(cell.startswith("0:") for cell in whole.deps)
    return with_cell(part, "deps", root, f"0:{whole.labels[old]}") if is_enhanced else part


def _kept_whole(sentence: Sentence, draft: Draft, head: int | None = None) -> Sentence:
    """Nobody can mend a tree that is not being annotated, so loose words go under `head` or the root word."""
    if SYNTAX in draft.scheme.layers or draft.sentence.tree_problems() or ROOT not in sentence.heads:
        return sentence
    head = head or sentence.heads.index(ROOT) + 1
    arcs = [(head, UNSPECIFIED) if arc[0] is None else arc for arc in zip(sentence.heads, sentence.labels)]
    heads, labels = zip(*arcs)
    return replace(sentence, heads=heads, labels=labels)


def _implied(sentence: Sentence, column: str) -> Column:
    """What an extra column holds where a sentence leaves it out."""
    unsplit = {"UNSPLIT_FORM": sentence.forms, "UNSPLIT_LEMMA": sentence.lemmas}
    return unsplit.get(column, (BLANK,) * len(sentence))


def _range_of(sentence: Sentence, word: int) -> Range | None:
    return next((span for span in sentence.ranges if span.first <= word <= span.last), None)


def _holds_ranges(sentence: Sentence) -> bool:
    """The layouts without ranges have no MISC either."""
    return formats.own_format(sentence) in ("conllu", "up1")


def _is_under(sentence: Sentence, word: int, ancestor: int) -> bool:
    above: int | None = word
    for _ in sentence.forms:  # the heads may form a cycle
        if above and above != ancestor:
            above = sentence.heads[above - 1]
    return above == ancestor


def _has_space(misc: str) -> bool:
    return NO_SPACE not in misc.split("|")


def _spaced(misc: str, has_space: bool) -> str:
    if _has_space(misc) == has_space:
        return misc
    items = [item for item in misc.split("|") if item not in (BLANK, NO_SPACE, UNANNOTATED_MISC)]
    return "|".join(items if has_space else [*items, NO_SPACE]) or BLANK
