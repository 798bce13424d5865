"""Turn the examples of the PropBank frame files, and any plain text, into model-labelled training data.

    python scripts/label_extra_text.py FRAMES.zip [--text T] --model M --held-out DEV TEST -o extra.conllu

A large model gives each sentence its tags, tree and roles. Where a frame file names its example's own sense
and numbered arguments, those replace the model's. Sentences that overlap a held-out file are left out, and so
are those of the text with a predicate that neither the model nor the frame files know.
"""

import argparse
import re
import zipfile
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple
from xml.etree import ElementTree

import synsem
from synsem import Predicate, Sentence
from synsem.formats import read_string
from synsem.model.vocabulary import predicate_lemmas

# Treebank traces such as [*T*-1], *trace*-2 and [0], and the brackets and indices of their antecedents.
TRACES = re.compile(r"\[0\]|\*[\w?-]*\*|\*|(?<![\w.,])0(?![\w.,%])")
BRACKETS = re.compile(r"(?<![\d\w])-\d+\b|(?<=[A-Za-z])-\d\b|[\[\]]")
RESPELLED = {"-LRB-": "(", "-RRB-": ")", "-LCB-": "(", "-RCB-": ")", "``": '"', "''": '"', "\\/": "/"}
OVERLAP = 6  # words in a row


class Example(NamedTuple):
    words: tuple[str, ...]
    sense: str = ""
    predicate: tuple[str, ...] = ()
    arguments: Sequence[tuple[str, tuple[str, ...]]] = ()


def words_of(element: ElementTree.Element | None) -> tuple[str, ...]:
    text = "" if element is None else element.text or ""
    for written, meant in RESPELLED.items():
        text = text.replace(written, meant)
    text = " ".join(BRACKETS.sub(" ", TRACES.sub(" ", text)).split())
    return tuple(word for sentence in read_string(text, "text") for word in sentence.forms) if text else ()


def read_rolesets(path: str) -> Iterator[ElementTree.Element]:
    with zipfile.ZipFile(path) as archive:
        for name in sorted(name for name in archive.namelist() if name.endswith(".xml")):
            yield from ElementTree.fromstring(archive.read(name)).iter("roleset")


def examples_of(roleset: ElementTree.Element) -> Iterator[Example]:
    for example in roleset.iter("example"):
        numbered = [arg for arg in example.iter("arg") if arg.get("n", "").isdigit()]
        arguments = [(f"ARG{arg.get('n')}", words_of(arg)) for arg in numbered]
        words, predicate = words_of(example.find("text")), words_of(example.find("rel"))
        yield Example(words, roleset.attrib["id"], predicate[:1], arguments)


def first_senses(rolesets: list[ElementTree.Element]) -> dict[str, str]:
    """Each alias's lowest-numbered roleset: a better guess for an unseen lemma than `lemma.01`."""
    last_first = sorted(rolesets, key=lambda roleset: roleset.attrib["id"].rpartition(".")[2], reverse=True)
    return {
        alias.text or "": roleset.attrib["id"] for roleset in last_first for alias in roleset.iter("alias")
    }


def runs(words: Sequence[str]) -> set[tuple[str, ...]]:
    lower = tuple(word.lower() for word in words)
    return {lower[start : start + OVERLAP] for start in range(max(1, len(lower) - OVERLAP + 1))}


def only_place(words: tuple[str, ...], phrase: tuple[str, ...]) -> range:
    """The numbers of the phrase's words, if it occurs exactly once."""
    starts = [n + 1 for n in range(len(words)) if phrase and words[n : n + len(phrase)] == phrase]
    return range(starts[0], starts[0] + len(phrase)) if len(starts) == 1 else range(0)


def with_frame_labels(parse: Sentence, example: Example, unseen: dict[str, str]) -> Sentence:
    predicates = {
        p.word: p._replace(sense=unseen.get(parse.lemmas[p.word - 1].lower(), p.sense))
        for p in parse.predicates or ()
    }
    for word in predicates.keys() & set(only_place(parse.forms, example.predicate)):
        roles = dict(predicates[word].roles)
        for label, phrase in example.arguments:
            span = only_place(parse.forms, phrase)
            heads = [n for n in span if parse.heads[n - 1] not in span and parse.upos[n - 1] != "PUNCT"]
            if len(heads) == 1 and word not in span and not roles.get(heads[0], "").startswith(("R-", "C-")):
                roles = {n: role for n, role in roles.items() if role != label} | {heads[0]: label}
        predicates[word] = Predicate(word, example.sense, tuple(sorted(roles.items())))
    return replace(parse, predicates=tuple(predicates.values()))


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("frames")
    options.add_argument("--text")
    options.add_argument("--model", required=True)
    options.add_argument("--device", default="cpu")
    options.add_argument("--held-out", nargs="+", required=True)
    options.add_argument("-o", "--output", required=True)
    arguments = options.parse_args()

    held_out = {run for file in arguments.held_out for s in synsem.read(file) for run in runs(s.forms)}
    rolesets = list(read_rolesets(arguments.frames))
    parser = synsem.Parser.load(arguments.model, device=arguments.device)
    unseen = {
        lemma: sense for lemma, sense in first_senses(rolesets).items() if not parser.knows_predicate(lemma)
    }
    distinct = {
        s.forms: Example(s.forms) for s in (synsem.read(arguments.text, "text") if arguments.text else ())
    }
    distinct |= {example.words: example for roleset in rolesets for example in examples_of(roleset)}
    examples = [
        e for words, e in distinct.items() if 1 < len(words) <= 60 and held_out.isdisjoint(runs(words))
    ]
    parses = parser.parse([example.words for example in examples])
    labelled = [
        with_frame_labels(parse, example, unseen)
        for parse, example in zip(parses, examples)
        if example.sense
        or all(
            parser.knows_predicate(lemma) or lemma.lower() in unseen
            for lemma in predicate_lemmas(parse).values()
        )
    ]
    synsem.write(labelled, arguments.output)
    print(f"{len(labelled):,} of {len(distinct):,} sentences, {sum(map(len, labelled)):,} words")


if __name__ == "__main__":
    main()
