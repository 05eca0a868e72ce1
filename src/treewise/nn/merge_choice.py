"""How one merge is chosen from a layer's scores."""

import torch
from torch import Tensor

# A matrix product rounds differently in different batches. Were equal candidates ("ha ha ha")
# ranked by that rounding, a sentence's tree would depend on its neighbours.
TIE_TOLERANCE = 1e-4


def first_best(scores: Tensor) -> Tensor:
    """The leftmost of the best positions: `(n_sentences, n_candidates)` to `(n_sentences, 1)`."""
    ceiling = scores.amax(dim=1, keepdim=True) - TIE_TOLERANCE
    return torch.minimum(scores, ceiling).argmax(dim=1, keepdim=True)


def gumbel_noise_like(scores: Tensor) -> Tensor:
    tiny = torch.finfo(scores.dtype).tiny
    return -torch.empty_like(scores).exponential_().clamp_min_(tiny).log_()
