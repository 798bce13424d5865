"""Adam: how fast each part of a network learns, and the warm-up and linear decay of those rates."""

from typing import Any

import torch
from torch.nn import Parameter
from torch.nn.utils import clip_grads_with_norm_, get_total_norm
from torch.optim import AdamW

from synsem.model.devices import Device, move_transformers
from synsem.model.network import Network
from synsem.training.presets import FineTuning, Preset

WARM_UP = 0.04  # of the whole run
LAYER_DECAY = 0.92  # each layer of a pretrained encoder learns this much slower than the one above it


def adam(network: Network, preset: Preset, device: Device) -> AdamW:
    """It also moves its transformer to the device."""
    groups = _groups(network, preset, device)
    epsilon = preset.epsilon if isinstance(preset, FineTuning) else 1e-8
    return AdamW(groups, lr=preset.learning_rate, betas=(0.9, 0.98), eps=epsilon, fused=True)


def set_rates(optimiser: AdamW, progress: float) -> None:
    """`progress` goes from 0 to 1 over the run."""
    height = min(progress / WARM_UP, (1 - progress) / (1 - WARM_UP))
    for group in optimiser.param_groups:
        group["lr"] = group["share"] * optimiser.defaults["lr"] * height


def clip_gradients(parameters: list[Parameter]) -> None:
    """To a norm of 1. torch's `clip_grad_norm_` would wait for the GPU once for each tensor."""
    gradients = [p.grad for p in parameters if p.grad is not None]
    parts = [g for g in gradients if g.is_cpu], [g for g in gradients if not g.is_cpu]
    norm = torch.hypot(*(get_total_norm(part, foreach=True).cpu() for part in parts))
    clip_grads_with_norm_(parameters, 1.0, norm, foreach=True)


def _groups(network: Network, preset: Preset, device: Device) -> list[dict[str, Any]]:
    transformers = move_transformers(network, device)
    pretrained = [list(layer.parameters()) for part in transformers for layer in part.trained_layers]
    tuning = preset if isinstance(preset, FineTuning) else None
    outputs = [*network.outputs.parameters(), network.sense_bias] if tuning else []
    apart = set(outputs).union(*pretrained)
    own = [p for p in network.parameters() if p.requires_grad and p not in apart]
    return [
        {"params": [p for p in own if p.dim() > 1], "weight_decay": preset.weight_decay, "share": 1},
        {"params": [p for p in own if p.dim() == 1], "weight_decay": 0, "share": 1},
        *(
            {"params": layer, "weight_decay": 0, "share": preset.encoder_rate * LAYER_DECAY**depth}
            for depth, layer in enumerate(reversed(pretrained))
        ),
        {"params": outputs, "weight_decay": 0, "share": tuning.output_rate if tuning else 1},
    ]
