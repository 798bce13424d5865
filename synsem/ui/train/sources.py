"""The sentences that a run learns from: a workspace's accepted ones, or a corpus."""

from collections.abc import Sequence
from itertools import islice
from typing import NamedTuple

from synsem.annotation import Workspace
from synsem.annotation.desk import Desk
from synsem.annotation.draft import ACCEPTED, LAYERS, without_layers
from synsem.annotation.queue import Queue
from synsem.sentence import Sentence, leaves_predicates_open
from synsem.ui.corpora import Corpus

MOST_OTHERS = 300


class Work(NamedTuple):
    """One annotator's accepted sentences in one corpus."""

    desk: Desk
    accepted: int


def accepted_work(workspace: Workspace) -> dict[str, Work]:
    """By a name to show, with the work that was last edited first."""
    found = {}
    for corpus in workspace.corpora():
        annotators = workspace.annotators(corpus)
        for annotator in annotators:
            desk = workspace.desk(corpus, annotator)
            if accepted := Queue(desk).progress()[ACCEPTED]:
                found[corpus if len(annotators) == 1 else f"{corpus} by {annotator}"] = Work(desk, accepted)
    latest = workspace.latest() if found else None
    return dict(sorted(found.items(), key=lambda item: (item[1].desk.name, item[1].desk.annotator) != latest))


def gold_and_others(desks: Sequence[Desk]) -> tuple[list[Sentence], list[Sentence]]:
    """The accepted sentences, with only the layers that a person checked; and some that are not accepted."""
    gold: list[Sentence] = []
    others: list[Sentence] = []
    for desk in desks:
        entries, unchecked = list(desk.entries()), LAYERS["both"] - desk.scheme.layers
        accepted = (part for entry in entries if entry.status == ACCEPTED for part in entry.parts)
        gold += [without_layers(part.sentence, unchecked) for part in accepted]
        rest = (part.given for entry in entries if entry.status != ACCEPTED for part in entry.parts)
        others += islice(rest, MOST_OTHERS)
    return gold, others


def checked_sentences(corpus: Corpus) -> list[Sentence]:
    """A fault is reported now, while its file and line are known."""
    sentences = corpus.sentences
    if any(sentence.has_syntax for sentence in sentences):
        for sentence in sentences:
            for problem in sentence.tree_problems():
                raise sentence.error(problem.cause, problem.words[0])
    if leaves_predicates_open(sentences):
        return [sentence.with_predicates(None) for sentence in sentences]
    return sentences
