"""What can be said about a training run. `docs/training.md` describes each option."""

from dataclasses import dataclass
from os import PathLike

from synsem.errors import InputError
from synsem.model.devices import Device, check_device
from synsem.training.presets import PRESETS
from synsem.transitions import TransitionSet, Variant

File = str | PathLike[str]


@dataclass(frozen=True)
class Options:
    preset: str = "default"
    variant: Variant | None = None
    transitions: TransitionSet | None = None
    epochs: int | None = None
    patience: int | None = None
    seed: int = 1
    threads: int = 1
    device: Device = "cpu"
    encoder: str | None = None
    vectors: File | None = None
    extra: File | None = None
    start_from: File | None = None
    resume: bool = False

    def __post_init__(self) -> None:
        check_device(self.device)
        if self.preset not in PRESETS:
            raise InputError(f"there is no preset {self.preset!r}; choose from {', '.join(PRESETS)}")
        if self.encoder and not PRESETS[self.preset].encoder:
            raise InputError("--encoder goes with --preset accurate")
        if self.epochs is not None and self.epochs < 1:
            raise InputError("training needs at least one epoch")
