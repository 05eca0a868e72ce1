"""Where a network runs, and in what precision."""

import re
from contextlib import AbstractContextManager, nullcontext
from typing import Any

import torch

from treewise.errors import ConfigError


def choose_device(name: str) -> torch.device:
    """From `auto`, `cpu`, `cuda`, `cuda:N` or `mps`. `auto` never takes `mps`: it is untested."""
    if not (match := re.fullmatch(r"auto|cpu|(cuda|mps)(?::(\d{1,2}))?", str(name))):
        raise ConfigError(f"--device must be auto, cpu, cuda or mps, not {name!r}")
    if name == "auto":
        name = "cuda" if torch.cuda.is_available() else "cpu"
    elif match[1] and int(match[2] or 0) >= getattr(torch, match[1]).device_count():
        raise ConfigError(f"--device {name}: torch finds no such GPU; use --device cpu")
    return torch.device(name)


def mixed_precision(device: torch.device, *, training: bool = False) -> AbstractContextManager[Any]:
    """bfloat16 on a GPU that has it, and to train a transformer with AMX. Weights stay float32."""
    if device.type == "cuda" and torch.cuda.is_bf16_supported(including_emulation=False):
        return torch.autocast("cuda", torch.bfloat16)
    if training and device.type == "cpu" and torch.cpu.get_capabilities().get("amx_bf16"):
        return torch.autocast("cpu", torch.bfloat16)
    return nullcontext()
