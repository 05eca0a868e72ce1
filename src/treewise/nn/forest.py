"""Order the nodes of a forest so that a whole level is computed at once."""

from dataclasses import dataclass

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

Indices = NDArray[np.int64]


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


def cut_into_levels(parent_tensor: Tensor) -> Levels:
    """Take `(n_nodes,)` parents, in any order, with -1 for roots.

    It works in NumPy, which is quicker at such small steps and asks a GPU only once.
    """
    parents = np.array(parent_tensor.tolist(), np.int64)
    depth, root = _depths_and_roots(parents)
    level = depth.max() - depth
    is_root = parents < 0
    is_leaf = np.bincount(parents + 1, minlength=len(parents) + 1)[1:] == 0
    group = 2 * level + is_leaf
    order = group.argsort(kind="stable")
    position = order.argsort()
    counts = np.bincount(group, minlength=2 * (level.max() + 1)).reshape(-1, 2)
    level_sizes = counts.sum(axis=1)
    slot = position - (level_sizes.cumsum() - level_sizes)[level]

    def tensor(indices: Indices) -> Tensor:
        return torch.as_tensor(indices, device=parent_tensor.device)

    return Levels(
        inner=tensor(order[~is_leaf[order]]),
        leaves=tensor(order[is_leaf[order]]),
        inner_counts=counts[:, 0].tolist(),
        leaf_counts=counts[:, 1].tolist(),
        parent_slots=tensor(slot[parents[order]]).split(level_sizes.tolist())[:-1],
        position=tensor(position),
        tree_index=tensor((is_root.cumsum() - 1)[root]),
        roots=tensor(np.flatnonzero(is_root)),
    )


def _depths_and_roots(parents: Indices) -> tuple[Indices, Indices]:
    """Jump to ever more distant ancestors, doubling the distance, so a chain takes log n steps."""
    n_nodes = len(parents)
    for node in np.flatnonzero((parents < -1) | (parents >= n_nodes)):
        raise ValueError(f"node {node} has parent {parents[node]}, outside -1..{n_nodes - 1}")
    is_root = parents < 0
    ancestor = np.where(is_root, np.arange(n_nodes), parents)
    depth = (~is_root).astype(np.int64)
    for _ in range(n_nodes.bit_length() + 1):
        if is_root[ancestor].all():
            return depth, ancestor
        depth, ancestor = depth + depth[ancestor], ancestor[ancestor]
    raise ValueError(f"the parents form a cycle through node {ancestor[~is_root[ancestor]][0]}")
