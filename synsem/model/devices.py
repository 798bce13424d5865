"""Where the work runs."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Literal

import torch

from synsem.errors import InputError
from synsem.model.transformer import Transformer

Device = Literal["cpu", "cuda"]


def check_device(device: Device) -> None:
    if device == "cuda" and not torch.cuda.is_available():
        raise InputError(
            "there is no CUDA device here, or this build of torch cannot use it; use --device cpu"
        )


def move_transformers(module: torch.nn.Module, device: Device) -> list[Transformer]:
    """Only these move to a GPU: the stacks take thousands of small steps, in loops compiled for the CPU."""
    return [part.to(device) for part in module.modules() if isinstance(part, Transformer)]


@contextmanager
def using_threads(count: int) -> Iterator[None]:
    """torch takes every core by default, which makes small products far slower on a busy machine."""
    before = torch.get_num_threads()
    torch.set_num_threads(count)
    try:
        yield
    finally:
        torch.set_num_threads(before)
