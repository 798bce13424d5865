"""What a model knows by name. Lists only ever grow at the end, so fine-tuning keeps every number."""

import re
from array import array
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np

from synsem.sentence import BLANK, Sentence
from synsem.transitions import Action, Transition
from synsem.transitions.actions import LABELLED_TRANSITIONS
from synsem.transitions.rules import M_FETCH, M_PRED, S_LEFT

UNKNOWN = 0  # the first row of every table
ROOT_WORD = "\troot"  # no word holds a tab
IS_PREDICATE, IS_NOT_PREDICATE = "predicate=yes", "predicate=no"
MOST_FEATURES = 32  # of one word; treebanks have up to a dozen

_LONG_RUN = re.compile(r"(.)\1{2,}")
_SHAPES = str.maketrans(
    {
        chr(code): "X" if chr(code).isupper() else "x" if chr(code).isalpha() else "9"
        for code in range(0x530)  # Latin, Greek and Cyrillic
        if chr(code).isalnum()
    }
)


class Moves(NamedTuple):
    """The actions that one phase's classifier scores, in the order of its outputs."""

    actions: list[Action]
    table: np.ndarray  # for each: transition, label or k, allowed on a root arc, allowed on other arcs


@dataclass
class Vocabulary:
    words: list[str] = field(default_factory=lambda: ["", ROOT_WORD])  # forms and lemmas, in lower case
    vector_words: list[str] = field(default_factory=lambda: [""])
    spellings: list[str] = field(default_factory=lambda: [""])
    tags: list[str] = field(default_factory=lambda: ["", IS_PREDICATE, IS_NOT_PREDICATE])
    predicted: dict[str, list[str]] = field(default_factory=dict)  # the classes of each tagger
    labels: list[str] = field(default_factory=lambda: [""])  # of dependencies and of roles
    root_labels: list[str] = field(default_factory=list)
    inner_labels: list[str] = field(default_factory=list)
    # A bare transition that needs a label stands for all its unknown labels.
    actions: list[str] = field(default_factory=lambda: [str(transition) for transition in Transition])
    senses: list[str] = field(default_factory=lambda: [""])
    senses_of_lemma: dict[str, list[int]] = field(default_factory=dict)
    fallback_suffix: str = "01"
    subwords: str = ""  # a transformer's tokeniser, as its own JSON

    @cached_property
    def word_ids(self) -> dict[str, int]:
        return numbered(self.words)

    @cached_property
    def vector_ids(self) -> dict[str, int]:
        return numbered(self.vector_words)

    @cached_property
    def form_ids(self) -> Callable[[str], bytes]:
        """From a form to its word, its pretrained vector and, if the model reads it, its spelling.

        They come as the bytes of 64-bit integers, which are far quicker to join into an array than lists.
        """
        words, vectors, spellings = self.word_ids, self.vector_ids, numbered(self.spellings)

        @lru_cache(30_000)
        def ids(form: str) -> bytes:
            lower, parts = form.lower(), spelling(form) if len(spellings) > 1 else ()
            whole = [words.get(lower, UNKNOWN), vectors.get(form) or vectors.get(lower, UNKNOWN)]
            return array("q", whole + [spellings.get(part, UNKNOWN) for part in parts]).tobytes()

        return ids

    @cached_property
    def tag_ids(self) -> dict[str, int]:
        return numbered(self.tags)

    @cached_property
    def label_ids(self) -> dict[str, int]:
        return numbered(self.labels)

    @cached_property
    def sense_ids(self) -> dict[str, int]:
        return numbered(self.senses)

    @property
    def knows_tags(self) -> bool:
        return any(tag.startswith(("upos=", "xpos=")) for tag in self.tags)

    @cached_property
    def known_actions(self) -> list[Action]:
        bare = [Action(transition) for transition in Transition]
        return bare + [Action.parse(text) for text in self.actions[len(bare) :]]

    @cached_property
    def moves(self) -> tuple[Moves, Moves]:
        """For the syntactic phase and for the semantic one. Senses are scored apart, by lemma."""
        scored = [a for a in self.known_actions if a.label or a.transition not in LABELLED_TRANSITIONS]
        return (
            self._moves([action for action in scored if not action.transition.is_semantic]),
            self._moves([action for action in scored if action.transition.is_semantic]),
        )

    @cached_property
    def action_rows(self) -> np.ndarray:
        """The row of the action embedding, by transition and label. Senses and depths share a row."""
        rows = np.tile(np.arange(len(Transition), dtype=np.int32)[:, None], len(self.labels))
        for row, action in enumerate(self.known_actions):
            if action.transition != M_FETCH:
                rows[self.move(action)] = row
        return rows

    def check(self, has_syntax: bool) -> None:
        """Compiled code trusts these numbers as indices, so a damaged file must stop here."""
        for lemma, senses in self.senses_of_lemma.items():
            if not senses or min(senses) < 0 or max(senses) >= len(self.senses):
                raise ValueError(f"the senses of {lemma!r} are not in the list of senses")
        if not {IS_PREDICATE, IS_NOT_PREDICATE} <= self.tag_ids.keys():
            raise ValueError("the predicate tags are missing")
        left = self.moves[0].table[self.moves[0].table[:, 0] == S_LEFT]
        if not (left[:, 2].any() and left[:, 3].any()) and has_syntax:
            raise ValueError("no label is allowed on root arcs, or none on the others")

    def move(self, action: Action) -> tuple[int, int]:
        """An action in numbers: its transition, and its label, sense or k."""
        if action.transition == M_FETCH:
            return M_FETCH, action.k
        ids = self.sense_ids if action.transition == M_PRED else self.label_ids
        return action.transition, ids.get(action.label, UNKNOWN)

    def candidate_senses(self, lemma: str) -> list[int]:
        return self.senses_of_lemma.get(lemma.lower(), [UNKNOWN])

    def sense_name(self, sense: int, lemma: str) -> str:
        return self.senses[sense] or f"{lemma.lower()}.{self.fallback_suffix}"

    def _moves(self, actions: list[Action]) -> Moves:
        rows = []
        for action in actions:
            restricted = bool(action.label) and not action.transition.is_semantic
            allowed = [
                not restricted or action.label in seen for seen in (self.root_labels, self.inner_labels)
            ]
            rows.append((*self.move(action), *allowed))
        return Moves(actions, np.array(rows, np.int32, order="F"))  # its columns are read whole


def numbered(names: Iterable[str]) -> dict[str, int]:
    return {name: number for number, name in enumerate(names)}


def spelling(form: str) -> tuple[str, ...]:
    """A word's shape, its first three letters and its last four, each marked by what it is."""
    lower = form.lower()
    shape = _LONG_RUN.sub(r"\1\1", form[:20].translate(_SHAPES))[:8]
    prefixes = "1" + lower[:1], "2" + lower[:2], "3" + lower[:3]
    return "0" + shape, *prefixes, "4" + lower[-1:], "5" + lower[-2:], "6" + lower[-3:], "7" + lower[-4:]


def tag_symbols(column: str, cell: str) -> list[str]:
    """A tag is one symbol; a bundle of morphological features is one for each feature."""
    if cell == BLANK:
        return []
    return [f"{column}={part}" for part in (cell.split("|")[:MOST_FEATURES] if column == "feats" else [cell])]


def predicate_lemmas(sentence: Sentence) -> dict[int, str]:
    """In word order."""
    words = sorted([predicate.word for predicate in sentence.predicates or ()])
    return {word: sentence.lemma_or_form(word, for_parser=True) for word in words}
