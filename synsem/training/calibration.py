"""Temperature scaling (Guo et al. 2017): the probabilities change, and no decision does."""

from collections import defaultdict
from dataclasses import replace

import numpy as np
import torch
from torch.nn import functional

from synsem.model.network import SEMANTIC, SYNTACTIC, Network
from synsem.parser.parser import batches_by_length
from synsem.training.examples import Examples
from synsem.training.presets import Preset

TEMPERATURES = torch.linspace(0.8, 3.0, 23)
FEWEST_DECISIONS = 500  # fewer would fit noise


@torch.no_grad()
def calibrate(network: Network, dev: Examples, preset: Preset) -> None:
    """Divide each kind of score by the temperature under which the dev derivations are likeliest."""
    network.eval()
    noise, random = replace(preset, hidden_words=0.0), np.random.default_rng(0)
    losses: dict[str, torch.Tensor] = defaultdict(lambda: torch.zeros(len(TEMPERATURES)))
    counts: dict[str, int] = defaultdict(int)
    for batch in batches_by_length(dev.lengths.tolist(), 1000):
        decisions = dev.decisions(network, np.array(batch), noise, random)
        for name in decisions.keys() & {"syntactic", "semantic", "senses"}:
            scores, right = decisions[name].answerable()
            counts[name] += len(right)
            losses[name] += torch.stack(
                [functional.cross_entropy(scores / t, right, reduction="sum") for t in TEMPERATURES]
            )
    for name, loss in losses.items():
        if counts[name] >= FEWEST_DECISIONS:
            _divide_scores(network, name, TEMPERATURES[loss.argmin()])


def _divide_scores(network: Network, kind: str, temperature: torch.Tensor) -> None:
    first = network.first_action[SEMANTIC]
    layer, rows = {
        "syntactic": (network.outputs[SYNTACTIC], slice(None)),
        "semantic": (network.outputs[SEMANTIC], slice(first, None)),
        "senses": (network.outputs[SEMANTIC], slice(first)),
    }[kind]
    layer.weight[rows] /= temperature
    layer.bias[rows] /= temperature
    if kind == "senses":
        network.sense_bias[:] /= temperature
