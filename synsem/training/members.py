"""A run's networks, which learn one after another, so that an ensemble needs the memory of only one."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from synsem.model.devices import move_transformers
from synsem.model.folder import as_stored, load_model, member_folder, save_ensemble, save_model
from synsem.model.network import Model, ensemble
from synsem.model.transformer import fetch_pretrained
from synsem.sentence import Sentence
from synsem.training.calibration import calibrate
from synsem.training.checkpoint import Checkpoint, another_run, is_finished, writing_in
from synsem.training.derivations import derive_all
from synsem.training.examples import Examples
from synsem.training.loop import Loop, dev_scores, rounded
from synsem.training.mistakes import Mistakes
from synsem.training.options import Options
from synsem.training.presets import Preset
from synsem.training.progress import CHECKPOINT, Listener, Member, Together
from synsem.training.start import Start


@dataclass
class Members:
    start: Start
    examples: Examples
    trusted: int  # the examples after these are the extra ones
    mistakes: Mistakes | None
    dev: Sequence[Sentence]
    recipe: Preset
    options: Options
    about: dict[str, Any]
    listener: Listener

    def __post_init__(self) -> None:
        base = self.start.base
        self.each = self.options.of_members(len(base.members) if base else None)
        self.tuned = base if self.start.is_fine_tuning else None

    def train(self, folder: Path) -> None:
        is_single = len(self.each) == 1
        if (misfit := member_folder(folder, 1) if is_single else folder / CHECKPOINT).exists():
            raise another_run(misfit)
        if is_single:
            self._train_one(self._first_model(0), self.each[0], self.tuned, folder)
            return
        encoders = [None if self.start.base or not each.encoder else str(each.encoder) for each in self.each]
        for name in filter(None, dict.fromkeys(encoders[1:])):
            fetch_pretrained(name)  # so that a wrong name fails now, and not after hours
        folders = [member_folder(folder, place + 1) for place in range(len(self.each))]
        for place, its_folder in enumerate(folders):
            self._train_member(place, encoders[place], its_folder)
        self._join(folders, folder)

    def _first_model(self, place: int) -> Model:
        options = self.each[place]
        return replace(self.start.member(place, options), about=self.about | {"seed": options.seed})

    def _train_member(self, place: int, encoder: str | None, folder: Path) -> None:
        model = self._first_model(place)
        if not is_finished(folder):
            self.listener(Member(place + 1, len(self.each), encoder))
            # A member that learns nothing must still know the new names, as the others do.
            self._train_one(model, self.each[place], self.tuned and as_stored(model), folder)
        elif not _grew_from(load_model(folder), model):
            raise another_run(folder)

    def _train_one(self, model: Model, options: Options, start: Model | None, folder: Path) -> None:
        checkpoint = Checkpoint(folder, self._fingerprint(model))
        lessons = self.examples, self.trusted, self.dev, self.recipe, options
        Loop(model, *lessons, folder, checkpoint, self.listener, start, self.mistakes).run()
        self._calibrate_saved(folder)
        checkpoint.path.unlink()

    def _fingerprint(self, model: Model) -> str:
        digest = hashlib.sha256(repr((self.recipe, model.system, model.sizes, model.about)).encode())
        digest.update(self.examples.moves.tobytes() + self.examples.inputs.words.tobytes())
        return digest.hexdigest()

    def _calibrate_saved(self, folder: Path) -> None:
        best = load_model(folder)
        if sound := [s for s in self.dev if not (best.system.has_syntax and s.tree_problems())]:
            move_transformers(best.networks, self.options.device)
            derivations, _ = derive_all(sound, best.system, strict=False)
            calibrate(best.networks[-1], Examples(sound, derivations, best.vocabulary), self.recipe)
            with writing_in(folder):
                save_model(best, folder)

    def _join(self, members: list[Path], folder: Path) -> None:
        before = dev_scores(self.tuned, self.dev, self.options.device) if self.tuned else None
        whole = ensemble(list(map(load_model, members)), self.about | {"members": len(members)})
        scores = dev_scores(whole, self.dev, self.options.device)
        whole.about["dev"] = rounded(scores)
        self.listener(Together(scores, before))
        with writing_in(folder):
            save_ensemble(whole, folder)


def _grew_from(trained: Model, first: Model) -> bool:
    has_its_shape = trained.is_like(first) and trained.sizes == first.sizes
    return has_its_shape and first.about.items() <= trained.about.items()
