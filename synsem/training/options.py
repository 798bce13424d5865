"""What can be said about a training run. `docs/training.md` describes each option."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import cycle, islice
from os import PathLike
from pathlib import Path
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
        if not 1 <= self.member_count <= MOST_MEMBERS:
            raise InputError(f"a model has from 1 to {MOST_MEMBERS} members")
        if self.encoder and self.member_count < len(self.encoders):
            raise InputError(f"{len(self.encoders)} encoders need as many members; leave out --members")
        if not 0 <= self.seed < 2**64:
            raise InputError("the seed must be from 0 to 2**64 - 1")

    def of_members(self) -> list[Options]:
        """For each member, the options of the single network that learns just the same.

        The encoders are dealt out in turn, and one that comes round again gets the next seed.
        """
        chosen = list(islice(cycle(self.encoders or [""]), self.member_count))
        return [
            replace(self, members=1, encoder=name or None, seed=(self.seed + chosen[:n].count(name)) % 2**64)
            for n, name in enumerate(chosen)
        ]

    @property
    def member_count(self) -> int:
        return max(len(self.encoders), 1) if self.members is None else self.members

    @property
    def encoders(self) -> list[str]:
        """Those that were named, or else the preset's."""
        named = [self.encoder] if isinstance(self.encoder, str | PathLike) else self.encoder
        return list(map(str, named)) if named else PRESETS[self.preset].encoders

    @property
    def encoder_names(self) -> list[str]:
        """As a model records them: without the path to a folder, since the model may be shared."""
        return [Path(name).resolve().name if Path(name).exists() else name for name in self.encoders]
