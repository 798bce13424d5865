"""A model on disk: model.json, vocabulary.json and weights.safetensors. Loading one runs no code from it."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import get_args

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

FORMAT_VERSION = 3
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


def save_model(model: Model, folder: Path) -> None:
    settings = {
        "format_version": FORMAT_VERSION,
        "system": asdict(model.system),
        "architecture": asdict(model.sizes),
        "members": len(model.members),
        "about": model.about,
    }
    contents = {
        VOCABULARY: json.dumps(asdict(model.vocabulary), ensure_ascii=False, separators=(",", ":")).encode(),
        WEIGHTS: save(stored_weights(model)),
        SETTINGS: (json.dumps(settings, ensure_ascii=False, indent=2) + "\n").encode(),
    }
    folder.mkdir(parents=True, exist_ok=True)
    # Nothing is replaced until everything is written, so a full disk leaves the earlier model whole.
    for name, content in contents.items():
        (folder / f"{name}.new").write_bytes(content)
    for name in contents:
        (folder / f"{name}.new").replace(folder / name)


def load_model(folder: Path) -> Model:
    path = folder / SETTINGS
    if not path.is_file():
        raise InputError(f"not a model folder: there is no {SETTINGS} in it", str(folder))
    try:
        settings = json.loads(path.read_bytes())
        if (version := settings["format_version"]) > FORMAT_VERSION:
            raise InputError(
                f"the model has format {version}, newer than this synsem reads; upgrade synsem", str(path)
            )
        sizes, system = Architecture(**settings["architecture"]), System(**settings["system"])
        if system.variant not in get_args(Variant):
            raise ValueError(f"there is no variant {system.variant!r}")
        members = range(settings["members"] if version >= 3 else 1)
        if not 1 <= len(members) <= MOST_MEMBERS:
            raise ValueError(f"members must be from 1 to {MOST_MEMBERS}")
        path = folder / VOCABULARY
        vocabulary = Vocabulary(**json.loads(path.read_bytes()))
        vocabulary.check(system.has_syntax)
        path = folder / WEIGHTS
        model = ensemble([Model(sizes, system, vocabulary, about=settings["about"]) for _ in members])
        weights = load_file(path)
        return _with_weights(model, weights | _blank_hints(model) if version == 1 else weights)
    except InputError:
        raise
    except (
        OSError,
        ValueError,
        LookupError,
        TypeError,
        AttributeError,
        RuntimeError,
        SafetensorError,
    ) as error:
        raise InputError(f"the model is damaged ({' '.join(str(error).split())[:200]})", str(path)) from error


def as_stored(model: Model) -> Model:
    """The model that saving and loading would give."""
    return ensemble(
        [_with_weights(Model(m.sizes, m.system, m.vocabulary), stored_weights(m)) for m in model.members]
    )


def _blank_hints(model: Model) -> dict[str, torch.Tensor]:
    """In format 1, a transformer was not shown the tags."""
    weights = model.networks.state_dict().items()
    return {name: torch.zeros_like(values) for name, values in weights if name.endswith(".hints.weight")}


def _with_weights(model: Model, weights: dict[str, torch.Tensor]) -> Model:
    for name in [name for name in weights if name + STEPS in weights]:
        weights[name] = weights[name] * weights.pop(name + STEPS)[:, None]
    model.networks.load_state_dict(weights)
    return model
