"""A corpus in numbers, and the decisions that a network makes about a batch of it."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import torch

from synsem.model.batch import Batch
from synsem.model.encoders import Encoding
from synsem.model.inputs import FEATS, PREDICATE, UPOS, XPOS, Chains, Inputs, number_inputs, predicate_rows
from synsem.model.network import Network
from synsem.model.teacher_forcing import Decisions, Derivations, score_derivations
from synsem.model.vocabulary import UNKNOWN, Vocabulary, numbered, predicate_lemmas
from synsem.parser.results import candidate_senses
from synsem.sentence import Sentence
from synsem.training.loss import DETOURS, IGNORED, Choices
from synsem.training.mistakes import Detour, Mistakes
from synsem.training.presets import Preset
from synsem.training.vocabularies import tagger_targets
from synsem.transitions import Action
from synsem.transitions.rules import M_PRED

RARE_WORD_WEIGHT = 0.25  # a word seen n times is made unknown with probability 0.25 / (0.25 + n)


class Examples:
    def __init__(
        self, sentences: Sequence[Sentence], derivations: Sequence[Sequence[Action]], vocabulary: Vocabulary
    ) -> None:
        self.vocabulary = vocabulary
        self.inputs = number_inputs(sentences, vocabulary)
        self.lengths = self.inputs.sentences.lengths - 1
        self.is_predicate = predicate_rows(sentences, self.inputs.sentences)
        self.candidates = candidate_senses(list(sentences), self.inputs.sentences, vocabulary)
        self.word_counts = np.bincount(self.inputs.words, minlength=len(vocabulary.words))
        self.steps = Chains(np.array([len(actions) for actions in derivations]))
        self.moves, self.right_actions = _number_actions(sentences, derivations, vocabulary)
        self.right_tags = _number_tags(sentences, vocabulary) | {
            "predicates": np.where(self.inputs.tags[:, PREDICATE] == UNKNOWN, IGNORED, self.is_predicate)
        }

    def decisions(
        self,
        network: Network,
        chosen: np.ndarray,
        noise: Preset | None,
        random: np.random.Generator,
        mistakes: Mistakes | None = None,
    ) -> dict[str, Choices]:
        """The scores and right answers of every kind of decision about the chosen sentences."""
        complete, rows = self.inputs.select(chosen)
        inputs = self._hide(complete, noise, random) if noise else complete
        steps, step_rows = self.steps.select(chosen)
        encoding = network.encoder(inputs)
        scored = self._score(network, encoding, chosen, Derivations(steps, self.moves[step_rows]))
        right = self.right_actions[step_rows]
        found = {name: Choices(scores, torch.from_numpy(right[at])) for name, (at, scores) in scored.items()}
        if detours := mistakes and mistakes.detours(chosen, steps, scored, right, random):
            found |= self._after_mistakes(network, encoding, chosen, detours)

        for name, tagger in network.encoder.taggers.items():
            if name == "predicates" and not network.system.has_roles:
                continue
            context = network.encoder.tagger_input(inputs, encoding)
            targets = self.right_tags[name][rows]
            if (
                network.sizes.is_contextual
            ):  # there is nothing to learn from a cell that the encoder was shown
                targets = np.where(_shown(inputs, name), IGNORED, targets)
            asked = np.flatnonzero(targets != IGNORED)
            found[name] = Choices(tagger(context, asked), torch.from_numpy(targets[asked]))
        return found

    def _score(
        self, network: Network, encoding: Encoding, chosen: np.ndarray, derivations: Derivations
    ) -> dict[str, Decisions]:
        sentences, rows = self.inputs.sentences.select(chosen)
        batch = Batch(sentences, self.is_predicate[rows], network.system)
        return score_derivations(
            network, self.vocabulary, encoding, batch, derivations, self.candidates[rows]
        )

    def _after_mistakes(
        self, network: Network, encoding: Encoding, chosen: np.ndarray, detours: list[Detour]
    ) -> dict[str, Choices]:
        """The decisions along the detours, which share the batch's `encoding`."""
        places, sentences, derivations, mistakes = zip(*detours)
        rows = self.inputs.sentences.select(chosen)[0].select(np.array(places))[1]
        encoding = Encoding(encoding.leaves[rows], encoding.views[rows], None)
        steps = Chains(np.array(list(map(len, derivations))))
        moves, right = _number_actions(sentences, derivations, self.vocabulary)
        right[steps.places <= np.array(mistakes)[steps.owners]] = IGNORED
        scored = self._score(network, encoding, chosen[list(places)], Derivations(steps, moves))
        return {
            DETOURS[name]: Choices(scores, torch.from_numpy(right[at])).answerable()
            for name, (at, scores) in scored.items()
            if name in DETOURS
        }

    def _hide(self, inputs: Inputs, noise: Preset, random: np.random.Generator) -> Inputs:
        """Take away what input will sometimes lack: known words, and whole columns."""
        owners, count = inputs.sentences.owners, len(inputs.sentences.lengths)
        bare = random.random(count) < noise.bare_sentences

        def column_hidden() -> np.ndarray:
            return (bare | (random.random(count) < noise.hidden_columns))[owners]

        def words_hidden() -> np.ndarray:
            return random.random(len(owners)) < noise.hidden_words

        tags = inputs.tags.copy()
        for column in (PREDICATE, UPOS, XPOS, FEATS):
            tags[column_hidden(), column] = UNKNOWN
        rare = random.random(len(owners)) < RARE_WORD_WEIGHT / (
            RARE_WORD_WEIGHT + self.word_counts[inputs.words]
        )
        unknown = rare | words_hidden()
        return replace(
            inputs,
            words=inputs.words * ~unknown,
            vectors=inputs.vectors * ~words_hidden(),
            lemmas=inputs.lemmas * ~(unknown | column_hidden()),
            tags=tags,
        )


def _shown(inputs: Inputs, name: str) -> np.ndarray:
    if name == "lemmas":
        return inputs.lemmas != UNKNOWN
    if name == "feats":  # they are predicted only for untagged words
        return np.asarray(inputs.tags[:, UPOS:].any(1))
    return inputs.tags[:, {"predicates": PREDICATE, "upos": UPOS, "xpos": XPOS}[name]] != UNKNOWN


def _number_actions(
    sentences: Sequence[Sentence], derivations: Sequence[Sequence[Action]], vocabulary: Vocabulary
) -> tuple[np.ndarray, np.ndarray]:
    """Each step's move, and the place of its score among those that the model weighs there."""
    places = {action: place for moves in vocabulary.moves for place, action in enumerate(moves.actions)}
    moves = {action: vocabulary.move(action) for action in {a for actions in derivations for a in actions}}
    right = []
    for sentence, actions in zip(sentences, derivations):
        lemmas = iter(predicate_lemmas(sentence).values())
        for action in actions:
            if action.transition == M_PRED:
                senses = vocabulary.candidate_senses(next(lemmas))
                right.append(senses.index(moves[action][1]) if moves[action][1] in senses else IGNORED)
            elif sentence.predicates is None and action.transition.is_semantic:
                right.append(IGNORED)  # no role annotation is not the same as no roles
            else:
                right.append(places.get(action, IGNORED))
    flat = (number for actions in derivations for action in actions for number in moves[action])
    return np.fromiter(flat, np.int32).reshape(-1, 2), np.array(right)


def _number_tags(sentences: Sequence[Sentence], vocabulary: Vocabulary) -> dict[str, np.ndarray]:
    ids = {column: numbered(classes) for column, classes in vocabulary.predicted.items()}
    numbers: dict[str, list[int]] = {column: [] for column in ids}
    for sentence in sentences if ids else ():
        targets = tagger_targets(sentence)
        for column, known in ids.items():
            numbers[column] += [known.get(value or "", IGNORED) for value in targets[column]] + [IGNORED]
    return {column: np.array(values) for column, values in numbers.items()}
