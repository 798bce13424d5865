"""Toy sentences with changed "gold" parses, which a model that knows the language gets wrong."""

from dataclasses import replace

from synsem import Predicate
from tests.toys import toy_corpus

# PERSON VERB the THING today
BASE = next(sentence for sentence in toy_corpus(50) if len(sentence) == 5 and sentence.forms[-1] == "today")
[VERB] = BASE.predicates

RELABELLED = replace(BASE, labels=("nsubj", "root", "det", "iobj", "advmod"))
REATTACHED = replace(BASE, heads=(2, 0, 4, 2, 4))
OTHER_ROLES = replace(BASE, predicates=(Predicate(2, "other.07", ((1, "ARG0"), (3, "ARG1"), (4, "ARG0"))),))

GOLD = [BASE, RELABELLED, REATTACHED, OTHER_ROLES]
