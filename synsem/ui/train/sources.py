"""The sentences that a run learns from: a workspace's accepted ones, or a corpus."""

from collections.abc import Callable, Sequence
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


class Source(NamedTuple):
    """What a new model is trained on. It is read only when the run starts."""

    name: str
    size: int
    read: Callable[[], list[Sentence]]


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
        unchecked, work = LAYERS["both"] - desk.scheme.layers, desk.work()
        gold += [without_layers(part.sentence, unchecked) for e in desk.accepted() for part in e.parts]
        learned = {number for it in work.values() if it.status == ACCEPTED for number in it.numbers}
        rest = islice((n for n in range(1, desk.size() + 1) if n not in learned), MOST_OTHERS)
        others += [part.given for entry in desk.entries(rest) for part in entry.parts]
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
