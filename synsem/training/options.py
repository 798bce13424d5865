"""What can be said about a training run. `docs/training.md` describes each option."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from os import PathLike
from typing import get_args

from synsem.errors import InputError
from synsem.model.architecture import MOST_MEMBERS
from synsem.model.devices import Device, check_device
from synsem.sentence import Sentence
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
    encoder: str | Sequence[str] | None = None
    vectors: File | None = None
    extra: File | Sequence[Sentence] | None = None
    own_mistakes: bool = False
    members: int | None = None
    start_from: File | None = None
    resume: bool = False

    def __post_init__(self) -> None:
        check_device(self.device)
        for kind, chosen, known in (
            ("preset", self.preset, tuple(PRESETS)),
            ("variant", self.variant or "joint", get_args(Variant)),
            ("transition set", self.transitions or "paper", get_args(TransitionSet)),
        ):
            if chosen not in known:
                raise InputError(f"there is no {kind} {chosen!r}; choose from {', '.join(known)}")
        if self.encoder and not PRESETS[self.preset].encoder:
            raise InputError("--encoder goes with --preset accurate")
        if self.epochs is not None and self.epochs < 1:
            raise InputError("training needs at least one epoch")
        if not 1 <= (len(self._encoders) if self.members is None else self.members) <= MOST_MEMBERS:
            raise InputError(f"a model has from 1 to {MOST_MEMBERS} members")
        if self.encoder and self.members and self.members < len(self._encoders):
            raise InputError(f"{len(self._encoders)} encoders need as many members; leave out --members")
        if not 0 <= self.seed < 2**64:
            raise InputError("the seed must be from 0 to 2**64 - 1")

    def of_members(self, count: int | None = None) -> list["Options"]:
        """For each member, the options of the single network that learns just the same.

        The encoders are dealt out in turn, and one that comes round again gets the next seed.
        """
        encoders = self._encoders
        chosen = [encoders[n % len(encoders)] for n in range(count or self.members or len(encoders))]
        return [
            replace(self, members=1, encoder=name, seed=(self.seed + chosen[:n].count(name)) % 2**64)
            for n, name in enumerate(chosen)
        ]

    @property
    def _encoders(self) -> Sequence[str | None]:
        named = [self.encoder] if isinstance(self.encoder, str | PathLike) else self.encoder
        return named if self.encoder and named else PRESETS[self.preset].encoders
