"""Compiled `treewise.nn.child_sum_levels`: the matrix products, forward and backward."""

from collections.abc import Iterator
from itertools import accumulate
from typing import Any, NamedTuple

import torch
from torch import Tensor

from treewise.nn.child_sum_levels import Inputs, compose_levels
from treewise.nn.compiled import child_sum_kernels as kernels
from treewise.nn.compiled.arithmetic import Array, transposed
from treewise.nn.forest import Levels


class _Level(NamedTuple):
    nodes: slice  # its inner nodes, then its leaves
    inner: slice  # among all inner nodes
    leaves: slice  # among all leaves


class _Tables(NamedTuple):
    """What the forward pass keeps, or the gradients on the same."""

    hidden: Tensor  # (n_nodes, width)
    cells: Tensor  # (n_nodes, width)
    attention: Tensor  # (n_nodes,) the parent's attention
    edges: Tensor  # (n_children, width) forget gates, then as many columns of attention's matches
    means: Tensor  # (n_inner, width) the sum of the children, weighted if there is attention
    summaries: Tensor  # (n_inner, width); the same tensor if there is no attention
    inner_gates: Tensor
    leaf_gates: Tensor


def compiled_levels(levels: Levels, x: Inputs) -> tuple[Tensor, Tensor]:
    """As `compose_levels`. If gradients are off, it overwrites the gates in `x`."""
    if torch.is_grad_enabled():
        return _ComposeLevels.apply(levels, *x)
    tables = _forward(levels, Inputs(*(t.detach() for t in x)), in_place=True)
    return tables.hidden, tables.attention


class _ComposeLevels(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, levels: Levels, *tensors: Tensor) -> tuple[Tensor, Tensor]:
        ctx.save_for_backward(*tensors)
        ctx.levels, ctx.tables = levels, _forward(levels, Inputs(*(t.detach() for t in tensors)))
        return ctx.tables.hidden.detach(), ctx.tables.attention.detach()

    @staticmethod
    def backward(ctx: Any, *grads: Tensor) -> tuple[Tensor | None, ...]:
        inputs = Inputs(*ctx.saved_tensors)
        if torch.is_grad_enabled():  # for second derivatives
            wanted = [tensor for tensor in inputs if tensor.requires_grad]
            states, attention = compose_levels(ctx.levels, inputs)
            total = (states * grads[0]).sum()
            total += (attention * grads[1]).sum() if inputs.is_attentive else 0
            found = iter(torch.autograd.grad(total, wanted, create_graph=True, allow_unused=True))
            return None, *(next(found) if tensor.requires_grad else None for tensor in inputs)
        return None, *_backward(
            ctx.levels, Inputs(*(t.detach() for t in inputs)), ctx.tables, *grads
        )


def _forward(levels: Levels, x: Inputs, *, in_place: bool = False) -> _Tables:
    gates = [each if in_place else each.clone() for each in (x.inner_gates, x.leaf_gates)]
    t = _allocate(levels, x, *gates)
    edge_weight, gates_weight = transposed(_edge_weight(x)), transposed(x.gates_weight)
    summary_weight = transposed(x.summary_weight) if x.is_attentive else x.summary_weight
    a, given, scratch = _arrays(t), _arrays(x), t.attention.new_empty(2, len(t.means)).numpy()
    steps = list(_steps(levels))
    for below, level, slots in zip(
        [None, *steps], steps, [None, *levels.parent_slots], strict=False
    ):
        inner = level.inner
        if below is not None and slots is not None:
            children, edges = below.nodes, a.edges[below.nodes]
            torch.mm(t.hidden[children], edge_weight, out=t.edges[children])
            if x.is_attentive:
                score = given.score_weight[0]
                kernels.attend(
                    edges,
                    slots.numpy(),
                    given.contexts[inner],
                    score,
                    a.attention[children],
                    scratch,
                )
            states = a.hidden[children], a.cells[children], a.attention[children]
            sums = a.means[inner], a.cells[level.nodes]
            kernels.gather(edges, slots.numpy(), given.forget[inner], *states, *sums)
            if x.is_attentive:
                torch.addmm(x.summary_bias, t.means[inner], summary_weight, out=t.summaries[inner])
                t.summaries[inner].tanh_()
            t.inner_gates[inner].addmm_(t.summaries[inner], gates_weight)
        own = a.inner_gates[inner], a.leaf_gates[level.leaves]
        kernels.apply_cells(*own, a.hidden[level.nodes], a.cells[level.nodes])
    return t


def _backward(
    levels: Levels, x: Inputs, t: _Tables, hidden_grad: Tensor, attention_grad: Tensor
) -> tuple[Tensor | None, ...]:
    g = _allocate(levels, x, torch.empty_like(x.inner_gates), torch.empty_like(x.leaf_gates))
    g.hidden.copy_(hidden_grad)
    g.attention.copy_(attention_grad)
    width, edge_weight = x.forget_weight.shape[1], _edge_weight(x)
    by_parent = t.edges.new_zeros(len(t.means), t.edges.shape[1])  # on `forget` and `contexts`
    score_grad, centres = t.edges.new_zeros(1, width), t.edges.new_zeros(len(t.means)).numpy()
    a, d, given = _arrays(t), _arrays(g), _arrays(x)
    steps = list(_steps(levels))
    for index, level in reversed(list(enumerate(steps))):
        nodes, inner, leaves = level
        gates = (
            a.inner_gates[inner],
            a.leaf_gates[leaves],
            d.inner_gates[inner],
            d.leaf_gates[leaves],
        )
        kernels.pull_back_cells(*gates, a.cells[nodes], d.hidden[nodes], d.cells[nodes])
        if not index:
            break
        children, slots = steps[index - 1].nodes, levels.parent_slots[index - 1].numpy()
        torch.mm(g.inner_gates[inner], x.gates_weight, out=g.summaries[inner])
        edges = a.edges[children], d.edges[children], slots, by_parent.numpy()[inner]
        if x.is_attentive:
            g.summaries[inner].mul_(1 - t.summaries[inner].square())
            torch.mm(g.summaries[inner], x.summary_weight, out=g.means[inner])
            scores = (
                given.score_weight[0],
                score_grad.numpy()[0],
                a.attention[children],
                d.attention[children],
            )
            kernels.pull_back_attention(
                *edges, *scores, a.hidden[children], d.means[inner], centres[inner]
            )
        own = a.cells[children], a.attention[children], d.hidden[children], d.cells[children]
        kernels.scatter(*edges, *own, d.means[inner], d.cells[nodes])
        g.hidden[children].addmm_(g.edges[children], edge_weight)

    edge_grad = g.edges.T @ t.hidden[: len(t.edges)]
    gates_grad = g.inner_gates.T @ t.summaries
    plain = g.leaf_gates, g.inner_gates, by_parent[:, :width], gates_grad, edge_grad[:width]
    if not x.is_attentive:
        return *plain, *[None] * (len(x) - len(plain))
    summary_grads = g.summaries.T @ t.means, g.summaries.sum(0)
    return *plain, by_parent[:, width:], edge_grad[width:], score_grad, *summary_grads


def _edge_weight(x: Inputs) -> Tensor:
    return torch.cat([x.forget_weight, x.match_weight]) if x.is_attentive else x.forget_weight


def _allocate(levels: Levels, x: Inputs, inner_gates: Tensor, leaf_gates: Tensor) -> _Tables:
    n_nodes, (n_inner, width), like = len(levels.position), x.forget.shape, x.forget
    means = like.new_zeros(n_inner, width)
    return _Tables(
        hidden=like.new_empty(n_nodes, width),
        cells=like.new_zeros(n_nodes, width),
        attention=like.new_ones(n_nodes),
        edges=like.new_empty(n_nodes - len(levels.roots), width * (1 + x.is_attentive)),
        means=means,
        summaries=torch.empty_like(means) if x.is_attentive else means,
        inner_gates=inner_gates,
        leaf_gates=leaf_gates,
    )


def _arrays(tensors: _Tables | Inputs) -> Any:
    arrays: list[Array] = [tensor.contiguous().numpy() for tensor in tensors]
    return type(tensors)(*arrays)  # type: ignore[arg-type]


def _steps(levels: Levels) -> Iterator[_Level]:
    inner, leaves = (
        list(accumulate(c, initial=0)) for c in (levels.inner_counts, levels.leaf_counts)
    )
    for a, b, c, d in zip(inner, inner[1:], leaves, leaves[1:], strict=False):
        yield _Level(slice(a + c, b + d), slice(a, b), slice(c, d))
