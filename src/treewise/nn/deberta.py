"""The DeBERTa-v3 encoder (He et al. 2021, 2023), so that the default model needs only torch.

A piece has no position of its own. Attention adds two terms to each score instead: the query
against the key of the distance between the two pieces, and the key against that distance's query.
"""

import math
from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn.functional import gelu, scaled_dot_product_attention


@dataclass(frozen=True, kw_only=True)
class DebertaSizes:
    """Named as in a Hugging Face config."""

    vocab_size: int
    hidden_size: int
    intermediate_size: int
    num_hidden_layers: int
    num_attention_heads: int
    position_buckets: int
    max_position_embeddings: int
    layer_norm_eps: float
    hidden_dropout_prob: float


class DebertaLayer(nn.Module):
    def __init__(self, sizes: DebertaSizes) -> None:
        super().__init__()
        width, self.n_heads = sizes.hidden_size, sizes.num_attention_heads
        self.scale = (3 * width / self.n_heads) ** -0.5  # a score is the sum of three products
        self.project = nn.Linear(width, 3 * width)  # queries, keys and values
        self.merge = nn.Linear(width, width)
        self.attention_norm = nn.LayerNorm(width, sizes.layer_norm_eps)
        self.widen = nn.Linear(width, sizes.intermediate_size)
        self.narrow = nn.Linear(sizes.intermediate_size, width)
        self.output_norm = nn.LayerNorm(width, sizes.layer_norm_eps)
        self.dropout = nn.Dropout(sizes.hidden_dropout_prob)

    def by_head(self, states: Tensor) -> tuple[Tensor, ...]:
        """`(..., n, width)` to queries, keys and values, each `(..., n_heads, n, head_width)`."""
        return (
            self.project(states).unflatten(-1, (3, self.n_heads, -1)).transpose(-4, -2).unbind(-3)
        )

    def forward(self, states: Tensor, mask: Tensor, distances: Tensor, buckets: Tensor) -> Tensor:
        """`(n_rows, n_pieces, width)` to the same.

        Args:
            mask: `(n_rows, n_pieces)`, false for padding.
            distances: `(n_buckets, width)`.
            buckets: `(n_pieces, n_pieces)`, the row of `distances` for each query and key.
        """
        queries, keys, values = self.by_head(states)
        distance_queries, distance_keys, _ = self.by_head(distances)
        index = buckets.expand(*queries.shape[:2], -1, -1)
        by_query = torch.einsum("rhpw,hbw->rhpb", queries, distance_keys).gather(3, index)
        by_key = torch.einsum("rhpw,hbw->rhpb", keys, distance_queries).gather(3, index.mT).mT
        bias = ((by_query + by_key) * self.scale).masked_fill(~mask[:, None, None], -torch.inf)
        mixed = scaled_dot_product_attention(
            queries, keys, values, bias, self.dropout.p * self.training, scale=self.scale
        )
        merged = self.merge(mixed.transpose(1, 2).flatten(2))
        states = self.attention_norm(states + self.dropout(merged))
        return self.output_norm(states + self.dropout(self.narrow(gelu(self.widen(states)))))


class Deberta(nn.Module):
    def __init__(self, sizes: DebertaSizes) -> None:
        super().__init__()
        self.sizes, width = sizes, sizes.hidden_size
        self.pieces = nn.Embedding(sizes.vocab_size, width)
        self.piece_norm = nn.LayerNorm(width, sizes.layer_norm_eps)
        self.distances = nn.Embedding(2 * sizes.position_buckets, width)
        self.distance_norm = nn.LayerNorm(width, sizes.layer_norm_eps)
        self.dropout = nn.Dropout(sizes.hidden_dropout_prob)
        self.layers = nn.ModuleList(DebertaLayer(sizes) for _ in range(sizes.num_hidden_layers))

    def get_input_embeddings(self) -> nn.Module:
        """Named as Hugging Face's encoders name it."""
        return self.pieces

    def bucket_of(self, distances: Tensor) -> Tensor:
        """A query's place less a key's. Far distances share buckets, on a logarithmic scale."""
        n_buckets, longest = self.sizes.position_buckets, self.sizes.max_position_embeddings - 1
        near, size = n_buckets // 2, distances.abs()
        share = (size.clamp_min(near) / near).log() / math.log(longest / near)
        steps = size.clamp_max(near) + (share * (near - 1)).ceil().long()
        return (n_buckets + distances.sign() * steps).clamp(0, 2 * n_buckets - 1)

    @property
    def n_frozen_layers(self) -> int:
        """How many layers from the bottom, with all that they rest on, are not being trained."""
        below = (self.pieces, self.piece_norm, self.distances, self.distance_norm)
        parts = (nn.ModuleList(below), *self.layers)
        is_trained = [any(weight.requires_grad for weight in part.parameters()) for part in parts]
        return max([*is_trained, True].index(True) - 1, 0)

    def forward(self, ids: Tensor, mask: Tensor) -> Tensor:
        """Two of `(n_rows, n_pieces)` to `(n_rows, n_pieces, width)`."""
        return self.from_layer(0, self.dropout(self.piece_norm(self.pieces(ids))), mask)

    def from_layer(self, first: int, states: Tensor, mask: Tensor) -> Tensor:
        """From the `(n_rows, n_pieces, width)` that go into layer `first` to the last layer's."""
        places = torch.arange(states.shape[1])
        used, buckets = self.bucket_of(places[:, None] - places).unique(return_inverse=True)
        distances = self.distance_norm(self.distances(used.to(states.device)))
        for layer in self.layers[first:]:
            states = layer(states, mask, distances, buckets.to(states.device))
        return states
