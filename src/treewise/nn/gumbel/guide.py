"""A loss that draws merges toward reference trees.

A reference tree is given as the depth at which it divides each two neighbouring leaves. A merge is
right if no open gap beside it is deeper. That holds after a wrong merge too, so the layer can learn
from the trees that it samples.

Each layer adds `−log Σ softmax(z)` over the right merges, from scores `z` without noise.
"""

from collections.abc import Iterator, Sequence

import torch
from torch import Tensor

from treewise.nn.composition import Composition
from treewise.nn.segments import segment_softmax, segment_sum


def guide_loss(trees: Composition, depths: Sequence[Sequence[int]]) -> Tensor:
    """The sum, over the merges of the trees that have `depths`, of `-log P(a right merge)`."""
    assert trees.offer_scores is not None
    parents, sizes = trees.parents.tolist(), trees.tree_index.bincount().tolist()
    offers: list[int] = []
    layers: list[int] = []
    is_right: list[bool] = []
    first_node = first_offer = n_layers = 0
    for size, reference in zip(sizes, depths, strict=True):
        n_offers = (size + 1) * (size - 1) // 8
        if reference:
            offers += range(first_offer, first_offer + n_offers)
            own = [parent - first_node for parent in parents[first_node : first_node + size]]
            for rights in _right_merges(own, reference):
                is_right += rights
                layers += [n_layers] * len(rights)
                n_layers += 1
        first_node, first_offer = first_node + size, first_offer + n_offers

    scores = trees.offer_scores
    index, layer = (
        torch.tensor(x, dtype=torch.long, device=scores.device) for x in (offers, layers)
    )
    probabilities = segment_softmax(scores.index_select(0, index)[:, None], layer, n_layers)[:, 0]
    right = segment_sum(probabilities * scores.new_tensor(is_right), layer, n_layers)
    return -right.clamp_min(torch.finfo(right.dtype).tiny).log().sum()


def _right_merges(parents: list[int], depths: Sequence[int]) -> Iterator[list[bool]]:
    """For each layer of one tree, whether each of its candidates was right."""
    nodes, gaps = list(range(len(depths) + 1)), list(depths)
    for new in range(len(nodes), len(parents)):
        around = zip([-1, *gaps], gaps, [*gaps[1:], -1], strict=False)
        yield [before <= depth >= after for before, depth, after in around]
        choice = [parents[node] for node in nodes].index(new)
        nodes[choice : choice + 2] = [new]
        del gaps[choice]
