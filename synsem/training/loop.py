"""The epochs: Adam with warm-up and linear decay, dev scores, early stopping."""

import time
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from statistics import fmean
from typing import Any

import numpy as np
import torch

from synsem.model.devices import Device, move_transformers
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
from synsem.training.options import Options
from synsem.training.presets import FineTuning, Preset
from synsem.training.progress import Batches, Epoch, Listener
from synsem.training.sampling import epoch_batches

WARM_UP = 0.04  # of the whole run
LAYER_DECAY = 0.92  # each layer of a pretrained encoder learns this much slower than the one above it
FEWEST_BATCHES = 25  # in an epoch: a small corpus gets small batches, or it would get too few updates
NOISE = 30  # a dev score near 90 on n words is uncertain by about this many points over the root of n


@dataclass
class Loop:
    model: Model
    examples: Examples
    trusted: int  # the examples after these are the extra ones
    dev: Sequence[Sentence]
    preset: Preset
    options: Options
    out: Path
    checkpoint: Checkpoint
    listener: Listener
    start: Model | None = None  # the model being fine-tuned, which is kept if every epoch is worse
    mistakes: Mistakes | None = None

    def __post_init__(self) -> None:
        self.network = self.model.networks[-1]
        self.parameters = [parameter for parameter in self.network.parameters() if parameter.requires_grad]
        transformers = move_transformers(self.network, self.options.device)
        pretrained = [list(layer.parameters()) for part in transformers for layer in part.trained_layers]
        tuning = self.preset if isinstance(self.preset, FineTuning) else None
        outputs = [*self.network.outputs.parameters(), self.network.sense_bias] if tuning else []
        apart = set(outputs).union(*pretrained)
        own = [p for p in self.parameters if p not in apart]
        groups: list[dict[str, Any]] = [
            {"params": [p for p in own if p.dim() > 1], "weight_decay": self.preset.weight_decay, "share": 1},
            {"params": [p for p in own if p.dim() == 1], "weight_decay": 0, "share": 1},
            *(
                {"params": layer, "weight_decay": 0, "share": self.preset.encoder_rate * LAYER_DECAY**depth}
                for depth, layer in enumerate(reversed(pretrained))
            ),
            {"params": outputs, "weight_decay": 0, "share": tuning.output_rate if tuning else 1},
        ]
        epsilon = tuning.epsilon if tuning else 1e-8
        self.optimiser = torch.optim.AdamW(groups, betas=(0.9, 0.98), eps=epsilon, fused=True)
        self.words = int(self.examples.lengths.sum())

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
            self.listener("Every epoch made the dev scores worse, so the model is saved as it started.")
            self._keep(self.start, before[0])
        return history

    def _is_best(self, scores: dict[str, float], earlier: list[Epoch]) -> bool:
        """Fine-tuning keeps the latest epoch that is not clearly worse: a few sentences cannot rank them."""
        noise = NOISE / sum(map(len, self.dev)) ** 0.5 if self.start else 0
        return all(fmean(scores.values()) + noise > fmean(epoch.dev.values()) for epoch in earlier)

    def _keep(self, model: Model, epoch: Epoch) -> None:
        scores = {name: round(score, 2) for name, score in epoch.dev.items()}
        about = self.model.about | {"best_epoch": epoch.epoch, "dev": scores}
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
        batch_words = min(self.preset.batch_words, self.words // FEWEST_BATCHES + 1)
        batches = epoch_batches(
            self.examples.lengths,
            self.trusted,
            batch_words,
            epoch / self.preset.epochs,
            random,
            mixed=bool(self.preset.encoder),
        )
        # Until halfway its mistakes are not those that the finished model will make.
        mistakes = self.mistakes if epoch >= self.preset.epochs // 2 else None
        self.network.train()
        losses, words = 0.0, 0
        for done, batch in enumerate(batches, 1):
            progress = (epoch + (done - 0.5) / len(batches)) / self.preset.epochs
            for group in self.optimiser.param_groups:
                group["lr"] = (
                    group["share"]
                    * self.preset.learning_rate
                    * min(progress / WARM_UP, (1 - progress) / (1 - WARM_UP))
                )
            decisions = self.examples.decisions(self.network, batch, self.preset, random, mistakes)
            loss = total_loss(decisions, self.preset.smoothing)
            self.optimiser.zero_grad()
            (loss / batch_words).backward()
            torch.nn.utils.clip_grad_norm_(self.parameters, 1.0, foreach=True)
            self.optimiser.step()
            losses, words = losses + loss.item(), words + int(self.examples.lengths[batch].sum())
            self.listener(Batches(epoch + 1, self.preset.epochs, done, len(batches), losses / max(words, 1)))
        return losses / words, words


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
