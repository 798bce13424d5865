"""Pins: a person's word that an arc, a label, a sense or a predicate is present or absent."""

from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple

from synsem.annotation.draft import Draft, facts, layer_of
from synsem.sentence import BLANK, ROOT, Predicate, Sentence
from synsem.transitions import ANY, Goal


class Corrected(NamedTuple):
    draft: Draft
    released: tuple[Goal, ...] = ()  # the pins, and locked arcs, that gave way to the newest


def describe(pin: Goal, sentence: Sentence) -> str:
    if pin.kind == "sense" and pin.label == ANY:
        return f"{sentence.forms[pin.head - 1]} is {'a' if pin.present else 'no'} predicate"
    return pin._replace(label=pin.label or ("role" if pin.kind == "role" else "arc")).describe(sentence)


def covers(pin: Goal, fact: Goal) -> bool:
    """Whether the pin speaks of this arc or sense."""
    return pin[:3] == fact[:3] and pin.label in (ANY, fact.label)


def holds(pin: Goal, sentence: Sentence) -> bool:
    return pin.present == any(covers(pin, fact) for fact in facts(sentence))


def contradicts(one: Goal, other: Goal) -> bool:
    if one.present and other.present:
        if one.kind == other.kind == "dependency" and one.dependent == other.dependent:
            return one.head != other.head or not (covers(one, other) or covers(other, one))
        return one[:3] == other[:3] and not (covers(one, other) or covers(other, one))
    if one.present == other.present:
        return False
    present, absent = (one, other) if one.present else (other, one)
    no_predicate = absent == Goal("sense", present.head, present.head, ANY, False)
    return covers(absent, present) or (no_predicate and present.kind == "role")


def with_pin(draft: Draft, pin: Goal) -> Corrected:
    """Pin it and make that one change. A label that the pin leaves open is BLANK unless the arc was there."""
    released = tuple(old for old in draft.pins if contradicts(old, pin))
    kept = [old for old in draft.pins if old not in released and not _implies(pin, old)]
    newest = [] if any(_implies(old, pin) for old in kept) else [pin]
    return Corrected(replace(with_change(draft, pin), pins=(*kept, *newest)), released)


def with_change(draft: Draft, pin: Goal) -> Draft:
    """The draft with the least change that makes the pin true."""
    sentence = draft.sentence
    if holds(pin, sentence):
        return draft
    if pin.kind == "dependency":
        heads, labels = list(sentence.heads), list(sentence.labels)
        heads[pin.dependent - 1] = pin.head if pin.present or pin.label else None
        labels[pin.dependent - 1] = pin.label if pin.present and pin.label else BLANK
        return draft.with_tree(heads, labels)
    predicates = {predicate.word: predicate for predicate in sentence.predicates or ()}
    predicate = predicates.pop(pin.head, Predicate(pin.head, BLANK))
    if pin.kind == "role":
        replaced = pin._replace(label=ANY) if pin.present else pin
        roles = [role for role in predicate.roles if not covers(replaced, Goal("role", pin.head, *role))]
        roles += [(pin.dependent, pin.label or BLANK)] * pin.present
        predicates[pin.head] = predicate._replace(roles=tuple(roles))
    elif pin.present or pin.label:
        predicates[pin.head] = predicate._replace(sense=pin.label if pin.present and pin.label else BLANK)
    return draft.with_predicates(predicates.values())


def held(draft: Draft) -> tuple[list[Goal], list[Goal]]:
    """What a new parse must hold, newest first, and what has to give way for it to be one tree."""
    locked = [
        fact._replace(label=ANY) if fact.label == BLANK else fact
        for fact in facts(draft.sentence)
        if draft.is_locked(layer_of(fact), fact.dependent if fact.kind == "dependency" else fact.head)
    ]
    goals = list(dict.fromkeys([*reversed(draft.pins), *locked]))
    refused = _outside_one_tree(goals, draft.scheme.single_root)
    return [goal for goal in goals if goal[:3] not in refused], [
        goal for goal in goals if goal[:3] in refused and goal.present
    ]


def _outside_one_tree(goals: Iterable[Goal], single_root: bool) -> set[tuple[str, int, int]]:
    """The arcs that would close a cycle or add a second root, given those before them."""
    heads: dict[int, int] = {}
    tops: dict[int, int] = {}  # a short cut from a word to some word above it
    refused: set[tuple[str, int, int]] = set()
    for goal in goals:
        if goal.kind != "dependency" or not goal.present or heads.get(goal.dependent) == goal.head:
            continue
        top = goal.head
        while top in tops:
            top = tops[top]
        if goal.head in tops:
            tops[goal.head] = top
        if top == goal.dependent or (single_root and goal.head == ROOT and ROOT in heads.values()):
            refused.add(goal[:3])
        else:
            heads[goal.dependent], tops[goal.dependent] = goal.head, top
    return refused


def _implies(pin: Goal, other: Goal) -> bool:
    """A label that is present implies its arc, and an arc that is absent implies that every label is."""
    return pin.present == other.present and (covers(other, pin) if pin.present else covers(pin, other))
