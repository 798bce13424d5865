"""Sentences as numbers. Every array has one row for each word, and one for root after each sentence."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, fields
from functools import cached_property
from itertools import count, zip_longest

import numpy as np

from synsem.model.vocabulary import (
    IS_NOT_PREDICATE,
    IS_PREDICATE,
    ROOT_WORD,
    UNKNOWN,
    Vocabulary,
    tag_symbols,
)
from synsem.sentence import BLANK, Sentence

# The places in a row of `Inputs.tags`.
PREDICATE, UPOS, XPOS, FEATS = 0, 1, 2, slice(3, None)


@dataclass(frozen=True)
class Chains:
    """Sequences that lie end to end in one array."""

    lengths: np.ndarray

    @cached_property
    def ends(self) -> np.ndarray:
        return np.cumsum(self.lengths)

    @cached_property
    def starts(self) -> np.ndarray:
        return self.ends - self.lengths

    @cached_property
    def owners(self) -> np.ndarray:
        """The sequence that each row belongs to."""
        return np.repeat(np.arange(len(self.lengths)), self.lengths)

    @cached_property
    def places(self) -> np.ndarray:
        """Each row's place in its sequence."""
        return np.arange(len(self.owners)) - self.starts[self.owners]

    @cached_property
    def mirrored(self) -> np.ndarray:
        """The rows in the order that reverses every sequence."""
        return self.ends[self.owners] - 1 - self.places

    def select(self, chosen: np.ndarray) -> tuple[Chains, np.ndarray]:
        """Some of the sequences, and their rows."""
        part = Chains(self.lengths[chosen])
        return part, self.starts[chosen][part.owners] + part.places


@dataclass(frozen=True)
class Inputs:
    sentences: Chains
    forms: np.ndarray
    words: np.ndarray
    vectors: np.ndarray
    spellings: np.ndarray
    lemmas: np.ndarray
    tags: np.ndarray  # UNKNOWN where the input has none

    def select(self, chosen: np.ndarray) -> tuple[Inputs, np.ndarray]:
        """A copy of some of the sentences, and their rows."""
        sentences, rows = self.sentences.select(chosen)
        return Inputs(sentences, *(getattr(self, f.name)[rows] for f in fields(self)[1:])), rows


def number_inputs(sentences: Sequence[Sentence], vocabulary: Vocabulary) -> Inputs:
    """Reads forms, tags, lemmas and which words are predicates; never a head, label, sense or role."""
    words, tag_ids = vocabulary.word_ids, vocabulary.tag_ids

    def tags(column: str, cells: Iterable[Sequence[str]]) -> np.ndarray:
        return _look_up(
            flatten(cells, BLANK),
            lambda cell: [tag_ids.get(symbol, UNKNOWN) for symbol in tag_symbols(column, cell)] or [UNKNOWN],
        )

    lemmas, upos, xpos, feats = zip(*(sentence.parser_columns() for sentence in sentences))
    chains = Chains(np.array([len(sentence) + 1 for sentence in sentences]))
    forms = flatten((sentence.forms for sentence in sentences), ROOT_WORD)
    by_form = np.frombuffer(bytearray().join(map(vocabulary.form_ids, forms)), np.int64).reshape(
        len(forms), -1
    )
    by_lemma = _look_up(
        flatten(lemmas, BLANK), lambda lemma: [words.get(lemma.lower(), UNKNOWN) * (lemma != BLANK)]
    )
    marked = np.array([sentence.predicates is not None for sentence in sentences])[chains.owners]
    flags = np.where(predicate_rows(sentences, chains), tag_ids[IS_PREDICATE], tag_ids[IS_NOT_PREDICATE])
    all_tags = np.column_stack([flags * marked, tags("upos", upos), tags("xpos", xpos), tags("feats", feats)])
    return Inputs(
        chains,
        np.array(forms, object),
        by_form[:, 0],
        by_form[:, 1],
        by_form[:, 2:],
        by_lemma[:, 0],
        all_tags,
    )


def predicate_rows(sentences: Sequence[Sentence], chains: Chains) -> np.ndarray:
    is_predicate = np.zeros(chains.ends[-1], bool)
    starts = chains.starts.tolist()
    rows = [start + p.word - 1 for start, s in zip(starts, sentences) for p in s.predicates or ()]
    is_predicate[rows] = True
    return is_predicate


def flatten(columns: Iterable[Sequence[str]], for_root: str) -> list[str]:
    cells: list[str] = []
    for column in columns:
        cells += column
        cells.append(for_root)
    return cells


def _look_up(cells: list[str], ids_of: Callable[[str], list[int]]) -> np.ndarray:
    """One row of ids for each cell, padded with UNKNOWN; each distinct cell is worked out once."""
    distinct: dict[str, int] = defaultdict(count().__next__)
    numbers = np.fromiter(map(distinct.__getitem__, cells), np.int64, len(cells))
    columns = zip_longest(*map(ids_of, distinct), fillvalue=UNKNOWN)
    return np.array(list(columns), np.int64).T.take(numbers, 0)
