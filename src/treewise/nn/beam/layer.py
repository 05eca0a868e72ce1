"""The beam tree as a torch module.

The search keeps the forests of highest total log-probability. Their roots are averaged, weighted
by the softmax of those totals. A merge and its score are:

    f_l, f_r, i, u = split(W_2 SiLU(W_1 [h_l; h_r] + b_1) + b_2)
    h = LayerNorm(σ(f_l) ⊙ h_l + σ(f_r) ⊙ h_r + σ(i) ⊙ u)
    z = w · SiLU(W_s [h_l; h_r] + b_s)

The cost is linear, but for each forest's `softmax(z)`. Training keeps those, so its memory is
quadratic: about 20 MB for 500 tokens, and 80 MB for 1,000. Lower `batch_size` for long texts.

Beams are distinct forests, which is our addition: copies of one tree would give the scorer no
gradient. Fixed offsets under 0.001 settle ties.
"""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

from treewise.nn.beam.cell import GatedRecursiveCell, MergeScorer
from treewise.nn.beam.replay import replay
from treewise.nn.beam.search import Search, Step
from treewise.nn.composition import Composition
from treewise.nn.latent import without_autocast, without_padding
from treewise.nn.segments import segment_layout


class BeamTree(nn.Module):
    """Builds several binary trees over each sequence, and mixes their roots by their probability
    (Ray Chowdhury and Caragea 2023).

    The mixture gives the scorer a true gradient, where a greedy tree has only an estimate.
    Training samples the beams with Gumbel noise, and evaluation keeps the best.

    Args:
        input_width: The width of the leaves, which are projected and normalised.
        hidden_width: The width of each node.
        beam_size: How many partial trees to keep. With one, the scorer cannot learn.
    """

    def __init__(self, input_width: int, hidden_width: int, *, beam_size: int = 5) -> None:
        super().__init__()
        if beam_size < 1:
            raise ValueError("beam_size must be at least 1")
        self.beam_size = beam_size
        self.leaf = nn.Sequential(nn.Linear(input_width, hidden_width), nn.LayerNorm(hidden_width))
        self.cell = GatedRecursiveCell(hidden_width)
        self.scorer = MergeScorer(hidden_width)

    def forward(self, leaves: Tensor, lengths: Tensor) -> Composition:
        """Compose a batch.

        Args:
            leaves: Padded, `(n_sequences, max_length, input_width)`, or one sequence after
                another, `(n_leaves, input_width)`.
            lengths: `(n_sequences,)`, each at least 1.

        Returns:
            The 2n - 1 nodes of each sequence's likeliest tree: its leaves, then its merges in the
            order made. The state of its root is the mixture.
        """
        lengths = torch.as_tensor(lengths, device="cpu").long()
        leaves = self.leaf(without_padding(leaves, lengths)).to(self.cell.norm.weight.dtype)
        needs_gradient = torch.is_grad_enabled() and any(
            tensor.requires_grad for tensor in (leaves, *self.parameters())
        )
        with without_autocast(leaves.device):
            with torch.no_grad():
                search = Search(leaves, lengths, self.cell, self.scorer, self.beam_size)
                search.run(sample=self.training, keep_offers=needs_gradient)
                paths = list(search.paths())
            states, totals = search.states, search.totals
            places = torch.arange(len(states), device=states.device)
            if not paths:  # every sequence is one leaf
                states, places = leaves, places - 1
            elif needs_gradient:
                states, places, totals = replay(search, paths, leaves)

        trees = _rows_of_trees(search, paths)
        sizes = (2 * lengths - 1).to(states.device)
        tree_index, position = segment_layout(sizes)
        root_rows = sizes.cumsum(0) - 1
        given_order = search.order.argsort().to(states.device)
        roots = states[places[trees[given_order, :, sizes - 1]]]
        root_states = (totals[given_order].softmax(dim=1)[:, :, None] * roots).sum(dim=1)

        sequence = given_order[tree_index]
        rows = trees[sequence, search.best_beams()[sequence], position]
        is_merge = search.heights[rows] > 0
        return Composition(
            states=states.index_select(0, places[rows]).index_copy(0, root_rows, root_states),
            root_states=root_states,
            tree_index=tree_index,
            parents=_parents(search, rows, is_merge),
            merge_scores=search.scores[rows].where(is_merge, 0),
        )


def _rows_of_trees(search: Search, paths: Sequence[Step]) -> Tensor:
    """`(n_sequences, beam_size, 2 * max_length - 1)`: the search's row of each node, padded."""
    first = search.first_leaves
    nodes = torch.arange(2 * len(paths) + 1, device=first.device)
    trees = (first[:, None] + nodes)[:, None].repeat(1, search.beam_size, 1)
    sequences, lengths = torch.arange(len(first), device=first.device), search.lengths.to(first)
    for depth, step in enumerate(reversed(paths)):
        n_open = len(step.merges)
        trees[sequences[:n_open], :, lengths[:n_open] + depth] = step.merges
    return trees


def _parents(search: Search, rows: Tensor, is_merge: Tensor) -> Tensor:
    """For `(n_nodes,)` rows of the search, the place among them of each one's parent, or -1."""
    merges = is_merge.nonzero()
    parents = torch.full_like(search.heights, -1)
    parents[search.children[rows[merges[:, 0]]]] = merges
    return parents[rows]
