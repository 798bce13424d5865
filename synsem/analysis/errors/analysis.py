"""Set a model's parses, or any system's output, against the gold ones."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from synsem.analysis.errors.matching import RIGHT, Match, annotated_layers, match
from synsem.analysis.errors.referee import Referee
from synsem.analysis.errors.tables import ARC_COLUMNS, StepTables, arc_rows, stacked, table
from synsem.errors import InputError
from synsem.scoring import Counts, Scores, count
from synsem.sentence import Sentence
from synsem.transitions.goals import Kind

# ruff: noqa: UP037 (without quotes, `inspect.signature(analyse)` would look for these names)
if TYPE_CHECKING:
    from synsem.parser import Given, Parser

Sentences = Iterable[Sentence] | Mapping[int, Sentence]  # numbered from 1, unless a mapping numbers them
Progress = Callable[[float], None]

LAYERS: tuple[Kind, ...] = ("dependency", "role", "sense")
PART_WORDS = 9000  # the scores of one part's steps are held at a time, about 10 kB a word


@dataclass(frozen=True, eq=False, repr=False)
class Analysis:
    """docs/analysing.md describes the tables' columns."""

    gold: dict[int, Sentence]
    predicted: dict[int, Sentence]
    layers: tuple[Kind, ...]  # those that both sides have
    counts: pd.DataFrame  # the scorer's counts for each annotated sentence
    arcs: pd.DataFrame
    model: Model | None = field(default=None)

    @cached_property
    def scores(self) -> Scores:
        return Scores(Counts(*self.counts[list(Counts._fields)].sum().tolist()))

    @cached_property
    def errors(self) -> pd.DataFrame:
        return self.arcs[self.arcs.verdict != RIGHT]

    @property
    def steps(self) -> pd.DataFrame:
        return self.require_model().steps

    @cached_property
    def mistakes(self) -> pd.DataFrame:
        """The steps that had a cost, each with the right action."""
        wrong = self.steps[self.steps.cost > 0]
        return wrong.merge(self.require_model().corrections, on=["sentence", "step"])

    def require_model(self) -> Model:
        if self.model is None:
            raise InputError("an output file holds parses, but not the steps that built them: use a model")
        return self.model


@dataclass(frozen=True, eq=False, repr=False)
class Model:
    """The parser that made an analysis's parses, and how it went about them."""

    parser: "Parser"
    given: "Given | None"
    steps: pd.DataFrame
    corrections: pd.DataFrame


def analyse(gold: Sentences, parser: "Parser", given: "Given | None" = None) -> Analysis:
    """Parse the gold sentences, and trace each error to the step that caused it."""
    return join(list(model_parts(gold, parser, given)))


def analyse_output(gold: Sentences, system: Sentences) -> Analysis:
    """The same for parses from anywhere, which have no steps. Both sides must have the same words."""
    return join(list(output_parts(gold, system)))


def model_parts(
    gold: Sentences, parser: "Parser", given: "Given | None" = None, progress: Progress | None = None
) -> Iterator[Analysis]:
    """`analyse`, a few hundred sentences at a time."""
    sentences = _numbered(gold)
    layers = _in_order(
        layer
        for layer in annotated_layers(sentences.values())
        if (parser.system.has_syntax if layer == "dependency" else parser.system.has_roles)
    )
    done = 0
    for part in in_parts(sentences):
        builder, steps = _Builder(layers, parser.knows_predicate), StepTables()
        traces = parser.traces(part.values(), given=given)[::-1]
        for number, sentence in part.items():
            trace, referee = traces.pop(), Referee(sentence, layers)
            matches = list(match(sentence, trace.result, layers))
            mistakes, blame = referee.review(trace, [arc.key for arc in matches if arc.verdict != RIGHT])
            builder.add(number, sentence, trace.result, matches, blame)
            steps.add(number, trace, referee, mistakes)
            done += 1
            if progress:
                progress(done / len(sentences))
        yield replace(builder.finish(), model=Model(parser, given, steps.steps(), steps.corrections()))


def output_parts(gold: Sentences, system: Sentences, progress: Progress | None = None) -> Iterator[Analysis]:
    sentences, parses = _numbered(gold), _numbered(system)
    for number in sorted(sentences.keys() ^ parses.keys())[:1]:
        if number in sentences:
            raise sentences[number].error(f"the system output ends before this sentence, number {number}")
        raise parses[number].error(f"the gold data ends before this sentence, number {number}")
    layers = _in_order(annotated_layers(sentences.values()) & annotated_layers(parses.values()))
    done = 0
    for part in in_parts(sentences):
        builder = _Builder(layers, None)
        for number, sentence in part.items():
            builder.add(number, sentence, parses[number], match(sentence, parses[number], layers), {})
            done += 1
            if progress:
                progress(done / len(sentences))
        yield builder.finish()


def join(parts: Sequence[Analysis]) -> Analysis:
    """The analysis of all the parts' sentences."""
    models = [part.model for part in parts if part.model]
    model = parts[0].model and replace(
        models[0],
        steps=stacked([each.steps for each in models]),
        corrections=stacked([each.corrections for each in models]),
    )
    return Analysis(
        {number: sentence for part in parts for number, sentence in part.gold.items()},
        {number: sentence for part in parts for number, sentence in part.predicted.items()},
        parts[0].layers,
        stacked([part.counts for part in parts]),
        stacked([part.arcs for part in parts]),
        model,
    )


def in_parts(sentences: Mapping[int, Sentence]) -> Iterator[dict[int, Sentence]]:
    """The first parts are small, so that there is soon something to show."""
    part, words, limit = {}, 0, PART_WORDS // 4
    for number, sentence in sentences.items():
        part[number] = sentence
        words += len(sentence)
        if words >= limit:
            yield part
            part, words, limit = {}, 0, min(2 * limit, PART_WORDS)
    if part:
        yield part


def rows_of(rows: pd.DataFrame, sentence: int, last: int | None = None) -> pd.DataFrame:
    """The rows of one sentence, or from it to `last`. All the tables are in the order of the sentences."""
    bounds = np.array([sentence, (last or sentence) + 1], np.int32)
    return rows.iloc[slice(*np.searchsorted(rows.sentence.to_numpy(), bounds))]


class _Builder:
    def __init__(self, layers: tuple[Kind, ...], is_seen: Callable[[str], bool] | None) -> None:
        self.layers, self.is_seen = layers, is_seen
        self.gold: dict[int, Sentence] = {}
        self.predicted: dict[int, Sentence] = {}
        self.counts: list[tuple] = []
        self.arcs: list[tuple] = []

    def add(
        self, number: int, gold: Sentence, predicted: Sentence, matches: Iterable[Match], blame: Mapping
    ) -> None:
        counts = count(gold, predicted)  # refuses other words
        self.gold[number], self.predicted[number] = gold, predicted
        if annotated_layers([gold]) or (gold.predicates is not None and "role" in self.layers):
            self.counts.append((number, *counts))
        self.arcs += arc_rows(number, gold, matches, blame, self.is_seen)

    def finish(self) -> Analysis:
        counts = table(self.counts, dict.fromkeys(("sentence", *Counts._fields), "int32"))
        return Analysis(self.gold, self.predicted, self.layers, counts, table(self.arcs, ARC_COLUMNS))


def _numbered(sentences: Sentences) -> dict[int, Sentence]:
    numbered = dict(sorted(sentences.items()) if isinstance(sentences, Mapping) else enumerate(sentences, 1))
    if not numbered:
        raise InputError("there are no sentences to analyse")
    return numbered


def _in_order(layers: Iterable[Kind]) -> tuple[Kind, ...]:
    return tuple(sorted(layers, key=LAYERS.index))
