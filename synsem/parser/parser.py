"""A trained model, ready to parse and to show its work."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from os import PathLike
from pathlib import Path
from typing import Self, get_args

import torch

from synsem.collector import collecting_rarely
from synsem.errors import InputError
from synsem.formats import read_string
from synsem.model.affine import Precision, fastest_precision
from synsem.model.decoder import Decoder
from synsem.model.devices import Device, check_device, move_transformers, using_threads
from synsem.model.folder import load_model
from synsem.model.frozen import FrozenNetwork
from synsem.model.network import STACK_NAMES, Model
from synsem.parser import schemes
from synsem.parser.branching import Branch, Rewinder
from synsem.parser.results import candidate_senses, read_parses
from synsem.parser.tagging import Given, Tagged, tag
from synsem.parser.tracing import Chooser, Tracer, run_traced
from synsem.sentence import Sentence
from synsem.transitions import Action, State, Trace
from synsem.transitions.actions import DEPENDENCY_TRANSITIONS, ROLE_TRANSITIONS
from synsem.transitions.lifting import plain

BUNDLED_MODEL = Path(__file__).parents[1] / "bundled" / "english"
BATCH_WORDS = 7000  # enough to hide the cost of each step's calls, few enough to stay in the cache

Input = Sentence | str | Sequence[str]


class Parser:
    """Safe to share between threads. A sentence's parse never depends on what it is parsed with."""

    def __init__(
        self, model: Model, precision: Precision | None = None, threads: int = 1, device: Device = "cpu"
    ) -> None:
        check_device(device)
        if precision not in (None, *get_args(Precision)):
            raise InputError(f"precision must be float32 or int8, not {precision!r}")
        self.system, self.about, self.threads = model.system, model.about, threads
        self.precision = precision or fastest_precision()
        self._vocabulary = model.vocabulary
        # The paper's encoder keeps far less for each word.
        self._batch_words = BATCH_WORDS if model.sizes.is_contextual else 2 * BATCH_WORDS
        with using_threads(threads):
            self._networks = [FrozenNetwork(network, self.precision) for network in model.networks]
        for network in self._networks:
            move_transformers(network.encoder, device)
        actions = model.vocabulary.known_actions
        self.labels = sorted(
            {plain(a.label) for a in actions if a.label and a.transition in DEPENDENCY_TRANSITIONS}
        )
        self.roles = sorted({a.label for a in actions if a.label and a.transition in ROLE_TRANSITIONS})

    @classmethod
    def load(
        cls,
        folder: str | PathLike[str] | None = None,
        precision: Precision | None = None,
        threads: int = 1,
        device: Device = "cpu",
    ) -> Self:
        """The model in `folder`, or the bundled English one, at the fastest precision that the CPU has."""
        with using_threads(threads):
            return cls(
                load_model(BUNDLED_MODEL if folder is None else Path(folder)), precision, threads, device
            )

    @collecting_rarely()
    def parse(
        self, sentences: str | Sentence | Iterable[Input], given: Given | None = None
    ) -> list[Sentence]:
        """Parse plain text, or sentences (each a Sentence or a list of words). Their arcs are replaced."""

        def parse_batch(tagged: Tagged, _: list[int]) -> list[Sentence]:
            decoder = self._decoder(tagged)
            while proposals := decoder.propose():
                decoder.advance(proposals)
            return read_parses(decoder.batch, tagged.sentences, tagged.chains, self._vocabulary, self.system)

        return self._in_batches(_as_sentences(sentences), given, parse_batch)

    @collecting_rarely()
    def tag(self, sentences: str | Sentence | Iterable[Input], given: Given | None = None) -> list[Sentence]:
        """Fill in missing tags, lemmas and predicate positions, and leave the arcs as they are."""
        return self._in_batches(_as_sentences(sentences), given, lambda tagged, _: tagged.sentences)

    def trace(
        self,
        sentence: Input,
        prefix: Sequence[Action] = (),
        given: Given | None = None,
        choose: Chooser | None = None,
        blank: str | None = None,
    ) -> Trace:
        """Parse one sentence and keep every step's scores.

        The actions in `prefix` are taken first; after them `choose(state, scores)` decides, or else the
        model. `blank` is "S", "M", "B" or "A": that stack's summary is hidden from the classifier.
        """
        if blank not in (None, *STACK_NAMES.values(), "A"):
            raise InputError(f"blank must be S, M, B or A, not {blank!r}")
        found = _as_sentences(sentence if isinstance(sentence, str) else [sentence])
        if len(found) != 1:
            raise InputError(f"a trace follows one sentence, and this text has {len(found)}")
        return self._traces(found, [prefix], given, [choose], blank)[0]

    @collecting_rarely()
    def traces(
        self,
        sentences: str | Iterable[Input],
        prefixes: Sequence[Sequence[Action]] | None = None,
        given: Given | None = None,
        choosers: Sequence[Chooser | None] | None = None,
    ) -> list[Trace]:
        """`trace` for many sentences at once, each with its own prefix and chooser, and far faster."""
        found = _as_sentences(sentences)
        prefixes, choosers = prefixes or [()] * len(found), choosers or [None] * len(found)
        if not len(found) == len(prefixes) == len(choosers):
            raise InputError(f"prefixes and choosers need one item for each of the {len(found)} sentences")
        return self._traces(found, prefixes, given, choosers, None)

    def branch(self, sentence: Sentence) -> Branch:
        """The first state of a sentence, from which a search can try any actions in any order."""

        def first(tagged: Tagged, _: list[int]) -> list[Branch]:
            start = State.initial(tagged.sentences[0], self.system)
            rewinder = Rewinder(self._decoder(tagged), self._vocabulary, start, self.threads)
            return [Branch(start, rewinder, rewinder.bookmark())]

        return self._in_batches([sentence], None, first)[0]

    def senses(self, lemma: str) -> list[str]:
        """The senses seen with this lemma in training, commonest first, or else the fallback sense."""
        return [
            self._vocabulary.sense_name(sense, lemma) for sense in self._vocabulary.candidate_senses(lemma)
        ]

    def knows_predicate(self, lemma: str) -> bool:
        return lemma.lower() in self._vocabulary.senses_of_lemma

    def mismatch(self, sentences: Sequence[Sentence]) -> str | None:
        """A warning if the sentences seem to be in another language or scheme than the model's."""
        return schemes.mismatch(self._vocabulary, sentences)

    def _traces(
        self,
        sentences: list[Sentence],
        prefixes: Sequence[Sequence[Action]],
        given: Given | None,
        choosers: Sequence[Chooser | None],
        blank: str | None,
    ) -> list[Trace]:
        def trace_batch(tagged: Tagged, numbers: list[int]) -> Iterator[Trace]:
            tracers = [
                Tracer(s, self.system, prefixes[n], choosers[n]) for s, n in zip(tagged.sentences, numbers)
            ]
            run_traced(self._decoder(tagged, blank), self._vocabulary, tracers)
            for tracer, number in zip(tracers, numbers):
                finish = partial(
                    self.trace, sentences[number], given=given, choose=tracer.choose, blank=blank
                )
                yield Trace(tracer.sentence, self.system, tuple(tracer.actions), tracer.scores, finish)

        return self._in_batches(sentences, given, trace_batch)

    def _decoder(self, tagged: Tagged, blank: str | None = None) -> Decoder:
        senses = candidate_senses(tagged.sentences, tagged.chains, self._vocabulary)
        return Decoder(self._networks, self._vocabulary, tagged.encodings, tagged.chains, senses, blank)

    def _in_batches[Result](
        self,
        sentences: list[Sentence],
        given: Given | None,
        work: Callable[[Tagged, list[int]], Iterable[Result]],
    ) -> list[Result]:
        results: dict[int, Result] = {}
        with using_threads(self.threads), torch.inference_mode():
            for numbers in batches_by_length([len(sentence) for sentence in sentences], self._batch_words):
                tagged = tag(self._networks, self._vocabulary, [sentences[n] for n in numbers], given)
                results.update(zip(numbers, work(tagged, numbers)))
        return [results[number] for number in range(len(sentences))]


def batches_by_length(lengths: Sequence[float], words: int) -> Iterator[list[int]]:
    """The numbers of sentences of similar length, about `words` words at a time."""
    batch: list[int] = []
    size = 0.0
    for number in sorted(range(len(lengths)), key=lengths.__getitem__, reverse=True):
        batch.append(number)
        size += lengths[number] + 1
        if size >= words:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def _as_sentences(source: str | Sentence | Iterable[Input]) -> list[Sentence]:
    if isinstance(source, str):
        return read_string(source)
    sentences = []
    for each in [source] if isinstance(source, Sentence) else source:
        if isinstance(each, str):
            sentences += read_string(each)
        else:
            sentences.append(each if isinstance(each, Sentence) else Sentence.from_words(each))
    return sentences
