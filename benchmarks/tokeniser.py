"""Score the plain-text reader on a treebank's own text: python benchmarks/tokeniser.py TREEBANK.conllu

The text is rebuilt from the `# text` comments, with a blank line at each `# newdoc` or `# newpar` and a space
between other sentences. A word or sentence is right when it covers the same characters as a gold one.
"""

import sys
import time
from itertools import accumulate, pairwise

from synsem import formats
from synsem.sentence import Sentence


def raw_text(sentences: list[Sentence]) -> str:
    def gap(sentence: Sentence) -> str:
        return "\n\n" if any(line.startswith(("# newdoc", "# newpar")) for line in sentence.comments) else " "

    return "".join(gap(sentence) + sentence.text for sentence in sentences)


def spans(units: list[str]) -> set[tuple[int, int]]:
    return set(pairwise(accumulate((len("".join(unit.split())) for unit in units), initial=0)))


def words(sentences: list[Sentence]) -> list[str]:
    return [form for sentence in sentences for form in sentence.forms]


def f1(gold: list[str], system: list[str]) -> float:
    if "".join("".join(gold).split()) != "".join("".join(system).split()):
        sys.exit("the treebank's words do not spell its text")
    return 200 * len(spans(gold) & spans(system)) / (len(gold) + len(system))


def main(path: str) -> None:
    gold = formats.read(path)
    text = raw_text(gold)
    start = time.process_time()
    system = formats.read_string(text, "text")
    seconds = time.process_time() - start
    print(f"token F1     {f1(words(gold), words(system)):.2f}")
    print(f"sentence F1  {f1([s.text for s in gold], [s.text for s in system]):.2f}")
    print(f"speed        {len(words(system)) / seconds:,.0f} tokens per CPU second")


if __name__ == "__main__":
    main(sys.argv[1])
