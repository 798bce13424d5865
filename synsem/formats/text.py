"""Plain text, as prose or with one tokenised sentence on each line."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

from synsem.sentence import Sentence, Source


def read_tokenised(lines: Iterable[str], file: str, first_line: int) -> Iterator[Sentence]:
    for number, line in enumerate(lines, first_line):
        if words := re.findall(r"[^ \t]+", line):
            yield replace(Sentence.from_words(words), source=Source("tokens", file, number))


read_prose = read_tokenised
