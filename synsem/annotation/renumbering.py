"""Renumber everything in a sentence that names a word: heads, roles, DEPS, ranges and empty nodes."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from synsem.annotation.enhanced import DEPS, MISC, renumbered
from synsem.sentence import BLANK, ROOT, Column, EmptyNode, Predicate, Range, Sentence

COLUMNS = ("forms", "lemmas", "upos", "xpos", "feats", "heads", "labels", "deps", "misc")


def rearranged(
    sentence: Sentence,
    sources: Sequence[int],
    places: Mapping[int, int],
    *,
    keeps_root: bool = True,
    nodes_before: int = 0,
) -> Sentence:
    """The new words copy the cells of `sources`. What pointed at a word points at its place, or goes."""
    start = min(places.values())
    ends = {**places, **{old: new for new, old in enumerate(sources, start)}}  # a split word's last piece
    if 1 in places:
        ends[0] = start - 1
    targets = {ROOT: ROOT, **places} if keeps_root else places
    names = {str(old): str(new) for old, new in targets.items()}
    nodes, numbers = [], Counter({start - 1: nodes_before})
    for node in sentence.empty_nodes:
        if (after := ends.get(node.after)) is not None:
            numbers[after] += 1
            names[f"{node.after}.{node.number}"] = f"{after}.{numbers[after]}"
            nodes.append(EmptyNode(after, numbers[after], node.cells))

    def pick(column: Sequence[Any]) -> tuple[Any, ...]:
        return tuple(column[old - 1] for old in sources)

    def node_cells(node: EmptyNode) -> Column:
        cells = list(node.cells)
        cells[DEPS] = renumbered(cells[DEPS], names, f"{node.after}.{node.number}")
        cells[MISC] = re.sub(r"(?<=CopyOf=)\d+", lambda old: names.get(old[0], "-1"), cells[MISC])
        return tuple(cells)

    columns: dict[str, Any] = {name: pick(getattr(sentence, name)) for name in COLUMNS}
    heads = [targets.get(head) for head in columns["heads"]]
    columns["heads"] = tuple(None if head == word else head for word, head in enumerate(heads, start))
    columns["labels"] = tuple(
        BLANK if head is None else label for head, label in zip(columns["heads"], columns["labels"])
    )
    columns["deps"] = tuple(renumbered(c, names, str(word)) for word, c in enumerate(columns["deps"], start))
    extra = {name: pick(cells) for name, cells in sentence.extra_columns.items()}
    if "PHEAD" in extra:
        extra["PHEAD"] = tuple(names.get(cell, BLANK) for cell in extra["PHEAD"])
    spans = [Range(places[a], ends[b], cells) for a, b, cells in sentence.ranges if a in places]
    return replace(
        sentence,
        **columns,
        predicates=None if sentence.predicates is None else _predicates(sentence.predicates, places),
        ranges=tuple(span for span in spans if span.first < span.last),
        empty_nodes=tuple(node._replace(cells=node_cells(node)) for node in nodes),
        extra_columns=extra,
    )


def _predicates(predicates: Sequence[Predicate], places: Mapping[int, int]) -> tuple[Predicate, ...]:
    moved: dict[int, Predicate] = {}
    for word, sense, roles, marks in predicates:
        if word not in places:
            continue
        # A role between two words that are joined does not become a self role.
        kept = [
            (at, label) for at, label in roles if at in places and (at == word or places[at] != places[word])
        ]
        if earlier := moved.get(places[word]):
            sense, marks = earlier.sense, None
        cells = {(places[at], label): None for at, label in kept} | dict.fromkeys(
            earlier.roles if earlier else ()
        )
        if marks is not None:
            marks = tuple({places[at]: label for at, label in reversed(marks) if at in places}.items())[::-1]
        moved[places[word]] = Predicate(places[word], sense, tuple(sorted(cells)), marks)
    return tuple(moved.values())
