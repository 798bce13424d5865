"""A run's networks, which learn one after another, so that an ensemble needs the memory of only one."""

import hashlib
from dataclasses import dataclass, replace
from pathlib import Path
from statistics import fmean
from typing import Any

from synsem.errors import InputError
from synsem.model.devices import move_transformers
from synsem.model.folder import as_stored, load_model, member_folder, save_ensemble, save_model
from synsem.model.network import Model, ensemble
from synsem.training.calibration import calibrate
from synsem.training.checkpoint import Checkpoint, is_finished, other_run_error, writing_in
from synsem.training.derivations import derive_all
from synsem.training.examples import Examples
from synsem.training.loop import Lessons, Loop, dev_noise, dev_scores, rounded
from synsem.training.options import Options
from synsem.training.progress import CHECKPOINT, Listener, Member, Together
from synsem.training.start import FirstModels


@dataclass
class Members:
    first_models: FirstModels
    lessons: Lessons
    options: Options
    about: dict[str, Any]
    listener: Listener
    tuned: Model | None  # the model being fine-tuned

    def __post_init__(self) -> None:
        self.member_options = self.options.of_members()
        self.count = len(self.member_options)

    def train(self, folder: Path) -> None:
        if self.count == 1:
            _refuse_any(member_folder(folder, 1))
            self._train_one(0, self._first_model(0), folder)
            return
        _refuse_any(folder / CHECKPOINT, member_folder(folder, self.count + 1))
        folders = [member_folder(folder, number) for number in range(1, self.count + 1)]
        # A wrong encoder or a stray member must fail now, and not after hours.
        waiting = [place for place in range(self.count) if not self._is_trained(place, folders[place])]
        for place in waiting:
            self._train_one(place, self._first_model(place), folders[place])
        self._join(folders, folder)

    def _first_model(self, place: int) -> Model:
        options, examples, base = self.member_options[place], self.lessons.examples, self.first_models.base
        model = self.first_models.member(place, options)
        about = self.about | {"seed": options.seed}
        digest = hashlib.sha256(repr((self.lessons.preset, model.system, model.sizes, about)).encode())
        digest.update(examples.moves.tobytes() + examples.inputs.words.tobytes())
        encoder = (
            base.members[place].about.get("encoder") if base else next(iter(options.encoder_names), None)
        )
        about |= {"encoder": encoder} if encoder else {}
        return replace(model, about=about | {"fingerprint": digest.hexdigest()})

    def _is_trained(self, place: int, folder: Path) -> bool:
        wanted = self._first_model(place).about
        if not is_finished(folder):
            return False
        found = load_model(folder).about
        for key in ("encoder", "seed", "epochs"):
            if found.get(key) != wanted.get(key):
                cause = f"this member has {key} {found.get(key)}, and the run needs {wanted.get(key)}"
                raise InputError(cause, str(folder))
        if found.get("fingerprint") != wanted["fingerprint"]:
            raise InputError("this member was trained on other data or settings", str(folder))
        return True

    def _train_one(self, place: int, model: Model, folder: Path) -> None:
        start, fallback = self.tuned and self.tuned.members[place], None
        if self.count > 1:
            self.listener(Member(place + 1, self.count, model.about.get("encoder")))
            fallback = start and as_stored(model)
        options, checkpoint = self.member_options[place], Checkpoint(folder, model.about["fingerprint"])
        Loop(model, self.lessons, options, folder, checkpoint, self.listener, start, fallback).run()
        self._calibrate_saved(folder)
        checkpoint.path.unlink()

    def _calibrate_saved(self, folder: Path) -> None:
        best = load_model(folder)
        if sound := [s for s in self.lessons.dev if not (best.system.has_syntax and s.tree_problems())]:
            move_transformers(best.networks, self.options.device)
            derivations, _ = derive_all(sound, best.system, strict=False)
            calibrate(best.networks[-1], Examples(sound, derivations, best.vocabulary), self.lessons.preset)
            with writing_in(folder):
                save_model(best, folder)

    def _join(self, folders: list[Path], folder: Path) -> None:
        whole = ensemble(list(map(load_model, folders)), self.about | {"members": self.count})
        result = self._gain(self.tuned, whole) if self.tuned else Together(self._scores(whole), None)
        if result is None:
            result = self._put_back(whole, folders)
        self.listener(result)
        with writing_in(folder):
            save_ensemble(replace(whole, about=whole.about | {"dev": rounded(result.dev)}), folder)

    def _gain(self, start: Model, whole: Model) -> Together | None:
        """The scores before and after, unless fine-tuning taught nothing or did clear harm."""
        members = whole.members
        # They differ if a kill came while the start was being put back.
        if not any(m.about["best_epoch"] for m in members) or not all(map(members[0].is_like, members)):
            return None
        before, after = self._scores(start), self._scores(whole)
        is_worse = fmean(after.values()) + dev_noise(self.lessons.dev) <= fmean(before.values())
        return None if is_worse else Together(after, before)

    def _put_back(self, whole: Model, folders: list[Path]) -> Together:
        assert self.tuned
        self.listener("Fine-tuning made the dev scores worse, so the model is saved as it started.")
        for start, member, folder in zip(self.tuned.members, whole.members, folders):
            about = member.about | {"best_epoch": 0, "dev": rounded(self._scores(start))}
            with writing_in(folder):
                save_model(replace(start, about=about), folder)
        return Together(self._scores(self.tuned), None)

    def _scores(self, model: Model) -> dict[str, float]:
        return dev_scores(model, self.lessons.dev, self.options.device)


def _refuse_any(*leftovers: Path) -> None:
    """They show that the stopped run had another number of members."""
    for path in filter(Path.exists, leftovers):
        raise other_run_error(path)
