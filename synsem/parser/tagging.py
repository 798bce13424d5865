"""Encode a batch of sentences, and fill in the tags, lemmas and predicates that it does not give."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache, reduce
from typing import Literal, NamedTuple, get_args

import numpy as np

from synsem.errors import InputError
from synsem.model.architecture import Architecture
from synsem.model.encoders import Encoding
from synsem.model.frozen import FrozenNetwork
from synsem.model.inputs import Chains, number_inputs
from synsem.model.lemmas import apply_edit
from synsem.model.vocabulary import Vocabulary
from synsem.sentence import BLANK, TAGGED_COLUMNS, Column, Predicate, Sentence, is_filled

Given = Literal["words", "tags", "predicates"]


class Tagged(NamedTuple):
    """Sentences ready for decoding."""

    sentences: list[Sentence]  # the input with its gaps filled
    chains: Chains
    encodings: list[Encoding]  # one for each network


def tag(
    networks: Sequence[FrozenNetwork],
    vocabulary: Vocabulary,
    sentences: Sequence[Sentence],
    given: Given | None,
) -> Tagged:
    if given not in (None, *get_args(Given)):
        raise InputError(f"given must be words, tags or predicates, not {given!r}")
    visible = [_visible_part(sentence, given) for sentence in sentences]
    network = networks[-1]
    require_tags(network.sizes, vocabulary, sentences, visible)
    inputs = number_inputs(visible, vocabulary)
    encodings = [each.encoder(inputs) for each in networks]
    members = [(n.encoder, each) for n, each in zip(networks, encodings) if not n.is_guide]
    contexts = cache(lambda: [(encoder, encoder.tagger_input(inputs, each)) for encoder, each in members])

    @cache
    def scores(column: str) -> np.ndarray:
        return reduce(np.add, [encoder.taggers[column](context).numpy() for encoder, context in contexts()])

    @cache
    def predicted(column: str) -> list[str]:
        classes = vocabulary.predicted[column]
        best = np.array(classes, object)[scores(column).argmax(1)].tolist()
        if column != "lemmas":
            return best
        return [
            lemma or _best_fitting_lemma(inputs.forms[row], classes, scores(column)[row])
            for row, lemma in enumerate(map(apply_edit, inputs.forms.tolist(), best))
        ]

    is_predicate = cache(lambda: scores("predicates").argmax(1).tolist())
    filled = []
    for sentence, part, start in zip(sentences, visible, inputs.sentences.starts.tolist()):
        end, columns = start + len(sentence), list(part.parser_columns())
        for place, name in enumerate(TAGGED_COLUMNS):
            # Many words have no features, so a blank there is a gap only when the tags are missing too.
            if (
                name in vocabulary.predicted
                and BLANK in columns[place]
                and not (name == "feats" and _has_tags(part))
            ):
                columns[place] = _fill(columns[place], predicted(name)[start:end])
        if tuple(columns) != sentence.parser_columns():
            sentence = sentence.with_tags(*columns)
        if given == "words" and sentence.extra_columns:
            # Gold cells left beside PLEMMA and PPOS would pass for predictions in a layout without those.
            sentence = replace(sentence, lemmas=columns[0], xpos=columns[2], feats=columns[3])
        if part.predicates is None and network.system.has_roles:
            found = [Predicate(word, BLANK) for word, yes in enumerate(is_predicate()[start:end], 1) if yes]
            sentence = sentence.with_predicates(tuple(found))
        filled.append(sentence)
    return Tagged(filled, inputs.sentences, encodings)


def require_tags(
    sizes: Architecture, vocabulary: Vocabulary, sentences: Sequence[Sentence], visible: Sequence[Sentence]
) -> None:
    """A model without a tagger needs tags in what it may read of each sentence."""
    if not sizes.is_contextual and vocabulary.knows_tags:
        for sentence, part in zip(sentences, visible):
            if len(part) and not _has_tags(part):
                remedy = "let it read the tags" if _has_tags(sentence) else "give it tagged input"
                raise sentence.error(f"this model has no tagger: {remedy}, or use a default-preset model")


def _visible_part(sentence: Sentence, given: Given | None) -> Sentence:
    if given == "words":
        is_bare = sentence.predicates is None and not any(map(is_filled, sentence.parser_columns()))
        return sentence if is_bare else Sentence.from_words(sentence.forms)
    return sentence.with_predicates(None) if given == "tags" else sentence


def _has_tags(sentence: Sentence) -> bool:
    _, upos, xpos, _ = sentence.parser_columns()
    return is_filled(upos) or is_filled(xpos)


def _fill(cells: Column, predictions: list[str]) -> Column:
    if not is_filled(cells):
        return tuple(predictions)
    return tuple(prediction if cell == BLANK else cell for cell, prediction in zip(cells, predictions))


def _best_fitting_lemma(form: str, edits: list[str], scores: np.ndarray) -> str:
    lemmas = (apply_edit(form, edits[edit]) for edit in np.argsort(-scores))
    return next(filter(None, lemmas), form)
