"""Lemmas as edits to the end of a word, so that a classifier can lemmatise words it has never seen."""

from functools import lru_cache
from itertools import takewhile
from operator import eq

UNCHANGED = "keep\t\t"


def edit_between(form: str, lemma: str) -> str:
    """How case is treated, the ending to remove and the ending to add: `lower, ies, y` for Flies."""
    case, stem = ("lower", form.lower()) if lemma == lemma.lower() else ("keep", form)
    shared = sum(takewhile(bool, map(eq, stem, lemma)))
    return f"{case}\t{stem[shared:]}\t{lemma[shared:]}"


@lru_cache(30_000)
def apply_edit(form: str, edit: str) -> str | None:
    """The lemma, or None when the edit does not fit the word."""
    case, removed, added = edit.split("\t")
    stem = form.lower() if case == "lower" else form
    return (stem.removesuffix(removed) + added or None) if stem.endswith(removed) else None
