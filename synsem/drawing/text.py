"""Measuring and cleaning words for a picture, with no font at hand."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable
from functools import cache

LONGEST = 28  # characters of a word or label that are drawn; the tooltip has the rest

_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def printable(text: str) -> str:
    return _NOT_IN_XML.sub("\N{REPLACEMENT CHARACTER}", text)


def shortened(text: str, longest: int = LONGEST) -> str:
    return text if len(text) <= longest else text[: longest - 1] + "…"


def text_width(text: str, size: float) -> float:
    """A little more than the text takes in a sans-serif font of this size."""
    return size * sum(map(_ems, shortened(text)))


def is_right_to_left(words: Iterable[str]) -> bool:
    directions = Counter(unicodedata.bidirectional(character) for word in words for character in word)
    return directions["R"] + directions["AL"] > directions["L"]


def isolated(word: str) -> str:
    """The word, kept from reordering the English around it."""
    return f"\N{FIRST STRONG ISOLATE}{word}\N{POP DIRECTIONAL ISOLATE}" if is_right_to_left([word]) else word


@cache
def _ems(character: str) -> float:
    if unicodedata.category(character) in ("Mn", "Me", "Cf"):
        return 0.0
    if unicodedata.east_asian_width(character) in "WF" or character in "MW@%…—↑":
        return 1.0
    if character in "ijlI.,:;!|'`":
        return 0.28
    if character in 'ftr()[]-/\\" ':
        return 0.36
    if character in "mw":
        return 0.84
    return 0.68 if character.isupper() or not character.isascii() else 0.55
