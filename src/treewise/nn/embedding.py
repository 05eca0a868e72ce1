"""Word vectors: trainable rows, followed by frozen rows that take a byte a number."""

import torch
from torch import Tensor, nn

from treewise.nn.int8 import quantise


class WordEmbedding(nn.Module):
    """Frozen rows are int8 in training too, so a saved model answers as the trained one did."""

    frozen_codes: Tensor
    frozen_scales: Tensor

    def __init__(self, *, n_tuned: int, n_frozen: int, width: int) -> None:
        super().__init__()
        self.tuned = nn.Parameter(0.1 * torch.randn(n_tuned, width))
        self.register_buffer("frozen_codes", torch.zeros(n_frozen, width, dtype=torch.int8))
        self.register_buffer("frozen_scales", torch.zeros(n_frozen, 1))

    def set_frozen(self, vectors: Tensor) -> None:
        """Store `(n_frozen, width)` vectors, each with the scale that spans its own range."""
        self.frozen_codes, self.frozen_scales = quantise(vectors)

    def forward(self, word_ids: Tensor) -> Tensor:
        """`(n_tokens,)` to `(n_tokens, width)`."""
        n_tuned = len(self.tuned)
        if len(self.frozen_codes) == 0:
            return self.tuned.index_select(0, word_ids)
        rows = (word_ids - n_tuned).clamp_min(0)
        vectors = self.frozen_codes.index_select(0, rows) * self.frozen_scales[rows]
        tuned_tokens = (word_ids < n_tuned).nonzero()[:, 0]
        tuned_vectors = self.tuned.index_select(0, word_ids[tuned_tokens])
        return vectors.index_copy_(0, tuned_tokens, tuned_vectors)
