"""The network sizes and training settings behind `--preset`."""

from dataclasses import dataclass, field, replace

from synsem.model.architecture import Architecture


@dataclass(frozen=True)
class Preset:
    sizes: Architecture
    epochs: int
    learning_rate: float = 3e-3
    weight_decay: float = 0.01
    batch_words: int = 600
    hidden_words: float = 0.0  # the share of words made unknown, on top of the rare ones
    hidden_columns: float = 0.04  # how often a sentence loses each of its tag columns
    encoder: str | None = None  # a pretrained transformer, by name or folder
    encoder_rate: float = 0.06  # the learning rate of its top layer, as a share of the others'
    bare_sentences: float = 0.0  # how often it loses them all, so that the model learns from words alone
    # Not in the repr, which must stay as it is for a stopped run of another preset to be resumed.
    smoothing: float = field(default=0.0, repr=False)  # the weight spread over all the legal actions
    own_mistakes: bool = field(default=False, repr=False)  # whether it learns to go on after an error
    more_encoders: tuple[str, ...] = field(default=(), repr=False)  # one for each member after the first

    @property
    def encoders(self) -> list[str]:
        """One for each member."""
        return [self.encoder, *self.more_encoders] if self.encoder else []


PRESETS = {
    "paper": Preset(Architecture(), epochs=20),
    "default": Preset(
        Architecture(
            word_size=80,
            label_size=32,
            sense_size=64,
            action_size=32,
            item_size=64,
            stack_size=64,
            stack_layers=1,
            hidden_size=256,
            dropout=0.2,
            context_layers=3,
            view_size=128,
            fact_size=32,
            context_dropout=0.25,
        ),
        epochs=40,
        weight_decay=0.1,
        batch_words=1000,
        hidden_words=0.15,
        hidden_columns=0.2,
        bare_sentences=0.55,
    ),
}
PRESETS["accurate"] = replace(
    PRESETS["default"],
    sizes=replace(
        PRESETS["default"].sizes,
        word_size=128,
        item_size=96,
        stack_size=96,
        hidden_size=384,
        view_size=192,
        context_layers=1,
        context_dropout=0.15,
    ),
    encoder="FacebookAI/roberta-base",
    more_encoders=("FacebookAI/roberta-large",),
    encoder_rate=0.08,
    epochs=7,
    weight_decay=0.05,
    learning_rate=1e-3,
    batch_words=600,
    hidden_words=0.3,
    bare_sentences=0.45,
    smoothing=0.02,
    own_mistakes=True,
)

PLENTY = 1_000_000  # words


def for_corpus(preset: Preset, words: int) -> Preset:
    """A network cannot learn a very large corpus by heart, and needs less noise to stop it trying."""
    share = min(PLENTY / max(words, 1), 1) ** 0.5
    sizes = preset.sizes
    return replace(
        preset,
        sizes=replace(sizes, dropout=share * sizes.dropout, context_dropout=share * sizes.context_dropout),
        weight_decay=share * preset.weight_decay,
        hidden_words=share * preset.hidden_words,
    )


@dataclass(frozen=True)
class FineTuning(Preset):
    output_rate: float = 1.0  # the learning rate of the output layers, as a multiple of the others'
    # Adam takes full steps on the tiniest gradients, which wears away whatever a small corpus does not use.
    epsilon: float = 1e-4


USUAL_ERRORS = 0.2  # the share of arcs that a model may miss on the kind of text it was trained on


def fine_tuning(preset: Preset, errors: float = 0.0, relabels: bool = False) -> FineTuning:
    """Small steps, so that a few corrected sentences do not wipe out what the model knows.

    `errors` is the share of their arcs that it misses: the more, the less there is to lose.
    `relabels` says that it must change how it uses a label, which takes larger steps in the output layers.
    """
    rate = preset.learning_rate / 40 * max(errors / USUAL_ERRORS, 1) ** 1.5
    changes = {"epochs": 6, "learning_rate": rate, "weight_decay": 0.0}
    return FineTuning(**vars(preset) | changes, output_rate=6 if relabels else 1)
