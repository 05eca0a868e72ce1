"""The exact straight-through gradient of `treewise.nn.gumbel.backward`, on the compiled tables."""

import math
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from treewise.nn.binary_cell import N_GATES
from treewise.nn.compiled.arithmetic import ONE, Array, add, copy, dot, empty, kernel, largest, tanh
from treewise.nn.compiled.gumbel import CompiledChart
from treewise.nn.compiled.gumbel_tables import LEFT, RIGHT, Tables


class _Gradients(NamedTuple):
    direct: Array  # (n_nodes, width), from whatever read the nodes
    offers: Array  # (n_offers,), from whatever read the offer scores, or empty
    states: Array  # (n_nodes, 2 * width) accumulators
    # For each candidate
    gates: Array  # (n_candidates, 5 * width): of its score, until it becomes that of the loss
    score_by_hidden: Array  # (n_candidates, 2 * width), for the left child and the right
    score_by_cells: Array  # (n_candidates, 2 * width)
    totals: Array  # on its score, over all layers
    # For each merge, layer after layer from the last
    merge_gates: Array  # (n_merges, 5 * width)
    merge_candidates: Array
    merge_of: Array  # for each candidate, its merge or -1
    # For each merge of the layer just done
    child_hidden: Array  # (n_sentences, 2 * width)
    scratch: Array  # (2, max_length) in double precision


def compiled_gradients(
    chart: CompiledChart,
    temperature: float | None,
    node_grad: Tensor,
    offer_grad: Tensor,
    weight: Tensor,
    query: Tensor,
) -> tuple[Tensor, Tensor, Tensor, Tensor]:
    """From the gradient on the trees' h, `(n_nodes, width)`, to leaves, weight, bias and query."""
    t = chart.tables
    (n_nodes, width), n_merges, n = node_grad.shape, len(t.current), int(t.n_candidates[0])
    gates, merge_gates = (empty(weight, rows, N_GATES * width) for rows in (n, n_merges))
    by_hidden, by_cells = empty(weight, 2, n, 2 * width)
    child_hidden, totals = weight.new_empty(len(t.lengths), 2 * width), weight.new_zeros(n)
    g = _Gradients(
        direct=node_grad.to(weight.dtype).contiguous().numpy(),
        offers=offer_grad.to(weight.dtype).contiguous().numpy(),
        states=weight.new_zeros(n_nodes, 2 * width).numpy(),
        gates=gates.numpy(),
        score_by_hidden=by_hidden.numpy(),
        score_by_cells=by_cells.numpy(),
        totals=totals.numpy(),
        merge_gates=merge_gates.numpy(),
        merge_candidates=np.empty(n_merges, np.int64),
        merge_of=np.full(n, -1),
        child_hidden=child_hidden.numpy(),
        scratch=np.empty((2, t.lengths.max())),
    )
    _differentiate_scores(t, g, torch.cat([query.detach(), torch.zeros_like(query)]).numpy())
    torch.mm(gates, weight, out=by_hidden)

    start = stop = 0
    for depth in reversed(range(t.lengths.max() - 1)):
        start, stop = stop, _run_layer(t, g, depth, temperature or 0.0, start, stop)
        torch.mm(merge_gates[start:stop], weight, out=child_hidden[: stop - start])
    leaf_grad = weight.new_empty(n_nodes - n_merges, 2, width)
    bias_grad = weight.new_zeros(len(weight))
    _finish(t, g, start, leaf_grad.flatten(1).numpy(), by_hidden.numpy(), bias_grad.numpy())
    query_grad = totals @ torch.from_numpy(t.candidates)[:n, :width]
    return leaf_grad, gates.T @ by_hidden, bias_grad, query_grad


@kernel
def _pull_back(
    t: Tables, candidate: int, state_grad: Array, gate_grad: Array, left: Array, right: Array
) -> None:
    """From a gradient on a candidate's state to that on its gates. Adds to its children's c."""
    width = len(left)
    gate, grad = t.gates[candidate].reshape(N_GATES, width), gate_grad.reshape(N_GATES, width)
    c, c_grad, through = t.candidates[candidate, width:], state_grad[width:], grad[4]
    for k in range(width):
        squashed = tanh(c[k])
        through[k] = c_grad[k] + state_grad[k] * gate[3, k] * (ONE - squashed * squashed)
        grad[3, k] = state_grad[k] * squashed * gate[3, k] * (ONE - gate[3, k])
    for side in range(2):
        old, old_grad = t.states[t.children[candidate, side], width:], right if side else left
        forget, forget_grad = gate[1 + side], grad[1 + side]
        for k in range(width):
            forget_grad[k] = through[k] * old[k] * forget[k] * (ONE - forget[k])
            old_grad[k] += through[k] * forget[k]
    for k in range(width):
        grad[0, k] = through[k] * gate[4, k] * gate[0, k] * (ONE - gate[0, k])
        through[k] *= gate[0, k] * (ONE - gate[4, k] * gate[4, k])


@kernel
def _differentiate_scores(t: Tables, g: _Gradients, score_by_state: Array) -> None:
    width = g.direct.shape[1]
    for candidate, cells in enumerate(g.score_by_cells):
        cells.fill(0)
        _pull_back(t, candidate, score_by_state, g.gates[candidate], cells[:width], cells[width:])


@kernel
def _run_layer(
    t: Tables, g: _Gradients, depth: int, temperature: float, start: int, stop: int
) -> int:
    """Merges `start` to `stop` are the later layer's. Returns where this layer's merges stop."""
    _add_to_children(t, g, start, stop)
    width = g.direct.shape[1]
    for sentence, length in enumerate(t.lengths):
        if depth < length - 1:
            node = t.first_node[sentence] + length + depth
            add(g.states[node], g.direct[node], ONE)
            if temperature:
                offer = t.first_offer[sentence] + depth * (2 * length - 1 - depth) // 2
                _pull_back_choice(t, g, node, offer, length - 1 - depth, temperature)
            candidate = g.merge_candidates[stop] = t.merged[node]
            g.merge_of[candidate] = stop
            left = g.states[t.children[candidate, LEFT], width:]
            right = g.states[t.children[candidate, RIGHT], width:]
            _pull_back(t, candidate, g.states[node], g.merge_gates[stop], left, right)
            stop += 1
    return stop


@kernel
def _pull_back_choice(
    t: Tables, g: _Gradients, node: int, offer: int, n_offers: int, temperature: float
) -> None:
    """Find the gradient on one sentence's scores at one layer, and send it to their children."""
    offers, logits = t.offers[offer:][:n_offers], t.logits[offer:][:n_offers]
    choice_grad, weights = g.scratch[0, :n_offers], g.scratch[1, :n_offers]
    side, running, total, peak = LEFT, 0.0, 0.0, largest(logits)
    for position, candidate in enumerate(offers):
        following = t.children[candidate, side]
        if candidate == t.merged[node]:
            side, following = RIGHT, node
        grad = g.states[following]
        as_candidate = dot(grad, t.candidates[candidate]) + dot(g.direct[node], t.states[following])
        as_left = dot(grad, t.states[t.children[candidate, LEFT]])
        running += as_left - dot(grad, t.states[t.children[candidate, RIGHT]])
        choice_grad[position] = as_candidate - as_left + running
        weights[position] = math.exp((logits[position] - peak) / temperature)
        total += weights[position]

    mean, width = dot(weights, choice_grad) / total, g.direct.shape[1]
    for position, candidate in enumerate(offers):
        sampled = weights[position] / total * (choice_grad[position] - mean) / temperature
        score_grad = g.totals.dtype.type(
            sampled + (g.offers[offer + position] if len(g.offers) else 0)
        )
        g.totals[candidate] += score_grad
        for side in range(2):
            target, part = g.states[t.children[candidate, side]], side * width
            add(target, g.score_by_hidden[candidate, part : part + width], score_grad)
            add(target[width:], g.score_by_cells[candidate, part : part + width], score_grad)


@kernel
def _add_to_children(t: Tables, g: _Gradients, start: int, stop: int) -> None:
    width = g.direct.shape[1]
    for index, candidate in enumerate(g.merge_candidates[start:stop]):
        add(g.states[t.children[candidate, LEFT]], g.child_hidden[index, :width], ONE)
        add(g.states[t.children[candidate, RIGHT]], g.child_hidden[index, width:], ONE)


@kernel
def _finish(
    t: Tables, g: _Gradients, start: int, leaf_grad: Array, inputs: Array, bias_grad: Array
) -> None:
    """Complete each candidate's gate gradient, and gather its children's h into `inputs`."""
    width = g.direct.shape[1]
    _add_to_children(t, g, start, len(g.merge_candidates))
    for candidate, row in enumerate(g.gates):
        total = g.totals[candidate]
        for k in range(len(row)):
            row[k] *= total
        if g.merge_of[candidate] >= 0:
            add(row, g.merge_gates[g.merge_of[candidate]], ONE)
        add(bias_grad, row, ONE)
        copy(inputs[candidate, :width], t.states[t.children[candidate, LEFT]])
        copy(inputs[candidate, width:], t.states[t.children[candidate, RIGHT]])
    for sentence, length in enumerate(t.lengths):
        for position in range(length):
            leaf = t.first_gap[sentence] + sentence + position
            node = t.first_node[sentence] + position
            copy(leaf_grad[leaf], g.states[node])
            add(leaf_grad[leaf], g.direct[node], ONE)
