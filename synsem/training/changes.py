"""How a fine-tuned model differs from its start. That takes no gold data, so any text can show it."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from synsem import formats
from synsem.folders import APP_FOLDER
from synsem.parser import Parser
from synsem.sentence import Sentence
from synsem.training.new_names import label_pairs

SAMPLE = APP_FOLDER / "sample_data" / "english.conllu"
ENOUGH_SENTENCES, MOST_SENTENCES = 40, 500
MOST_LISTED = 3


@dataclass(frozen=True)
class Changes:
    new_labels: list[str]
    sentences: int
    arcs: int  # the dependencies and roles that the start finds in them
    moved: int  # those that the new model does not build, under any label
    relabelled: int
    commonest: list[tuple[str, str, int]]  # the label before, the label after, and how often


def find_changes(before: Parser, after: Parser, sentences: Sequence[Sentence]) -> Changes:
    """Too few sentences are topped up with the English sample, if that suits the model."""
    sentences = sentences[:MOST_SENTENCES]
    if len(sentences) < ENOUGH_SENTENCES and not before.mismatch(sample := formats.read(SAMPLE)):
        sentences = [*sentences, *sample]
    old = before.parse(sentences)
    pairs = Counter(label_pairs(old, after.parse(sentences)))
    changed = Counter({pair: count for pair, count in pairs.items() if pair[0] != pair[1]})
    arcs = sum(len(parse.dependencies) + len(parse.roles) for parse in old)
    return Changes(
        sorted({*after.labels, *after.roles} - {*before.labels, *before.roles}),
        len(sentences),
        arcs,
        arcs - pairs.total(),
        changed.total(),
        [(*pair, count) for pair, count in changed.most_common(MOST_LISTED)],
    )
