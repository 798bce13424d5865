"""The state of an unfinished run, so that it can go on after a stop or a kill."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import torch
from safetensors import SafetensorError, safe_open
from safetensors.torch import save_file

from synsem.errors import InputError
from synsem.model.folder import SETTINGS
from synsem.training.progress import CHECKPOINT, Epoch


@contextmanager
def writing_in(folder: Path) -> Iterator[None]:
    """A full disk or a read-only folder is the user's to mend."""
    try:
        yield
    except (OSError, SafetensorError) as error:
        cause = getattr(error, "strerror", None) or error
        raise InputError(f"cannot write the model here: {cause}", str(folder)) from error


def is_finished(folder: Path) -> bool:
    return (folder / SETTINGS).exists() and not (folder / CHECKPOINT).exists()


def other_run_error(path: Path) -> InputError:
    cause = "the stopped run had other data or settings, or another version of synsem"
    return InputError(f"{cause}; resume it with the same, or start again", str(path))


class Checkpoint:
    def __init__(self, folder: Path, fingerprint: str) -> None:
        """`fingerprint` stands for the run's data and settings: only the same run may resume."""
        self.path, self.fingerprint = folder / CHECKPOINT, fingerprint

    def save(self, network: torch.nn.Module, optimiser: torch.optim.Optimizer, history: list[Epoch]) -> None:
        tensors = {f"network/{name}": values for name, values in network.state_dict().items()}
        for number, state in optimiser.state_dict()["state"].items():
            tensors |= {f"{number}/{name}": values for name, values in state.items()}
        unfinished = self.path.with_suffix(".new")
        with writing_in(self.path.parent):
            self.path.parent.mkdir(exist_ok=True)
            save_file(tensors, unfinished, {"fingerprint": self.fingerprint, "history": json.dumps(history)})
            unfinished.replace(self.path)

    def restore(self, network: torch.nn.Module, optimiser: torch.optim.Optimizer) -> list[Epoch]:
        """The epochs done so far: none if there is no checkpoint."""
        if not self.path.exists():
            return []
        groups: dict[str, dict[str, torch.Tensor]] = {}
        try:
            with safe_open(self.path, "pt") as stored:
                notes = stored.metadata()
                for key in stored.keys():  # noqa: SIM118
                    group, name = key.split("/")
                    groups.setdefault(group, {})[name] = stored.get_tensor(key).clone()
        except (OSError, ValueError, SafetensorError) as error:
            raise InputError(f"the checkpoint is damaged ({error})", str(self.path)) from error
        if notes["fingerprint"] != self.fingerprint:
            raise other_run_error(self.path)
        network.load_state_dict(groups.pop("network"))
        state = {int(number): values for number, values in groups.items()}
        optimiser.load_state_dict(optimiser.state_dict() | {"state": state})
        return [Epoch(*epoch) for epoch in json.loads(notes["history"])]
