"""Plain text: prose, or one tokenised sentence on each line."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import islice
from typing import NamedTuple

from synsem.errors import InputError
from synsem.formats.limits import MAX_WORDS, TOO_MANY_WORDS
from synsem.formats.tokeniser import TITLES, split_words
from synsem.sentence import BLANK, Sentence, Source

CHUNK = re.compile(r"\S+(?:(?<=\d)[\u00a0\u202f]\d\S*)*")  # a no-break space holds a number together
CLOSERS = frozenset(["''", *"\"'”’»)]"])
OPENERS = "\"'“‘«([`"
BULLETS = frozenset("-*•")
# Capitalised, these start a sentence rather than a name.
STARTERS = re.compile(
    "(?:The|This|That|These|Those|There|Then|They|It|He|She|We|You|His|Her|Our|My|Their|An?|In|On|At|As|If|"
    r"But|And|So|For|When|What|Who|Why|How|Where|However|Please|Thanks?|Do|Is|Are|Not?|All|Some)\b(?!\.)"
)
NARROWEST_WRAP = 40


class Chunk(NamedTuple):
    """Text between spaces, and the words in it."""

    words: tuple[str, ...]
    line: int


def read_tokenised(lines: Iterable[str], file: str, first_line: int) -> Iterator[Sentence]:
    """Only spaces and tabs separate words."""
    filled = ((number, line) for number, line in enumerate(lines, first_line) if line.strip())
    for index, (number, line) in enumerate(filled, 1):
        words = islice(re.finditer(r"[^ \t]+", line), MAX_WORDS + 1)
        yield _sentence([Chunk((word[0],), number) for word in words], index, "tokens", file)


def read_prose(lines: Iterable[str], file: str, first_line: int) -> Iterator[Sentence]:
    for index, chunks in enumerate(_split_sentences(lines, first_line), 1):
        yield _sentence([*chunks[:-1], _with_full_stop_apart(chunks[-1])], index, "text", file)


def _split_sentences(lines: Iterable[str], first_line: int) -> Iterator[list[Chunk]]:
    chunks: list[Chunk] = []
    above, words = "", 0
    for number, line in enumerate(lines, first_line):
        if chunks and _starts_paragraph(above, line):
            yield chunks
            chunks = []
        for match in CHUNK.finditer(line):
            # A sentence that is too long is cut here, to be refused without reading on.
            if chunks and (words > MAX_WORDS or _ends_sentence(chunks, match[0])):
                yield chunks
                chunks = []
            chunk = Chunk(split_words(match[0]), number)
            words = len(chunk.words) + (words if chunks else 0)
            chunks.append(chunk)
        above = line
    if chunks:
        yield chunks


def _starts_paragraph(above: str, line: str) -> bool:
    """A line break is a space, unless a heading or list item stops well before wrapping would stop it."""
    first = "".join(line.split(maxsplit=1)[:1])
    if not first:
        return True
    had_room = len(above.rstrip()) + 1 + len(first) <= max(len(line.rstrip()), NARROWEST_WRAP)
    return had_room and (first in BULLETS or bool(STARTERS.match(first)))


def _ends_sentence(chunks: list[Chunk], following: str) -> bool:
    words = chunks[-1].words
    if words[-1] in CLOSERS and len(words) == 1 and len(chunks) > 1:
        words = chunks[-2].words  # a closing quote after a space
    last = next((word for word in reversed(words) if word not in CLOSERS), "")
    if not last.endswith((".", "?", "!", "…", "。")) or following in CLOSERS - {'"'}:
        return False
    start = following.lstrip(OPENERS)
    if not start or start[0] in ",;.?!":
        return False
    if last[0].isalpha():  # an abbreviation
        return last[:-1].lower() not in TITLES and bool(STARTERS.match(start))
    if len(chunks) == 1 and len(words) == 2 and words[0].isdecimal():
        return False  # the number of a list item
    if words[0] == "No" and len(words) == 2 and start[0].isdecimal():
        return False
    if last.startswith(("..", "…")) or chunks[-1].words[-1] in CLOSERS:
        return start[0].isupper()
    return True


def _with_full_stop_apart(chunk: Chunk) -> Chunk:
    """An abbreviation that ends a sentence gives up its full stop."""
    *words, last = chunk.words
    if last.endswith(".") and last[0].isalpha():
        return Chunk((*words, last[:-1], "."), chunk.line)
    return chunk


def _sentence(chunks: list[Chunk], index: int, format: str, file: str) -> Sentence:
    lines = [chunk.line for chunk in chunks for _ in chunk.words]
    if len(lines) > MAX_WORDS:
        raise InputError(TOO_MANY_WORDS, file, lines[0])
    misc: list[str] = []
    for chunk in chunks:
        misc += ["SpaceAfter=No"] * (len(chunk.words) - 1) + [BLANK]
    text = " ".join(["".join(chunk.words) for chunk in chunks])
    return replace(
        Sentence.from_words([word for chunk in chunks for word in chunk.words]),
        misc=tuple(misc),
        comments=(f"# sent_id = {index}", f"# text = {text}"),
        source=Source(format, file, lines[0], lines),
    )
