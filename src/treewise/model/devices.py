"""Where a network runs, and in what precision."""

import re
from contextlib import AbstractContextManager, nullcontext
from typing import Any

import torch

from treewise.errors import ConfigError


def choose_device(name: str) -> torch.device:
    """From `auto`, `cpu`, `cuda` or `cuda:N`."""
    if not (match := re.fullmatch(r"auto|cpu|cuda(?::(\d{1,2}))?", str(name))):
        raise ConfigError(f"--device must be auto, cpu or cuda, not {name!r}")
    if name == "auto":
        name = "cuda" if torch.cuda.is_available() else "cpu"
    elif name != "cpu" and int(match[1] or 0) >= torch.cuda.device_count():
        raise ConfigError(f"--device {name}: torch finds no such GPU; use --device cpu")
    return torch.device(name)


def mixed_precision(device: torch.device) -> AbstractContextManager[Any]:
    """bfloat16 on a GPU that has it. The weights stay float32."""
    if device.type == "cuda" and torch.cuda.is_bf16_supported(including_emulation=False):
        return torch.autocast("cuda", torch.bfloat16)
    return nullcontext()
