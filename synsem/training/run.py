"""A training run from start to finish."""

import shutil
import tempfile
from collections.abc import Iterable, Sequence
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any

from synsem.errors import InputError
from synsem.formats import read
from synsem.model.devices import using_threads
from synsem.model.folder import load_model, member_folder
from synsem.model.network import Model
from synsem.parser import Parser
from synsem.parser.tagging import require_tags
from synsem.sentence import Sentence, leaves_predicates_open
from synsem.training.checkpoint import is_finished, writing_in
from synsem.training.derivations import choose_system, completed, derive_all, with_trees_of
from synsem.training.examples import Examples
from synsem.training.loop import Lessons
from synsem.training.members import Members
from synsem.training.mistakes import Mistakes
from synsem.training.new_names import NewNames
from synsem.training.options import File, Options
from synsem.training.presets import PRESETS, fine_tuning, for_corpus
from synsem.training.progress import CHECKPOINT, Listener
from synsem.training.start import FirstModels
from synsem.transitions import System

SYNTAX_STAGE = "syntax-stage"  # inside the folder of an unfinished hybrid model


def train(
    train: File | Iterable[Sentence],
    dev: File | Iterable[Sentence],
    out: File,
    *,
    listener: Listener = lambda event: None,
    **options: Any,
) -> Parser:
    """Train a model into the folder `out`, and return it. The options are those of `synsem train`."""
    chosen = Options(**options)
    with using_threads(chosen.threads):
        _run(_sentences(train), _sentences(dev), Path(out), chosen, listener)
    return Parser.load(out, threads=chosen.threads, device=chosen.device)


def _run(
    trusted: Sequence[Sentence], dev: Sequence[Sentence], folder: Path, options: Options, listener: Listener
) -> None:
    _check_folder(folder, options.resume)
    sentences = [*trusted, *(_sentences(options.extra) if options.extra else ())]
    base = _base_model(options)
    system = choose_system(sentences, options.variant, options.transitions, base.system if base else None)
    tuned = base if base and base.system.variant == system.variant else None
    if not tuned:
        _check_dev(dev, system, needs_trees=base is None)
    if system.variant == "hybrid":
        base = base or load_model(_train_syntax_stage(trusted, dev, folder, options, listener))
        sentences = with_trees_of(sentences, _parser(base, options).parse(sentences))

    preset = base.about["preset"] if base else options.preset
    recipe, new_names = for_corpus(PRESETS[preset], sum(map(len, sentences))), None
    if tuned:
        sentences, new_names = _for_fine_tuning(sentences, tuned, options)
        recipe = fine_tuning(recipe, new_names.other_errors, new_names.are_in_dispute)
    own_mistakes = options.own_mistakes or recipe.own_mistakes
    recipe = replace(recipe, epochs=options.epochs or recipe.epochs, own_mistakes=own_mistakes)
    about = {"preset": preset, "seed": options.seed, "epochs": recipe.epochs, "sentences": len(sentences)}
    about |= {"own_mistakes": True} if options.own_mistakes else {}  # the fingerprint takes it from here
    about |= {"started_from": base.about} if base else {}

    derivations, coverage = derive_all(sentences, system)
    listener(str(coverage))
    first_models = FirstModels(sentences, derivations, system, recipe, options, base, new_names)
    vocabulary = first_models.vocabulary
    require_tags(first_models.sizes, vocabulary, dev, visible=dev)  # now, and not after the first epoch
    mistakes = Mistakes(sentences, derivations, vocabulary, system) if own_mistakes else None
    lessons = Lessons(Examples(sentences, derivations, vocabulary), len(trusted), mistakes, dev, recipe)
    del sentences, derivations

    if base:  # it brings its own members and encoders
        options = replace(options, preset=Options.preset, encoder=None, members=len(base.members))
    Members(first_models, lessons, options, about, listener, tuned).train(folder)
    shutil.rmtree(folder / SYNTAX_STAGE, ignore_errors=True)


def _base_model(options: Options) -> Model | None:
    base = load_model(Path(options.start_from)) if options.start_from else None
    if base and options.preset not in (Options.preset, base.about["preset"]):
        raise InputError("a model keeps the preset it was first trained with; leave out --preset")
    if base and options.members not in (None, len(base.members)):
        raise InputError("a model keeps the members it was first trained with; leave out --members")
    own = {member.about["encoder"] for member in base.members if "encoder" in member.about} if base else None
    if own and options.encoder and own != set(options.encoder_names):
        raise InputError("a model keeps the encoders it was first trained with; leave out --encoder")
    return base


def _parser(model: Model, options: Options) -> Parser:
    return Parser(model, threads=options.threads, device=options.device)


def _for_fine_tuning(
    sentences: Sequence[Sentence], start: Model, options: Options
) -> tuple[list[Sentence], NewNames]:
    if leaves_predicates_open(sentences):
        sentences = [sentence.with_predicates(None) for sentence in sentences]
    parses = _parser(start, options).parse(sentences)
    return list(map(completed, sentences, parses)), NewNames(sentences, parses, start.vocabulary)


def _train_syntax_stage(
    sentences: Sequence[Sentence], dev: Sequence[Sentence], folder: Path, options: Options, listener: Listener
) -> Path:
    stage = folder / SYNTAX_STAGE
    if not is_finished(stage):
        listener("First the syntax-only model, whose trees the hybrid model learns from.")
        _run(sentences, dev, stage, replace(options, variant="syntax"), listener)
    return stage


def _sentences(source: File | Iterable[Sentence]) -> Sequence[Sentence]:
    sentences = read(source) if isinstance(source, str | PathLike) else list(source)
    if not any(sentences):
        raise InputError("training needs at least one training sentence and one dev sentence")
    return sentences


def _check_dev(dev: Sequence[Sentence], system: System, needs_trees: bool) -> None:
    """With nothing to score, no epoch would beat the first, and that is the one that would be kept."""
    has_heads, has_roles = any(s.has_syntax for s in dev), any(s.predicates for s in dev)
    lacks = {
        "heads": system.has_syntax and needs_trees and not has_heads,
        "predicates": system.has_roles and not has_roles,
    }
    missing = [name for name, is_lacking in lacks.items() if is_lacking]
    if len(missing) > (system.variant == "joint"):  # either layer can rank a joint model's epochs
        raise dev[0].error(f"the dev sentences have no {' or '.join(missing)} to choose the best epoch by")


def _check_folder(folder: Path, resume: bool) -> None:
    if is_finished(folder) and not (folder / SYNTAX_STAGE).exists():
        raise InputError("this folder already holds a model; delete it, or choose another", str(folder))
    traces = folder / CHECKPOINT, folder / SYNTAX_STAGE, member_folder(folder, 1)
    if not resume and any(path.exists() for path in traces):
        raise InputError(
            "a stopped run is in this folder; go on with --resume, or choose another", str(folder)
        )
    with writing_in(folder):  # now, and not after the first epoch
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
