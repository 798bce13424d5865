"""A training run from start to finish."""

import hashlib
import shutil
from collections.abc import Iterable, Sequence
from dataclasses import replace
from os import PathLike
from pathlib import Path

import torch

from synsem.errors import InputError
from synsem.formats import read
from synsem.model.devices import Device, check_device, using_threads
from synsem.model.encoders import Pretrained
from synsem.model.folder import SETTINGS, load_model, save_model
from synsem.model.network import Model, Network
from synsem.model.transformer import fetch_pretrained
from synsem.model.vocabulary import Vocabulary
from synsem.parser import Parser
from synsem.sentence import Sentence
from synsem.training import vocabularies
from synsem.training.calibration import calibrate
from synsem.training.checkpoint import CHECKPOINT, Checkpoint
from synsem.training.derivations import choose_system, derive_all, with_trees_of
from synsem.training.examples import Examples
from synsem.training.loop import Loop
from synsem.training.presets import PRESETS, fine_tuning
from synsem.training.progress import Listener
from synsem.training.vectors import read_vectors
from synsem.transitions import TransitionSet, Variant

File = str | PathLike[str]
GUIDE_FOLDER = "syntax-stage"


def train(
    train: File | Iterable[Sentence],
    dev: File | Iterable[Sentence],
    out: File,
    *,
    preset: str = "default",
    variant: Variant | None = None,
    transitions: TransitionSet | None = None,
    epochs: int | None = None,
    patience: int | None = None,
    seed: int = 1,
    threads: int = 1,
    device: Device = "cpu",
    encoder: str | None = None,
    vectors: File | None = None,
    start_from: File | None = None,
    resume: bool = False,
    listener: Listener = lambda event: None,
) -> Parser:
    """Train a model into the folder `out`, and return it. `docs/training.md` describes the options."""
    folder, sentences, dev_sentences = Path(out), _sentences(train), _sentences(dev)
    check_device(device)
    _check_options(folder, preset, epochs, encoder, resume)
    base = load_model(Path(start_from)) if start_from else None
    if base:
        preset = base.about["preset"]
        variant, transitions = variant or base.system.variant, transitions or base.system.transitions
    system = choose_system(sentences, variant, transitions or "paper", base.system if base else None)
    if system.variant == "hybrid" and base is None:
        listener("First the syntax-only model, whose trees the hybrid model learns from.")
        guide_folder = folder / GUIDE_FOLDER
        if not (guide_folder / SETTINGS).exists() or (guide_folder / CHECKPOINT).exists():
            schedule = {
                "epochs": epochs,
                "patience": patience,
                "seed": seed,
                "threads": threads,
                "resume": resume,
                "device": device,
                "encoder": encoder,
            }
            _train(
                sentences,
                dev_sentences,
                guide_folder,
                preset=preset,
                variant="syntax",
                vectors=vectors,
                listener=listener,
                **schedule,
            )  # type: ignore[arg-type]
        base = load_model(guide_folder)
    continues = base is not None and base.system.variant == system.variant
    recipe = fine_tuning(PRESETS[preset]) if continues else PRESETS[preset]
    recipe = replace(recipe, epochs=epochs or recipe.epochs, sizes=base.sizes if base else recipe.sizes)

    with using_threads(threads):
        if system.variant == "hybrid" and base:
            guide = Parser(base, threads=threads)
            sentences = with_trees_of(sentences, guide.parse(sentences))
        vocabulary, table = base.vocabulary if base else Vocabulary(), None
        if vectors and not continues:
            vector_words, table = read_vectors(Path(vectors))
            vocabulary = replace(vocabulary, vector_words=vector_words)
        pretrained = None
        if recipe.encoder and not continues:
            configuration, subwords, pretrained = fetch_pretrained(encoder or recipe.encoder)
            recipe = replace(recipe, sizes=replace(recipe.sizes, transformer=configuration))
            vocabulary = replace(vocabulary, subwords=subwords)
        derivations, coverage = derive_all(sentences, system)
        listener(str(coverage))
        vocabulary = vocabularies.extended(vocabulary, sentences, derivations, recipe.sizes, system)
        about = {"preset": preset, "seed": seed, "epochs": recipe.epochs, "sentences": len(sentences)}
        torch.manual_seed(seed)
        model = Model(recipe.sizes, system, vocabulary, about=about)
        _initialise(model, base, table)
        if pretrained:
            model.networks[-1].encoder.transformer.encoder.load_state_dict(pretrained)

        examples = Examples(sentences, derivations, vocabulary)
        settings = (
            repr((recipe, system, seed)).encode() + examples.moves.tobytes() + examples.inputs.words.tobytes()
        )
        checkpoint = Checkpoint(folder, hashlib.sha256(settings).hexdigest())
        stale_after = patience or max(5, recipe.epochs // 2)
        Loop(
            model, examples, dev_sentences, recipe, seed, stale_after, folder, checkpoint, listener, device
        ).run()

        model = load_model(folder)
        sound = [s for s in dev_sentences if not (system.has_syntax and s.tree_problems())]
        if sound:
            calibrate(
                model.networks[-1], Examples(sound, derive_all(sound, system, False)[0], vocabulary), recipe
            )
            save_model(model, folder)
    checkpoint.path.unlink()
    if system.variant == "hybrid" and not start_from:
        shutil.rmtree(folder / GUIDE_FOLDER)
    return Parser.load(folder, threads=threads, device=device)


_train = train  # `train` is also the name of its first parameter


def _sentences(source: File | Iterable[Sentence]) -> Sequence[Sentence]:
    sentences = read(source) if isinstance(source, str | PathLike) else list(source)
    if not sentences:
        raise InputError("training needs at least one training sentence and one dev sentence")
    return sentences


def _check_options(folder: Path, preset: str, epochs: int | None, encoder: str | None, resume: bool) -> None:
    if preset not in PRESETS:
        raise InputError(f"there is no preset {preset!r}; choose {' or '.join(PRESETS)}")
    if encoder and not PRESETS[preset].encoder:
        raise InputError("--encoder goes with --preset accurate")
    if epochs is not None and epochs < 1:
        raise InputError("training needs at least one epoch")
    if (folder / CHECKPOINT).exists() or (folder / GUIDE_FOLDER).exists():
        if not resume:
            raise InputError(
                "a stopped run is in this folder; go on with --resume, or choose another", str(folder)
            )
    elif (folder / SETTINGS).exists():
        raise InputError("this folder already holds a model; delete it, or choose another", str(folder))
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(error.strerror or str(error), str(folder)) from error


def _initialise(model: Model, base: Model | None, vectors: torch.Tensor | None) -> None:
    for network, earlier in zip(model.networks, base.networks if base else ()):
        _copy_rows(network, earlier)
    encoder = model.networks[-1].encoder
    if vectors is not None:
        encoder.vectors = Pretrained(vectors, encoder.vectors.weight.shape[1])
    else:
        encoder.vectors.requires_grad_(False)
        if base:
            encoder.vectors.load_state_dict(
                base.networks[0 if len(base.networks) == 1 else -1].encoder.vectors.state_dict()
            )


@torch.no_grad()
def _copy_rows(network: Network, earlier: Network) -> None:
    """Vocabularies grow only at the end, so each earlier tensor is the first rows of the new one."""
    weights = network.state_dict()
    for name, values in earlier.state_dict().items():
        weights[name][: len(values)] = values
