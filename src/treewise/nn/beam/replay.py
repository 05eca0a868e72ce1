"""The gradient of a finished search, through only those nodes that its final trees hold."""

from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor, nn
from torch.autograd.function import once_differentiable

from treewise.nn.beam.search import Search, Step


def replay(search: Search, paths: Sequence[Step], leaves: Tensor) -> tuple[Tensor, Tensor, Tensor]:
    """Join the final trees to autograd. A subtree that several of them share counts once.

    Returns:
        The `(n_nodes, width)` states of the leaves and the distinct merges; the place there of
        each row of the search, `(n_rows,)`; and the trees' totals, `(n_sequences, beam_size)`.
    """
    made = torch.cat([step.merges.flatten() for step in paths])
    distinct, inverse = _distinct(search, made)
    heights, by_height = search.heights[distinct].sort(stable=True)
    leaf_rows = torch.arange(1, 1 + len(leaves), device=made.device)
    rows = torch.cat([leaf_rows, distinct[by_height]])
    places = torch.zeros_like(search.heights)
    places[rows] = torch.arange(len(rows), device=made.device)
    places[made] = places[distinct[inverse]]
    levels = places[search.children[rows[len(leaves) :]]].split(heights.bincount()[1:].tolist())
    states = _Nodes.apply(
        search.states[rows], levels, search.cell, leaves, *search.cell.parameters()
    )

    offers = [step.offers for step in paths if step.offers is not None]
    all_offers = torch.cat([each.flatten() for each in offers])
    offered = all_offers.bincount()[1:].nonzero()[:, 0] + 1  # row 0 is padding
    distinct, inverse = _distinct(search, offered)
    children = places[search.children[distinct]]
    fresh = search.scorer(states.index_select(0, children.flatten()).unflatten(0, children.shape))
    scores = search.scores.index_copy(0, offered, fresh[inverse])
    by_step = scores.index_select(0, all_offers)
    totals = torch.zeros_like(search.totals)
    sizes = [each.numel() for each in offers]
    for step, each, own in zip(paths, offers, by_step.split(sizes), strict=True):
        chosen = own.view_as(each).log_softmax(dim=2).gather(2, step.positions[:, :, None])
        totals = totals + nn.functional.pad(chosen[:, :, 0], (0, 0, 0, len(totals) - len(each)))
    return states, places, totals.masked_fill(search.totals.isneginf(), -torch.inf)


def _distinct(search: Search, rows: Tensor) -> tuple[Tensor, Tensor]:
    """One row for each subtree among `rows`, and the place among those of each of `rows`."""
    keys, inverse = search.keys[rows].unique(return_inverse=True)
    return keys.scatter_reduce(0, inverse, rows, "amin", include_self=False), inverse


class _Nodes(torch.autograd.Function):
    """States that the search has found, as a function of the leaves and the cell's weights.

    Plain autograd would allocate a gradient for the whole table at every height of the trees.
    """

    @staticmethod
    def forward(
        ctx: Any, states: Tensor, levels: Sequence[Tensor], cell: nn.Module, *inputs: Tensor
    ) -> Tensor:
        ctx.levels, ctx.cell = levels, cell
        ctx.save_for_backward(states, *inputs[1:])
        return states.clone()

    @staticmethod
    @once_differentiable
    def backward(ctx: Any, grad: Tensor) -> tuple[Tensor | None, ...]:
        states, *saved = ctx.saved_tensors
        names = [name for name, _ in ctx.cell.named_parameters()]
        weights = {n: w.detach().requires_grad_() for n, w in zip(names, saved, strict=True)}
        grad, end = grad.clone(memory_format=torch.contiguous_format), len(states)
        for level in reversed(ctx.levels):
            children = states.index_select(0, level.flatten()).requires_grad_()
            with torch.enable_grad():
                pairs = children.unflatten(0, level.shape)
                parents = torch.func.functional_call(ctx.cell, weights, pairs)
            parents.backward(grad[end - len(level) : end])
            grad.index_add_(0, level.flatten(), children.grad)
            end -= len(level)
        return None, None, None, grad[:end], *(weight.grad for weight in weights.values())
