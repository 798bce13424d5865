"""The model that a run starts with: random, or grown from an earlier one, with any pretrained parts."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import torch

from synsem.errors import InputError
from synsem.model.encoders import Pretrained
from synsem.model.network import Model, Network, ensemble
from synsem.model.transformer import fetch_pretrained
from synsem.model.vocabulary import UNKNOWN, Vocabulary
from synsem.sentence import Sentence
from synsem.training import vocabularies
from synsem.training.new_names import NewNames
from synsem.training.options import Options
from synsem.training.presets import Preset
from synsem.training.vectors import read_vectors
from synsem.transitions import Action, System


def first_model(
    sentences: Sequence[Sentence],
    derivations: Sequence[Sequence[Action]],
    system: System,
    recipe: Preset,
    options: Options,
    base: Model | None,
    new_names: NewNames | None = None,
) -> Model:
    """`base` is the model to fine-tune, or the syntax-only model of a new hybrid one."""
    is_new = base is None or base.system.variant != system.variant
    sizes, vocabulary = (base.sizes, base.vocabulary) if base else (recipe.sizes, Vocabulary())
    vocabulary = new_names.vocabulary() if new_names else vocabulary
    vectors = transformer = None
    if options.vectors:
        vector_words, vectors = read_vectors(Path(options.vectors))
        if base and (not is_new or vector_words != vocabulary.vector_words):
            raise InputError("a model keeps the word vectors it was first trained with; leave out --vectors")
        vocabulary = replace(vocabulary, vector_words=vector_words)
    if recipe.encoder and is_new:
        configuration, subwords, transformer = fetch_pretrained(options.encoder or recipe.encoder)
        sizes, vocabulary = replace(sizes, transformer=configuration), replace(vocabulary, subwords=subwords)

    vocabulary = vocabularies.extended(vocabulary, sentences, derivations, sizes, system)
    members = []
    for number in range(recipe.members):
        torch.manual_seed(options.seed_of(number))
        members.append(Model(sizes, system, vocabulary))
        _fill(members[-1], base and base.members[number], new_names, transformer, vectors)
    return ensemble(members)


def _fill(
    model: Model,
    base: Model | None,
    new_names: NewNames | None,
    transformer: dict[str, torch.Tensor] | None,
    vectors: torch.Tensor | None,
) -> None:
    """Put all that is already known into one random member."""
    for network, earlier in zip(model.networks, base.networks if base else ()):
        _copy_rows(network, earlier)
    if new_names:
        new_names.copy_rows(model.networks[-1], model.vocabulary)
    encoder = model.networks[-1].encoder
    if transformer:
        encoder.transformer.encoder.load_state_dict(transformer)
    if vectors is not None:
        encoder.vectors = Pretrained(vectors, encoder.vectors.weight.shape[1])
    else:
        encoder.vectors.requires_grad_(False)
        if base:
            encoder.vectors.load_state_dict(base.networks[-1].encoder.vectors.state_dict())


@torch.no_grad()
def _copy_rows(network: Network, earlier: Network) -> None:
    """Vocabularies grow only at the end, so each earlier tensor is the first rows of the new one."""
    weights = network.state_dict()
    for name, values in earlier.state_dict().items():
        weights[name][len(values) :] = _new_row(name, values)
        weights[name][: len(values)] = values


def _new_row(name: str, earlier: torch.Tensor) -> torch.Tensor | float:
    if name.endswith(("words.weight", "lemmas.weight", "labels.weight", "senses.weight")):
        return earlier[UNKNOWN]  # which stood for it until now
    if name.startswith(("outputs.", "encoder.taggers.")):
        # Like the rarest choices. A score of zero could beat them all: only differences were ever trained.
        return earlier[-3:].mean(0)
    return 0.0
