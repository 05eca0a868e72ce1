"""Matrices at a byte a number, with a scale for each row."""

import torch
from torch import Tensor


def quantise(matrix: Tensor) -> tuple[Tensor, Tensor]:
    """`(n_rows, width)` to int8 codes of that shape, and `(n_rows, 1)` scales."""
    scales = matrix.abs().amax(dim=1, keepdim=True).clamp_min(1e-12) / 127
    return (matrix / scales).round_().to(torch.int8), scales
