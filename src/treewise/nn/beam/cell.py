"""A beam tree's weights: the cell that joins two nodes, and the scorer of a merge."""

import torch
from torch import Tensor, nn

_CELL_WIDENING = 4
_SCORER_WIDTH = 64


class GatedRecursiveCell(nn.Module):
    """A gated sum of two children and a new state, normalised (Shen et al. 2019).

    SiLU stands in for the published GELU, whose CPU kernel is set up again for each new shape.
    """

    def __init__(self, width: int) -> None:
        super().__init__()
        inner = _CELL_WIDENING * width
        self.gates = nn.Sequential(
            nn.Linear(2 * width, inner), nn.SiLU(), nn.Linear(inner, 4 * width)
        )
        self.norm = nn.LayerNorm(width)

    def forward(self, children: Tensor) -> Tensor:
        """`(n_nodes, 2, width)` to `(n_nodes, width)`."""
        gates, new = self.gates(children.flatten(1)).unflatten(1, (4, -1)).split([3, 1], dim=1)
        return self.norm((gates.sigmoid() * torch.cat([children, new], dim=1)).sum(dim=1))


class MergeScorer(nn.Module):
    """It reads the children, not their parent, so only the merges that are made need the cell."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.score = nn.Sequential(
            nn.Linear(2 * width, _SCORER_WIDTH), nn.SiLU(), nn.Linear(_SCORER_WIDTH, 1, bias=False)
        )

    def forward(self, children: Tensor) -> Tensor:
        """`(n_merges, 2, width)` to `(n_merges,)`."""
        return self.score(children.flatten(1))[:, 0]
