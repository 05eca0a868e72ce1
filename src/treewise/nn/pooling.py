"""Pooling: from the nodes of each tree to one vector."""

from dataclasses import dataclass

import torch
from torch import Tensor, nn

from treewise.nn.composition import Composition
from treewise.nn.segments import segment_layout, segment_softmax, segment_sum


@dataclass(frozen=True)
class Pooled:
    vectors: Tensor  # (n_trees, output_width)
    attention: Tensor | None = None  # (n_nodes, n_hops); each hop sums to 1 over a tree


class Pooling(nn.Module):
    def __init__(self, output_width: int) -> None:
        super().__init__()
        self.output_width = output_width


class RootPooling(Pooling):
    def forward(self, nodes: Composition) -> Pooled:
        return Pooled(nodes.root_states)


class MeanPooling(Pooling):
    def forward(self, nodes: Composition) -> Pooled:
        totals = segment_sum(nodes.states, nodes.tree_index, nodes.n_trees)
        return Pooled(totals / nodes.tree_index.bincount()[:, None])


class StructuralAttention(Pooling):
    """A weighted mean of all the nodes, by `softmax(w · ReLU(W h))` (Sahay et al. 2021)."""

    def __init__(self, width: int) -> None:
        super().__init__(width)
        self.score = nn.Sequential(
            nn.Linear(width, width, bias=False), nn.ReLU(), nn.Linear(width, 1, bias=False)
        )

    def forward(self, nodes: Composition) -> Pooled:
        weights = segment_softmax(self.score(nodes.states), nodes.tree_index, nodes.n_trees)
        return Pooled(segment_sum(weights * nodes.states, nodes.tree_index, nodes.n_trees), weights)


class MultiHopAttention(Pooling):
    """Several weighted means, each through its own projection and a tanh (Chen 2020).

    Each tree's nodes must be consecutive rows.
    """

    def __init__(self, width: int, *, n_hops: int, hop_width: int, dropout: float) -> None:
        super().__init__(n_hops * hop_width)
        self.score = nn.Sequential(
            nn.Dropout(dropout),
            nn.Linear(width, width, bias=False),
            nn.Tanh(),
            nn.Linear(width, n_hops, bias=False),
        )
        self.projections = nn.Parameter(torch.randn(n_hops, width, hop_width) * width**-0.5)

    def forward(self, nodes: Composition) -> Pooled:
        weights = segment_softmax(self.score(nodes.states), nodes.tree_index, nodes.n_trees)
        sizes = nodes.tree_index.bincount()
        hops = _pad(weights, sizes).mT @ _pad(nodes.states, sizes)
        projected = torch.einsum("thi,hio->tho", hops, self.projections)
        return Pooled(projected.tanh().flatten(1), weights)


def _pad(rows: Tensor, sizes: Tensor) -> Tensor:
    """`(n_rows, width)` to `(n_trees, max_size, width)`, filled out with zeros."""
    tree, position = segment_layout(sizes)
    longest = int(sizes.max())
    padded = rows.new_zeros(len(sizes) * longest, rows.shape[1])
    return padded.index_copy_(0, tree * longest + position, rows).unflatten(0, (-1, longest))
