"""The exact straight-through gradient in O(n) matrix products.

The published recurrence sends gradient to every candidate at every layer, through its score.
Autograd over the chart would miss that, since a candidate there is composed only once. But a
score is one number, so each candidate's share at each layer is a multiple of one fixed vector,
which is computed once. `docs/algorithms.md` derives the rest.
"""

import torch
from torch import Tensor
from torch.linalg import vecdot

from treewise.nn.binary_cell import N_GATES, CellDerivative
from treewise.nn.gumbel.chart import Chart, Layer


def chart_gradients(
    chart: Chart,
    temperature: float | None,
    node_grad: Tensor,
    offer_grad: Tensor,
    weight: Tensor,
    query: Tensor,
) -> tuple[Tensor, Tensor, Tensor, Tensor]:
    """From the gradient on the trees' h, `(n_nodes, width)`, to leaves, weight, bias and query.

    With no `temperature`, the merges were not sampled and count as constants. `offer_grad` is
    that on the offer scores, or empty.
    """
    first, states = chart.first_candidate, chart.states[: chart.n_rows]
    direct_grad = torch.zeros_like(states[:, 0]).index_copy_(0, chart.node_rows, node_grad)
    state_grad = torch.zeros_like(states)
    if not chart.layers:  # only one-word sentences
        state_grad[:, 0] = direct_grad
        zeros = torch.zeros_like
        return state_grad[1:], zeros(weight), zeros(weight[:, 0]), zeros(query)

    children = chart.children[first : chart.n_rows]
    child_hidden, child_cells = chart.child_states(children)
    gates = chart.gates[: len(children)].unflatten(1, (N_GATES, -1))
    cell = CellDerivative(gates, child_cells, states[first:, 1], weight)
    score_by_gates, score_by_children = cell.pull_back(slice(None), query, 0.0)

    total_score_grad = states.new_zeros(len(children))
    merge_gradients = []
    padded = torch.nn.functional.pad(offer_grad, (0, 1))
    direct = (
        [padded[places].flatten() for places in chart.offer_places()] if len(offer_grad) else []
    )
    for layer in reversed(chart.layers):
        state_grad[:, 0].index_add_(0, layer.merged, direct_grad[layer.merged])
        merged = layer.merged - first
        gate_grad, merged_child_grad = cell.pull_back(merged, *state_grad[layer.merged].unbind(1))
        merge_gradients.append((merged, gate_grad))
        if temperature is not None:
            offered, grad = _score_gradient(chart, layer, state_grad, direct_grad, temperature)
            grad += direct.pop() if direct else 0
            total_score_grad.index_add_(0, offered, grad)
            child_grad = score_by_children.index_select(0, offered).mul_(grad.view(-1, 1, 1, 1))
            state_grad.index_add_(0, children[offered].flatten(), child_grad.flatten(0, 1))
        state_grad.index_add_(0, children[merged].flatten(), merged_child_grad.flatten(0, 1))

    total_gate_grad = score_by_gates.mul_(total_score_grad[:, None])
    for merged, gate_grad in merge_gradients:
        total_gate_grad.index_add_(0, merged, gate_grad)
    leaf_grad = state_grad[1:first]
    leaf_grad[:, 0] += direct_grad[1:first]
    query_grad = total_score_grad @ states[first:, 0]
    return leaf_grad, total_gate_grad.T @ child_hidden, total_gate_grad.sum(0), query_grad


def _score_gradient(
    chart: Chart, layer: Layer, state_grad: Tensor, direct_grad: Tensor, temperature: float
) -> tuple[Tensor, Tensor]:
    """A layer's candidates, numbered from the chart's first, and the gradient on their scores.

    Padding has no probability, and so no gradient, and is counted as the first candidate.
    """
    offered, following = layer.candidates, layer.next_nodes
    # Each place in the next layer could have held the candidate, its left child or its right.
    options = torch.cat([offered[:, :, None], chart.children[offered]], dim=2)
    gains = vecdot(chart.states[options].flatten(3), state_grad[following].flatten(2)[:, :, None])
    as_candidate, as_left, as_right = gains.unbind(2)
    # The node that pooling sees is also a choice, among the next layer's states.
    as_seen = vecdot(direct_grad[layer.merged][:, None], chart.states[:, 0][following])

    # Choosing j also fills every later place from the right. Up to a constant, which the softmax
    # cancels, that is the same as filling every earlier place from the left.
    choice_grad = as_candidate + as_seen - as_left + (as_left - as_right).cumsum(dim=1)
    probabilities = (layer.logits / temperature).softmax(dim=1)
    centred = choice_grad - vecdot(probabilities, choice_grad)[:, None]
    score_grad = probabilities * centred / temperature
    return (offered - chart.first_candidate).clamp_min(0).flatten(), score_grad.flatten()
