"""What the latent-tree layers share."""

from contextlib import AbstractContextManager, nullcontext
from typing import Any

import torch
from torch import Tensor


def without_padding(leaves: Tensor, lengths: Tensor) -> Tensor:
    """Padded or flat leaves, as `(n_leaves, width)`."""
    if lengths.dim() != 1 or len(lengths) == 0 or lengths.min() < 1:
        raise ValueError("lengths must list one or more sequences, each of at least one leaf")
    if leaves.dim() == 2 and len(leaves) == lengths.sum():
        return leaves
    if leaves.dim() == 3 and len(leaves) == len(lengths) and lengths.max() <= leaves.shape[1]:
        return leaves[torch.arange(leaves.shape[1]) < lengths[:, None]]
    raise ValueError(f"leaves of shape {tuple(leaves.shape)} do not match the lengths")


def without_autocast(device: torch.device) -> AbstractContextManager[Any]:
    """Turn autocast off: two merges' scores can differ by less than bfloat16 resolves."""
    is_possible = torch.amp.is_autocast_available(device.type)
    return torch.autocast(device.type, enabled=False) if is_possible else nullcontext()
