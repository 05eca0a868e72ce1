"""The child-sum Tree-LSTM, plain or attentive, computed a level at a time over a whole forest."""

import torch
from torch import Tensor, nn

from treewise.nn.composition import Composition
from treewise.nn.forest import cut_into_levels
from treewise.nn.segments import segment_softmax, segment_sum


class ChildSumTreeLSTM(nn.Module):
    """Reads trees of any shape from the leaves up (Tai et al. 2015).

    Args:
        input_width: The width of each node's features.
        hidden_width: The width of each node's state.
        context_width: If given, a node attends over its children, guided by a vector of this
            width for each tree, instead of summing them (Zhou et al. 2016; Chen 2020).
    """

    def __init__(
        self, input_width: int, hidden_width: int, *, context_width: int | None = None
    ) -> None:
        super().__init__()
        # Gates are: input, output, update. Leaves have no use for the forget gate, so it is apart.
        self.gates_from_input = nn.Linear(input_width, 3 * hidden_width)
        self.gates_from_children = nn.Linear(hidden_width, 3 * hidden_width, bias=False)
        self.forget_from_input = nn.Linear(input_width, hidden_width)
        self.forget_from_child = nn.Linear(hidden_width, hidden_width, bias=False)
        self.attention = ChildAttention(hidden_width, context_width) if context_width else None
        nn.init.ones_(self.forget_from_input.bias)  # start by remembering

    def forward(
        self, features: Tensor, parents: Tensor, *, context: Tensor | None = None
    ) -> Composition:
        """Compose a forest.

        Args:
            features: `(n_nodes, input_width)`, in any order.
            parents: `(n_nodes,)`, the row of each node's parent, or -1 for a root.
            context: `(n_trees, context_width)`, for an attentive layer.

        Returns:
            The nodes in the order given. Trees are numbered in the order of their roots.
        """
        parents = torch.as_tensor(parents, device=features.device).long()
        if features.dim() != 2 or len(features) == 0 or parents.shape != features.shape[:1]:
            raise ValueError("give features as (n_nodes, input_width) and parents as (n_nodes,)")
        levels = cut_into_levels(parents)
        if (context is None) != (self.attention is None):
            raise ValueError("give a context if, and only if, context_width is set")
        if context is not None and len(context) != len(levels.roots):
            raise ValueError(f"{len(context)} context vectors for {len(levels.roots)} trees")

        # All that depends on the features alone is done in a few large products.
        leaf_gates = self.gates_from_input(features.index_select(0, levels.leaves))
        leaf_hidden, leaf_cells = (x.split(levels.leaf_counts) for x in _apply_cell(leaf_gates, 0))
        inner = features.index_select(0, levels.inner)
        inner_gates = self.gates_from_input(inner).split(levels.inner_counts)
        inner_forget = self.forget_from_input(inner).split(levels.inner_counts)
        if self.attention is not None:
            guides = self.attention.from_context(context)
            guides = guides.index_select(0, levels.tree_index[levels.inner])
            guides = guides.split(levels.inner_counts)

        hidden, cells = leaf_hidden[0], leaf_cells[0]
        states, weights = [hidden], []
        for level, slots in enumerate(levels.parent_slots, start=1):
            n_parents = levels.inner_counts[level]
            if self.attention is None:
                children = segment_sum(hidden, slots, n_parents)
            else:
                children, child_weights = self.attention(hidden, slots, guides[level])
                weights.append(child_weights)
            forget = inner_forget[level].index_select(0, slots) + self.forget_from_child(hidden)
            remembered = segment_sum(forget.sigmoid() * cells, slots, n_parents)
            gates = inner_gates[level] + self.gates_from_children(children)
            hidden, cells = _apply_cell(gates, remembered)
            hidden = torch.cat([hidden, leaf_hidden[level]])
            cells = torch.cat([cells, leaf_cells[level]])
            states.append(hidden)

        nodes = torch.cat(states).index_select(0, levels.position)
        weights.append(nodes.new_ones(len(levels.roots)))
        return Composition(
            states=nodes,
            root_states=nodes.index_select(0, levels.roots),
            tree_index=levels.tree_index,
            parents=parents,
            child_weights=torch.cat(weights)[levels.position] if self.attention else None,
        )


class ChildAttention(nn.Module):
    """Replaces the sum of children: `tanh(W Σ α h + b)`, `α = softmax(w · tanh(M h + U s))`."""

    def __init__(self, hidden_width: int, context_width: int) -> None:
        super().__init__()
        self.from_child = nn.Linear(hidden_width, hidden_width, bias=False)
        self.from_context = nn.Linear(context_width, hidden_width, bias=False)
        self.score = nn.Linear(hidden_width, 1, bias=False)
        self.project = nn.Linear(hidden_width, hidden_width)

    def forward(self, hidden: Tensor, slots: Tensor, guides: Tensor) -> tuple[Tensor, Tensor]:
        """Take children `(n_children, width)`, their parents' `slots`, and `U s` for each parent.

        Returns:
            A summary `(n_parents, width)` and the weights `(n_children,)`.
        """
        scores = self.score((self.from_child(hidden) + guides.index_select(0, slots)).tanh())
        weights = segment_softmax(scores, slots, len(guides))
        return self.project(segment_sum(weights * hidden, slots, len(guides))).tanh(), weights[:, 0]


def _apply_cell(gates: Tensor, remembered: Tensor | float) -> tuple[Tensor, Tensor]:
    """From `(n, 3 * width)` gates and the children's kept memory to h and c, each `(n, width)`."""
    input_gate, output_gate, update = gates.chunk(3, dim=1)
    cells = input_gate.sigmoid() * update.tanh() + remembered
    return output_gate.sigmoid() * cells.tanh(), cells
