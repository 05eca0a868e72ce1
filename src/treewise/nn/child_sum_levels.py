"""The recurrent part of the child-sum layer, a level at a time in plain torch."""

from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn.functional import linear

from treewise.nn.forest import Levels
from treewise.nn.segments import segment_softmax, segment_sum

_UNUSED = torch.empty(0, 0)


class Inputs(NamedTuple):
    """The features' part of each gate, in the order of `Levels`, and the recurrent weights."""

    leaf_gates: Tensor  # (n_leaves, 3 * width): input, output, update
    inner_gates: Tensor  # (n_inner, 3 * width)
    forget: Tensor  # (n_inner, width)
    gates_weight: Tensor  # (3 * width, width)
    forget_weight: Tensor  # (width, width)
    # Only for attention
    contexts: Tensor = _UNUSED  # (n_inner, width)
    match_weight: Tensor = _UNUSED  # (width, width)
    score_weight: Tensor = _UNUSED  # (1, width)
    summary_weight: Tensor = _UNUSED  # (width, width)
    summary_bias: Tensor = _UNUSED  # (width,)

    @property
    def is_attentive(self) -> bool:
        return len(self.match_weight) > 0


def compose_levels(levels: Levels, x: Inputs) -> tuple[Tensor, Tensor]:
    """Each node's h, `(n_nodes, width)`, and its parent's attention on it, level after level."""
    leaf_hidden, leaf_cells = (part.split(levels.leaf_counts) for part in _cell(x.leaf_gates, 0))
    gates, forgets = x.inner_gates.split(levels.inner_counts), x.forget.split(levels.inner_counts)
    contexts = x.contexts.split(levels.inner_counts) if x.is_attentive else ()

    hidden, cells = leaf_hidden[0], leaf_cells[0]
    states, weights = [hidden], []
    for level, slots in enumerate(levels.parent_slots, start=1):
        n_parents = levels.inner_counts[level]
        if x.is_attentive:
            matches = linear(hidden, x.match_weight) + contexts[level].index_select(0, slots)
            attention = segment_softmax(linear(matches.tanh(), x.score_weight), slots, n_parents)
            mean = segment_sum(attention * hidden, slots, n_parents)
            children = linear(mean, x.summary_weight, x.summary_bias).tanh()
            weights.append(attention[:, 0])
        else:
            children = segment_sum(hidden, slots, n_parents)
        forget = forgets[level].index_select(0, slots) + linear(hidden, x.forget_weight)
        remembered = segment_sum(forget.sigmoid() * cells, slots, n_parents)
        hidden, cells = _cell(gates[level] + linear(children, x.gates_weight), remembered)
        hidden = torch.cat([hidden, leaf_hidden[level]])
        cells = torch.cat([cells, leaf_cells[level]])
        states.append(hidden)
    return torch.cat(states), torch.cat([*weights, hidden.new_ones(len(levels.roots))])


def _cell(gates: Tensor, remembered: Tensor | float) -> tuple[Tensor, Tensor]:
    """From `(n, 3 * width)` gates and the children's kept memory to h and c, each `(n, width)`."""
    input_gate, output_gate, update = gates.chunk(3, dim=1)
    cells = input_gate.sigmoid() * update.tanh() + remembered
    return output_gate.sigmoid() * cells.tanh(), cells
