"""Compare one sentence with its gold version, by the rules of eval09.pl."""

import unicodedata
from collections import Counter
from collections.abc import Iterable
from operator import eq
from typing import NamedTuple, Self

from synsem.sentence import BLANK, Column, Sentence, is_filled


class Counts(NamedTuple):
    """Every score is a ratio of these. They add up over sentences, so a bootstrap can resample them."""

    sentences: int = 0
    tokens: int = 0
    labeled_heads: int = 0
    unlabeled_heads: int = 0
    labels: int = 0
    exact_syntax: int = 0

    role_sentences: int = 0  # those whose gold version has role annotation
    gold_predicates: int = 0
    system_predicates: int = 0
    found_predicates: int = 0
    senses: int = 0
    gold_arguments: int = 0
    system_arguments: int = 0
    labeled_arguments: int = 0
    unlabeled_arguments: int = 0
    propositions: int = 0
    exact_semantics: int = 0
    exact_overall: int = 0

    upos: int = 0
    gold_upos: int = 0
    xpos: int = 0
    gold_xpos: int = 0
    lemmas: int = 0
    gold_lemmas: int = 0

    @classmethod
    def total(cls, counts: Iterable[Self]) -> Self:
        return cls(*map(sum, zip(*counts)))


def is_punctuation(form: str) -> bool:
    return all(unicodedata.category(character)[0] == "P" for character in form)


def sense_key(sense: str) -> str:
    """What is compared of a roleset: not its lemma, nor leading zeros."""
    if sense.count(".") == 1:
        sense = sense.partition(".")[2]
    return sense.lstrip("0") or "0" if sense.isascii() and sense.isdecimal() else sense


def same_sense(gold: str, system: str) -> bool:
    return sense_key(gold) == sense_key(system)


def count(gold: Sentence, system: Sentence, punctuation: bool = True) -> Counts:
    """A gold sentence without role annotation counts for syntax only."""
    _require_same_words(gold, system)
    syntax = _count_syntax(gold, system, punctuation)
    semantics = {} if gold.predicates is None else _count_semantics(gold, system)
    exact = syntax["exact_syntax"] and semantics.get("exact_semantics", 1)
    return Counts(sentences=1, exact_overall=exact, **syntax, **semantics, **_count_tags(gold, system))


def _require_same_words(gold: Sentence, system: Sentence) -> None:
    if gold.forms == system.forms:
        return
    pairs = enumerate(zip(gold.forms, system.forms), 1)
    word = next((word for word, (ours, theirs) in pairs if ours != theirs), None)
    place = gold.error("", word)
    where = f"the gold file ({place.file}:{place.line})" if place.file else "the gold sentence"
    if word is None:
        raise system.error(f"the sentence has {len(system)} words, but {len(gold)} in {where}")
    cause = f"word {word} is {system.forms[word - 1]!r}, but {gold.forms[word - 1]!r} in {where}"
    raise system.error(cause, word)


def _count_syntax(gold: Sentence, system: Sentence, punctuation: bool) -> dict[str, int]:
    matches = list(zip(map(eq, gold.heads, system.heads), map(eq, gold.labels, system.labels)))
    if not punctuation:
        matches = [match for match, form in zip(matches, gold.forms) if not is_punctuation(form)]
    both = matches.count((True, True))
    return {
        "tokens": len(matches),
        "labeled_heads": both,
        "unlabeled_heads": both + matches.count((True, False)),
        "labels": both + matches.count((False, True)),
        "exact_syntax": int(both == len(matches)),
    }


def _propositions(sentence: Sentence) -> dict[int, tuple[str, set[tuple[int, str]]]]:
    """A word that is only marked (FILLPRED without PRED) makes no proposition."""
    predicates = sentence.predicates or ()
    return {p.word: (sense_key(p.sense), set(p.roles)) for p in predicates if p.sense != BLANK or p.roles}


def _count_semantics(gold: Sentence, system: Sentence) -> dict[str, int]:
    wanted, given = _propositions(gold), _propositions(system)
    found = wanted.keys() & given.keys()
    senses = labeled = unlabeled = 0
    for word in found:
        (gold_sense, gold_roles), (sense, roles) = wanted[word], given[word]
        senses += gold_sense == sense
        labeled += len(gold_roles & roles)
        unlabeled += len(roles) if roles == gold_roles else (_per_word(gold_roles) & _per_word(roles)).total()
    return {
        "role_sentences": 1,
        "gold_predicates": len(wanted),
        "system_predicates": len(given),
        "found_predicates": len(found),
        "senses": senses,
        "gold_arguments": sum(len(roles) for _, roles in wanted.values()),
        "system_arguments": sum(len(roles) for _, roles in given.values()),
        "labeled_arguments": labeled,
        "unlabeled_arguments": unlabeled,
        "propositions": sum(wanted[word] == given[word] for word in found),
        "exact_semantics": int(wanted == given),
    }


def _per_word(roles: set[tuple[int, str]]) -> Counter[int]:
    return Counter(word for word, _ in roles)


def _count_tags(gold: Sentence, system: Sentence) -> dict[str, int]:
    """A column counts in the sentences where the gold file fills it."""
    lemmas, upos, xpos, _ = system.parser_columns()
    pairs: dict[str, tuple[Column, Column]] = {
        "upos": (gold.upos, upos),
        "xpos": (gold.xpos, xpos),
        "lemmas": (gold.lemmas, lemmas),
    }
    counts: dict[str, int] = {}
    for name, (wanted, given) in pairs.items():
        if is_filled(wanted):
            counts |= {name: sum(map(eq, wanted, given)), f"gold_{name}": len(wanted)}
    return counts
