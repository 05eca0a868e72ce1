"""The weights' file: safetensors with checksums, and a transformer's matrices perhaps in int8."""

import hashlib
from collections.abc import Mapping

import numpy as np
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
    """The matrices are then on the CPU."""
    state, scales = dict(stored), {}
    for name, tensor in stored.items():
        if name.startswith("transformer.") and tensor.dtype == torch.int8:
            own = state.pop(name + _SCALES, None)
            if own is not None and tensor.dim() == 2 and own.shape == (len(tensor), 1):
                scales[name] = own.to("cpu", torch.float32).numpy()
    # NumPy asks for huge pages for one large block, which spares thousands of page faults.
    free = np.empty(sum(stored[name].numel() for name in scales), np.float32)
    for name in scales:
        codes = stored[name].cpu().numpy()
        matrix, free = free[: codes.size].reshape(codes.shape), free[codes.size :]
        state[name] = torch.from_numpy(np.multiply(codes, scales[name], out=matrix))
    return state


def checksum(stored: Mapping[str, Tensor]) -> str:
    digest = hashlib.sha256()
    for _, tensor in sorted(stored.items()):
        digest.update(tensor.cpu().reshape(-1).view(torch.uint8).numpy().data)
    return digest.hexdigest()
