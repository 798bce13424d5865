"""A model on disk: model.json, vocabulary.json and weights.safetensors. Loading one runs no code from it.

An ensemble has only a model.json, beside such a folder for each member.
"""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path
from typing import Any, get_args

import torch
from safetensors import SafetensorError
from safetensors.torch import load_file, save

from synsem.errors import InputError
from synsem.model.affine import quantise
from synsem.model.architecture import MOST_MEMBERS, Architecture
from synsem.model.encoders import Pretrained
from synsem.model.network import Model, ensemble
from synsem.model.vocabulary import Vocabulary
from synsem.transitions import System, Variant

FORMAT_VERSION = 4
SETTINGS, VOCABULARY, WEIGHTS = "model.json", "vocabulary.json", "weights.safetensors"
LONG_TABLE = 2000  # rows: these embeddings are most of a model, and lose nothing in 8 bits
STEPS = ".steps"  # beside such a table, the size of one step in each row


def stored_weights(model: Model) -> dict[str, torch.Tensor]:
    """Half precision, with pretrained vectors already projected, and long tables in 8 bits."""
    weights = model.networks.state_dict()
    for name, module in model.networks.named_modules():
        if isinstance(module, Pretrained):
            del weights[f"{name}.projection.weight"]
            weights[f"{name}.weight"] = module.weight
    stored = {}
    for name, values in weights.items():
        values = values.detach().cpu().contiguous()
        if values.dim() == 2 and len(values) >= LONG_TABLE and ".transformer." not in name:
            stored[name], stored[name + STEPS] = map(torch.from_numpy, quantise(values.numpy()))
        else:
            stored[name] = values.half()
    return stored


def member_folder(folder: Path, number: int) -> Path:
    return folder / f"member-{number}"


def save_model(model: Model, folder: Path) -> None:
    """A single model, or one member."""
    vocabulary = json.dumps(asdict(model.vocabulary), ensure_ascii=False, separators=(",", ":"))
    settings = {"system": asdict(model.system), "architecture": asdict(model.sizes), "about": model.about}
    _write(folder, settings, {VOCABULARY: vocabulary.encode(), WEIGHTS: save(stored_weights(model))})


def save_ensemble(model: Model, folder: Path) -> None:
    """Its members are in their folders already."""
    _write(folder, {"members": len(model.members), "about": model.about}, {})


def _write(folder: Path, settings: dict[str, Any], contents: dict[str, bytes]) -> None:
    text = json.dumps({"format_version": FORMAT_VERSION} | settings, ensure_ascii=False, indent=2)
    contents = contents | {SETTINGS: f"{text}\n".encode()}
    folder.mkdir(parents=True, exist_ok=True)
    # Nothing is replaced until everything is written, so a full disk leaves the earlier model whole.
    for name, content in contents.items():
        (folder / f"{name}.new").write_bytes(content)
    for name in contents:
        (folder / f"{name}.new").replace(folder / name)


def load_model(folder: Path) -> Model:
    settings = _read_settings(folder)
    with _reading(folder / SETTINGS):
        about, numbers = settings["about"], range(1, settings.get("members", 1) + 1)
        if not 1 <= len(numbers) <= MOST_MEMBERS:
            raise ValueError(f"members must be from 1 to {MOST_MEMBERS}")
    if len(numbers) == 1:
        return _load_member(folder)
    if settings["format_version"] == 3:
        return ensemble([_load_member(folder, number - 1) for number in numbers], about)
    members = [_load_member(member_folder(folder, number)) for number in numbers]
    for number, member in zip(numbers, members):
        if not member.is_like(members[0]):
            cause = "this member was trained on other data or settings than the first"
            raise InputError(cause, str(member_folder(folder, number)))
    return ensemble(members, about)


def _read_settings(folder: Path) -> dict[str, Any]:
    path = folder / SETTINGS
    with _reading(path):
        try:
            settings = json.loads(path.read_bytes())
        except FileNotFoundError, NotADirectoryError:
            cause = f"not a model folder: there is no {SETTINGS} in it"
            if member_folder(folder, 1).exists():
                cause = "this run is not finished; resume it, or use a member's folder in it"
            raise InputError(cause, str(folder)) from None
        if (version := settings["format_version"]) > FORMAT_VERSION:
            raise InputError(
                f"the model has format {version}, newer than this synsem reads; upgrade synsem", str(path)
            )
    return settings


def _load_member(folder: Path, place: int = 0) -> Model:
    """In format 3 all the members are in one file, and `place` picks one."""
    settings = _read_settings(folder)
    with _reading(folder / SETTINGS):
        sizes, system = Architecture(**settings["architecture"]), System(**settings["system"])
        if system.variant not in get_args(Variant):
            raise ValueError(f"there is no variant {system.variant!r}")
    with _reading(folder / VOCABULARY):
        vocabulary = Vocabulary(**json.loads((folder / VOCABULARY).read_bytes()))
        vocabulary.check(system.has_syntax)
    with _reading(folder / WEIGHTS):
        model = Model(sizes, system, vocabulary, about=settings["about"])
        weights = load_file(folder / WEIGHTS)
        if settings["format_version"] == 1:
            weights |= _blank_hints(model)
        if settings["format_version"] == 3:
            weights = _share_of(weights, place, len(model.networks))
        return _with_weights(model, weights)


@contextmanager
def _reading(path: Path) -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except PermissionError as error:
        raise InputError("you are not allowed to read this model", str(path)) from error
    except (
        OSError,
        ValueError,
        LookupError,
        TypeError,
        AttributeError,
        ArithmeticError,
        RuntimeError,
        SafetensorError,
    ) as error:
        raise InputError(f"the model is damaged ({' '.join(str(error).split())[:200]})", str(path)) from error


def as_stored(model: Model) -> Model:
    """The single model that saving and loading would give."""
    return _with_weights(Model(model.sizes, model.system, model.vocabulary), stored_weights(model))


def _share_of(weights: dict[str, torch.Tensor], member: int, networks: int) -> dict[str, torch.Tensor]:
    """A name starts with the number of its network, and each member has as many."""
    share = {}
    for name, values in weights.items():
        number, _, rest = name.partition(".")
        if int(number) // networks == member:
            share[f"{int(number) % networks}.{rest}"] = values
    return share


def _blank_hints(model: Model) -> dict[str, torch.Tensor]:
    """In format 1, a transformer was not shown the tags."""
    weights = model.networks.state_dict().items()
    return {name: torch.zeros_like(values) for name, values in weights if name.endswith(".hints.weight")}


def _with_weights(model: Model, weights: dict[str, torch.Tensor]) -> Model:
    for name in [name for name in weights if name + STEPS in weights]:
        weights[name] = weights[name] * weights.pop(name + STEPS)[:, None]
    model.networks.load_state_dict(weights)
    return model
