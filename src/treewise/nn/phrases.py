"""Heads that label each word of a text, from its own vector or from the phrases that hold it."""

import torch
from torch import Tensor, nn

from treewise.nn.composition import Composition
from treewise.nn.segments import segment_softmax, segment_sum


class WordHead(nn.Module):
    """A plain token classifier."""

    def __init__(self, vector_width: int, n_labels: int) -> None:
        super().__init__()
        self.label = nn.Linear(vector_width, n_labels)

    def forward(self, vectors: Tensor, nodes: Composition | None = None) -> Tensor:
        """`(n_words, vector_width)` to `(n_words, n_labels)` logits."""
        return self.label(vectors)


class NodeHead(nn.Module):
    """Labels every node of a binary tree. A word attends over the nodes from itself to the root."""

    def __init__(self, node_width: int, n_labels: int) -> None:
        super().__init__()
        self.score_and_label = nn.Sequential(
            nn.Linear(node_width, node_width), nn.GELU(), nn.Linear(node_width, 1 + n_labels)
        )

    def forward(self, vectors: Tensor, nodes: Composition) -> Tensor:
        """`(n_words, n_labels)` logits. The words' own vectors reach it through the leaves."""
        words, rows = ancestors(nodes.parents)
        outputs = self.score_and_label(nodes.states).index_select(0, rows)
        weights = segment_softmax(outputs[:, :1], words, len(vectors))
        return segment_sum(weights * outputs[:, 1:], words, len(vectors))


def ancestors(parents: Tensor) -> tuple[Tensor, Tensor]:
    """From `(n_nodes,)` to two of `(n_links,)`: a leaf's number, and a row at or above it."""
    is_leaf = torch.ones_like(parents, dtype=torch.bool)
    is_leaf[parents[parents >= 0]] = False
    rows = [is_leaf.nonzero()[:, 0]]
    leaves = [torch.arange(len(rows[0]), device=parents.device)]
    while (goes_on := (above := parents[rows[-1]]) >= 0).any():
        rows.append(above[goes_on])
        leaves.append(leaves[-1][goes_on])
    return torch.cat(leaves), torch.cat(rows)
