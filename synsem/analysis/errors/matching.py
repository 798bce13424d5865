"""Pair each gold arc with the predicted one, by the official scorer's rules."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from itertools import zip_longest
from typing import NamedTuple

from synsem.scoring import same_sense
from synsem.sentence import BLANK, Sentence
from synsem.transitions.goals import Kind
from synsem.transitions.records import NOTHING

RIGHT, WRONG_LABEL, WRONG_HEAD, MISSING, EXTRA = "right", "wrong label", "wrong head", "missing", "extra"

Key = tuple[str, int, int, str]


class Match(NamedTuple):
    """A role's head is its predicate, and a sense is an arc from its word to itself."""

    layer: Kind
    word: int
    gold_head: int  # NOTHING, with an empty label, on the side that lacks the arc
    head: int
    gold_label: str
    label: str
    verdict: str

    @property
    def key(self) -> Key:
        return key_of(self.layer, max(self.gold_head, self.head), self.word, self.gold_label)


def key_of(layer: str, head: int, word: int, gold_label: str) -> Key:
    """What names an error in any parse of its sentence. Only roles can be several to a word."""
    return (layer, head, word, gold_label) if layer == "role" else (layer, NOTHING, word, "")


def annotated_layers(sentences: Iterable[Sentence]) -> set[Kind]:
    layers: set[Kind] = set()
    for sentence in sentences:
        if sentence.has_syntax:
            layers.add("dependency")
        if _senses(sentence):
            layers |= {"role", "sense"}
        if len(layers) == 3:
            break
    return layers


def match(gold: Sentence, predicted: Sentence, layers: Collection[Kind]) -> Iterator[Match]:
    """The arcs of both parses, in those of the layers that this gold sentence has."""
    if "dependency" in layers and gold.has_syntax:
        yield from _dependencies(gold, predicted)
    if "role" in layers and gold.predicates is not None:
        yield from _labels("sense", _senses(gold), _senses(predicted))
        yield from _labels("role", _roles(gold), _roles(predicted))


def _dependencies(gold: Sentence, predicted: Sentence) -> Iterator[Match]:
    columns = zip(gold.heads, predicted.heads, gold.labels, predicted.labels)
    for word, (gold_head, head, gold_label, label) in enumerate(columns, 1):
        if gold_head is None and head is None:
            continue
        if gold_head is None:
            yield Match("dependency", word, NOTHING, head or 0, "", label, EXTRA)
        elif head is None:
            yield Match("dependency", word, gold_head, NOTHING, gold_label, "", MISSING)
        else:
            verdict = WRONG_HEAD if head != gold_head else WRONG_LABEL if label != gold_label else RIGHT
            yield Match("dependency", word, gold_head, head, gold_label, label, verdict)


_Labels = dict[tuple[int, int], list[str]]  # by head and word


def _labels(layer: Kind, gold: _Labels, predicted: _Labels) -> Iterator[Match]:
    for head, word in sorted(gold.keys() | predicted.keys()):
        wanted, given = gold.get((head, word), []), predicted.get((head, word), [])
        if layer == "sense" and wanted and given and same_sense(wanted[0], given[0]):
            yield Match(layer, word, head, head, wanted[0], given[0], RIGHT)
            continue
        yield from (Match(layer, word, head, head, label, label, RIGHT) for label in wanted if label in given)
        unmet = [label for label in wanted if label not in given]
        for gold_label, label in zip_longest(unmet, [label for label in given if label not in wanted]):
            if label is None:
                yield Match(layer, word, head, NOTHING, gold_label, "", MISSING)
            elif gold_label is None:
                yield Match(layer, word, NOTHING, head, "", label, EXTRA)
            else:
                yield Match(layer, word, head, head, gold_label, label, WRONG_LABEL)


def _senses(sentence: Sentence) -> _Labels:
    """A word that is only marked as a predicate has nothing to score."""
    return {(p.word, p.word): [p.sense] for p in sentence.predicates or () if p.sense != BLANK or p.roles}


def _roles(sentence: Sentence) -> _Labels:
    labels = defaultdict(list)
    for head, word, label in dict.fromkeys(sentence.roles):
        labels[head, word].append(label)
    return labels
