"""The epochs: training steps, dev scores, early stopping."""

import time
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from statistics import fmean

import numpy as np
import torch

from synsem.model.devices import Device
from synsem.model.folder import as_stored, save_model
from synsem.model.network import Model
from synsem.parser import Parser
from synsem.scoring import Counts, Scores, sentence_counts
from synsem.sentence import Sentence
from synsem.training.checkpoint import Checkpoint, writing_in
from synsem.training.examples import Examples
from synsem.training.loss import total_loss
from synsem.training.memory import reusing_memory
from synsem.training.mistakes import Mistakes
from synsem.training.optimiser import adam, clip_gradients, set_rates
from synsem.training.options import Options
from synsem.training.presets import Preset
from synsem.training.progress import Batches, Epoch, Listener
from synsem.training.sampling import epoch_batches

FEWEST_BATCHES = 25  # in an epoch: a small corpus gets small batches, or it would get too few updates
NOISE = 30  # a dev score near 90 on n words is uncertain by about this many points over the root of n


@dataclass(frozen=True)
class Lessons:
    """What every member learns from, and is scored on."""

    examples: Examples
    trusted: int  # the examples after these are the extra ones
    mistakes: Mistakes | None
    dev: Sequence[Sentence]
    preset: Preset


@dataclass
class Loop:
    """It trains a single model, or one member of an ensemble."""

    model: Model
    lessons: Lessons
    options: Options
    out: Path
    checkpoint: Checkpoint
    listener: Listener
    start: Model | None = None  # the model being fine-tuned, which is kept if every epoch is worse
    fallback: Model | None = None  # kept in its place by a member, which must know the same names as the rest

    def __post_init__(self) -> None:
        self.examples, self.dev, self.preset = self.lessons.examples, self.lessons.dev, self.lessons.preset
        self.network = self.model.networks[-1]
        self.optimiser = adam(self.network, self.preset, self.options.device)
        words = int(self.examples.lengths.sum())
        self.batch_words = min(self.preset.batch_words, words // FEWEST_BATCHES + 1)

    def run(self) -> list[Epoch]:
        """Train, keeping the model of the best epoch in `out`."""
        history = self.checkpoint.restore(self.network, self.optimiser)
        before = []
        if self.start:
            before = [Epoch(0, 0, 0, dev_scores(self.start, self.dev, self.options.device), True)]
        for epoch in before + history:
            self.listener(epoch)
        if history and history[-1].is_best:  # the run may have been killed while it was saving
            self._keep(self.model, history[-1])
        while len(history) < self.preset.epochs and not self._is_stale(history):
            started = time.process_time()
            loss, words = self._train_epoch(len(history))
            rate = words * torch.get_num_threads() / (time.process_time() - started)
            scores = dev_scores(as_stored(self.model), self.dev, self.options.device)
            is_best = self._is_best(scores, before + history)
            history.append(Epoch(len(history) + 1, loss, rate, scores, is_best))
            self.checkpoint.save(self.network, self.optimiser, history)
            if is_best:
                self._keep(self.model, history[-1])
            self.listener(history[-1])
        if self.start and not any(epoch.is_best for epoch in history):
            name = self.out.name if self.fallback else "the model"
            self.listener(f"Every epoch made the dev scores worse, so {name} is saved as it started.")
            self._keep(self.fallback or self.start, before[0])
        return history

    def _is_best(self, scores: dict[str, float], earlier: list[Epoch]) -> bool:
        """Fine-tuning keeps the latest epoch that is not clearly worse: a few sentences cannot rank them."""
        noise = dev_noise(self.dev) if self.start else 0
        return all(fmean(scores.values()) + noise > fmean(epoch.dev.values()) for epoch in earlier)

    def _keep(self, model: Model, epoch: Epoch) -> None:
        about = self.model.about | {"best_epoch": epoch.epoch, "dev": rounded(epoch.dev)}
        with writing_in(self.out):
            save_model(replace(model, about=about), self.out)

    def _is_stale(self, history: list[Epoch]) -> bool:
        # The last epochs, with their small steps, gain the most: by default only a long plateau ends a run.
        patience = self.options.patience or max(5, self.preset.epochs // 2)
        return len(history) > patience and not any(epoch.is_best for epoch in history[-patience:])

    @reusing_memory()
    def _train_epoch(self, epoch: int) -> tuple[float, int]:
        """The loss for each word, and how many words there were."""
        # Seeded by epoch, so that a resumed run is the same as one that never stopped.
        random = np.random.default_rng([self.options.seed, epoch])
        torch.manual_seed(int(random.integers(2**62)))
        lengths, epochs, mixed = self.examples.lengths, self.preset.epochs, bool(self.preset.encoder)
        batches = epoch_batches(
            lengths, self.lessons.trusted, self.batch_words, epoch / epochs, random, mixed
        )
        # Until halfway its mistakes are not those that the finished model will make.
        mistakes = self.lessons.mistakes if epoch >= epochs // 2 else None
        parameters = [parameter for parameter in self.network.train().parameters() if parameter.requires_grad]
        losses, words = 0.0, 0
        for step, batch in enumerate(batches):
            set_rates(self.optimiser, (epoch + (step + 0.5) / len(batches)) / epochs)
            decisions = self.examples.decisions(self.network, batch, self.preset, random, mistakes)
            loss = total_loss(decisions, self.preset.smoothing)
            (loss / self.batch_words).backward()
            clip_gradients(parameters)
            self.optimiser.step()
            self.optimiser.zero_grad()
            losses, words = losses + loss.item(), words + int(lengths[batch].sum())
            self.listener(Batches(epoch + 1, epochs, step + 1, len(batches), losses / max(words, 1)))
        return losses / words, words


def dev_noise(dev: Sequence[Sentence]) -> float:
    return float(NOISE / sum(map(len, dev)) ** 0.5)


def rounded(scores: dict[str, float]) -> dict[str, float]:
    return {name: round(score, 2) for name, score in scores.items()}


def dev_scores(model: Model, dev: Sequence[Sentence], device: Device) -> dict[str, float]:
    """With what the dev file gives; and from words alone too, for a model that can tag."""
    parser, scores = Parser(model, threads=torch.get_num_threads(), device=device), {}
    has_roles = any(sentence.predicates for sentence in dev)
    has_syntax = any(sentence.has_syntax for sentence in dev)
    for given, suffix in [(None, "")] + [("words", " from words")] * model.sizes.is_contextual:
        counts = list(sentence_counts(dev, parser.parse(dev, given)))  # type: ignore[arg-type]
        if model.system.has_syntax and has_syntax:
            scores[f"LAS{suffix}"] = Scores(Counts.total(c for c, s in zip(counts, dev) if s.has_syntax)).las
        if model.system.has_roles and has_roles:
            scores[f"semantic F1{suffix}"] = Scores(Counts.total(counts)).semantic_f1
    return scores or {"LAS" if model.system.has_syntax else "semantic F1": 0.0}
