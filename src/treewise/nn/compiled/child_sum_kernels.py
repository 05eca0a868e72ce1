"""One level of the child-sum layer, between its matrix products.

`edges` has a row for each child: its forget gate and, if there is attention, its match with its
parent's context. `slots` gives each child's parent, as a row of the level above.
"""

import math

from treewise.nn.compiled.arithmetic import ONE, Array, activate, add, dot, kernel, tanh


@kernel
def attend(
    edges: Array, slots: Array, contexts: Array, score: Array, attention: Array, scratch: Array
) -> None:
    width = len(score)
    peaks, totals = scratch[0, : len(contexts)], scratch[1, : len(contexts)]
    peaks.fill(-math.inf)
    totals.fill(0)
    for child, slot in enumerate(slots):
        match = edges[child, width:]
        add(match, contexts[slot], ONE)
        activate(match, 0)
        attention[child] = dot(score, match)
        peaks[slot] = max(peaks[slot], attention[child])
    for child, slot in enumerate(slots):
        attention[child] = math.exp(attention[child] - peaks[slot])
        totals[slot] += attention[child]
    for child, slot in enumerate(slots):
        attention[child] /= totals[slot]


@kernel
def gather(
    edges: Array,
    slots: Array,
    forget: Array,
    hidden: Array,
    cells: Array,
    attention: Array,
    means: Array,
    parent_cells: Array,
) -> None:
    width = hidden.shape[1]
    for child, slot in enumerate(slots):
        gate, own, remembered = edges[child, :width], cells[child], parent_cells[slot]
        add(gate, forget[slot], ONE)
        activate(gate, width)
        for k in range(width):
            remembered[k] += gate[k] * own[k]
        add(means[slot], hidden[child], attention[child])


@kernel
def apply_cells(inner: Array, leaves: Array, hidden: Array, cells: Array) -> None:
    """Activate a level's gates, `inner` and then `leaves`. `cells` holds what is remembered."""
    width = hidden.shape[1]
    for node in range(len(hidden)):
        row = inner[node] if node < len(inner) else leaves[node - len(inner)]
        activate(row, 2 * width)
        gate, h, c = row.reshape(3, width), hidden[node], cells[node]
        for k in range(width):
            c[k] += gate[0, k] * gate[2, k]
            h[k] = gate[1, k] * tanh(c[k])


@kernel
def pull_back_cells(
    inner: Array,
    leaves: Array,
    inner_grad: Array,
    leaf_grad: Array,
    cells: Array,
    hidden_grad: Array,
    cell_grad: Array,
) -> None:
    width = cells.shape[1]
    for node in range(len(cells)):
        leaf = node - len(inner)
        gate = (inner[node] if leaf < 0 else leaves[leaf]).reshape(3, width)
        grad = (inner_grad[node] if leaf < 0 else leaf_grad[leaf]).reshape(3, width)
        c, h_grad, c_grad = cells[node], hidden_grad[node], cell_grad[node]
        for k in range(width):
            squashed = tanh(c[k])
            c_grad[k] += h_grad[k] * gate[1, k] * (ONE - squashed * squashed)
            grad[1, k] = h_grad[k] * squashed * gate[1, k] * (ONE - gate[1, k])
        for k in range(width):
            grad[0, k] = c_grad[k] * gate[2, k] * gate[0, k] * (ONE - gate[0, k])
            grad[2, k] = c_grad[k] * gate[0, k] * (ONE - gate[2, k] * gate[2, k])


@kernel
def pull_back_attention(
    edges: Array,
    edge_grad: Array,
    slots: Array,
    by_parent: Array,
    score: Array,
    score_grad: Array,
    attention: Array,
    attention_grad: Array,
    hidden: Array,
    mean_grad: Array,
    centres: Array,
) -> None:
    """`centres` starts as a zero for each parent."""
    width = len(score)
    for child, slot in enumerate(slots):
        attention_grad[child] += dot(mean_grad[slot], hidden[child])
        centres[slot] += attention[child] * attention_grad[child]
    for child, slot in enumerate(slots):
        through = attention[child] * (attention_grad[child] - centres[slot])
        match, grad = edges[child, width:], edge_grad[child, width:]
        for k in range(width):
            grad[k] = through * score[k] * (ONE - match[k] * match[k])
        add(score_grad, match, through)
        add(by_parent[slot, width:], grad, ONE)


@kernel
def scatter(
    edges: Array,
    edge_grad: Array,
    slots: Array,
    by_parent: Array,
    cells: Array,
    attention: Array,
    hidden_grad: Array,
    cell_grad: Array,
    mean_grad: Array,
    parent_cell_grad: Array,
) -> None:
    """The reverse of `gather`."""
    width = cells.shape[1]
    for child, slot in enumerate(slots):
        gate, grad, above = edges[child], edge_grad[child, :width], parent_cell_grad[slot]
        c, c_grad = cells[child], cell_grad[child]
        for k in range(width):
            grad[k] = above[k] * c[k] * gate[k] * (ONE - gate[k])
            c_grad[k] = above[k] * gate[k]
        add(by_parent[slot], grad, ONE)
        add(hidden_grad[child], mean_grad[slot], attention[child])
