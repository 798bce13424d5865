"""Gather openly licensed English from NLTK's data, for a large model to label and a small one to learn from.

    python scripts/gather_text.py nltk_data/corpora -o open-text.txt [--words N]

It takes the words, and none of the annotation, of MASC and two sets of product reviews, and fills up with
FrameNet's sentences in a fixed random order. Each sentence is a paragraph of the output.
"""

import argparse
import html
import random
import re
from collections.abc import Iterator
from itertools import chain
from pathlib import Path

OLD_QUOTES = re.compile(r"``|''|`")


def lines_of(folder: Path, pattern: str) -> Iterator[str]:
    for file in sorted(folder.glob(pattern)):
        yield from file.read_text("utf-8", errors="replace").splitlines()


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("corpora", type=Path)
    options.add_argument("--words", type=int, default=1_670_000)
    options.add_argument("-o", "--output", required=True, type=Path)
    arguments = options.parse_args()

    masc = (re.sub(r"_[^_ ]*( |$)", " ", line) for line in lines_of(arguments.corpora, "masc_tagged/*/*.txt"))
    reviews = (line.partition("##")[2] for line in lines_of(arguments.corpora, "product_reviews_?/*.txt"))
    framenet = [
        html.unescape(line.strip().removeprefix("<text>").removesuffix("</text>"))
        for line in lines_of(arguments.corpora, "framenet_v17/lu/*.xml")
        if "<text>" in line
    ]
    random.Random(1).shuffle(framenet)
    room = arguments.words
    with arguments.output.open("w", encoding="utf-8") as output:
        for line in dict.fromkeys(chain(masc, reviews, framenet)):
            words = OLD_QUOTES.sub('"', line).split()
            if words and room > 0 and "".join(words).isprintable() and "\ufffd" not in line:
                output.write(" ".join(words) + "\n\n")
                room -= len(words)


if __name__ == "__main__":
    main()
