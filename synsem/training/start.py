"""What a member starts as: random, or grown from an earlier model, with any pretrained parts."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import torch

from synsem.errors import InputError
from synsem.model.encoders import Pretrained
from synsem.model.network import Model, Network
from synsem.model.transformer import fetch_pretrained
from synsem.model.vocabulary import UNKNOWN, Vocabulary
from synsem.sentence import Sentence
from synsem.training import vocabularies
from synsem.training.new_names import NewNames
from synsem.training.options import Options
from synsem.training.presets import Preset
from synsem.training.vectors import read_vectors
from synsem.transitions import Action, System


class FirstModels:
    """Makes each member as it is before training. They share one vocabulary, and any word vectors."""

    def __init__(
        self,
        sentences: Sequence[Sentence],
        derivations: Sequence[Sequence[Action]],
        system: System,
        recipe: Preset,
        options: Options,
        base: Model | None,
        new_names: NewNames | None,
    ) -> None:
        """`base` is the model to fine-tune, or the syntax-only model of a new hybrid one."""
        self.system, self.base, self.new_names = system, base, new_names
        self.sizes, vocabulary = (base.sizes, base.vocabulary) if base else (recipe.sizes, Vocabulary())
        vocabulary = new_names.vocabulary() if new_names else vocabulary
        self.vectors = None
        if options.vectors:
            vector_words, self.vectors = read_vectors(Path(options.vectors))
            if base and (base.system.variant == system.variant or vector_words != vocabulary.vector_words):
                raise InputError(
                    "a model keeps the word vectors it was first trained with; leave out --vectors"
                )
            vocabulary = replace(vocabulary, vector_words=vector_words)
        self.vocabulary = vocabularies.extended(vocabulary, sentences, derivations, self.sizes, system)

    def member(self, place: int, options: Options) -> Model:
        base = self.base and self.base.members[place]
        sizes, subwords, transformer = self.sizes, "", None
        if base:
            sizes, subwords = base.sizes, base.vocabulary.subwords
            # A new hybrid model's role network starts from the transformer of its guide.
            transformer = sizes.transformer and base.networks[-1].encoder.transformer.encoder.state_dict()
        elif options.encoders:
            configuration, subwords, transformer = fetch_pretrained(options.encoders[0])
            sizes = replace(sizes, transformer=configuration)
        torch.manual_seed(options.seed)
        model = Model(sizes, self.system, replace(self.vocabulary, subwords=subwords))
        self._fill(model, base, transformer)
        return model

    def _fill(self, model: Model, base: Model | None, transformer: dict[str, torch.Tensor] | None) -> None:
        """Put all that is already known into a random model."""
        for network, earlier in zip(model.networks, base.networks if base else ()):
            _copy_rows(network, earlier)
        if self.new_names:
            self.new_names.copy_rows(model.networks[-1], model.vocabulary)
        encoder = model.networks[-1].encoder
        if transformer:
            encoder.transformer.encoder.load_state_dict(transformer)
        if self.vectors is not None:
            encoder.vectors = Pretrained(self.vectors, encoder.vectors.weight.shape[1])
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
