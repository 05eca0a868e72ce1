"""Order the nodes of a forest so that a whole level is computed at once."""

from dataclasses import dataclass

import torch
from torch import Tensor

from treewise.nn.segments import inverse_permutation, segment_starts


@dataclass(frozen=True)
class Levels:
    """A forest cut by depth, deepest first, so that each level's children are the level before.

    Within a level, the inner nodes come first and the leaves after them.
    """

    inner: Tensor  # (n_inner,) nodes, level after level
    leaves: Tensor  # (n_leaves,) nodes, level after level
    inner_counts: list[int]  # for each level; the first is 0
    leaf_counts: list[int]
    parent_slots: tuple[Tensor, ...]  # for each level but the roots: the parents' places in theirs
    position: Tensor  # (n_nodes,) each node's place when the levels are joined end to end
    tree_index: Tensor  # (n_nodes,) trees are numbered in the order of their roots
    roots: Tensor  # (n_trees,) nodes


def cut_into_levels(parents: Tensor) -> Levels:
    """`parents` is `(n_nodes,)`, in any order, with -1 for roots."""
    depth, root = _depths_and_roots(parents)
    level = depth.max() - depth
    is_root = parents < 0
    is_leaf = (parents + 1).bincount(minlength=len(parents) + 1)[1:] == 0
    group = 2 * level + is_leaf
    order = group.argsort(stable=True)
    position = inverse_permutation(order)
    counts = group.bincount(minlength=2 * (int(level.max()) + 1)).view(-1, 2)
    level_sizes = counts.sum(dim=1)
    slot = position - segment_starts(level_sizes)[level]
    return Levels(
        inner=order[~is_leaf[order]],
        leaves=order[is_leaf[order]],
        inner_counts=counts[:, 0].tolist(),
        leaf_counts=counts[:, 1].tolist(),
        parent_slots=slot[parents[order]].split(level_sizes.tolist())[:-1],
        position=position,
        tree_index=(is_root.cumsum(0) - 1)[root],
        roots=is_root.nonzero()[:, 0],
    )


def _depths_and_roots(parents: Tensor) -> tuple[Tensor, Tensor]:
    """Jump to ever more distant ancestors, doubling the distance, so a chain takes log n steps."""
    n_nodes = len(parents)
    stray = ((parents < -1) | (parents >= n_nodes)).nonzero()
    if len(stray):
        node = int(stray[0])
        raise ValueError(f"node {node} has parent {int(parents[node])}, outside -1..{n_nodes - 1}")
    is_root = parents < 0
    ancestor = torch.where(is_root, torch.arange(n_nodes, device=parents.device), parents)
    depth = (~is_root).long()
    for _ in range(n_nodes.bit_length() + 1):
        if is_root[ancestor].all():
            return depth, ancestor
        depth, ancestor = depth + depth[ancestor], ancestor[ancestor]
    raise ValueError(
        f"the parents form a cycle through node {int(ancestor[~is_root[ancestor]][0])}"
    )
