"""The weights' file: safetensors with checksums, and a transformer's matrices perhaps in int8."""

import hashlib
from collections.abc import Mapping

import torch
from torch import Tensor

from treewise.nn.int8 import quantise

State = dict[str, Tensor]

_SCALES = "_scales"


def to_int8(state: Mapping[str, Tensor]) -> State:
    stored = dict(state)
    for name, tensor in state.items():
        if name.startswith("transformer.") and tensor.dim() == 2 and tensor.is_floating_point():
            stored[name], stored[name + _SCALES] = quantise(tensor)
    return stored


def from_int8(stored: Mapping[str, Tensor]) -> State:
    state = dict(stored)
    for name, tensor in stored.items():
        if name.startswith("transformer.") and tensor.dtype == torch.int8:
            scales = state.pop(name + _SCALES, None)
            if scales is not None and scales.shape == (*tensor.shape[:1], 1):
                state[name] = tensor.float().mul_(scales)
    return state


def checksum(stored: Mapping[str, Tensor]) -> str:
    digest = hashlib.sha256()
    for _, tensor in sorted(stored.items()):
        digest.update(tensor.cpu().reshape(-1).view(torch.uint8).numpy().data)
    return digest.hexdigest()
