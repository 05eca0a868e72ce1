"""The child-sum Tree-LSTM, plain or attentive, computed a level at a time over a whole forest.

A node takes its word's vector `x`, and its children `k`:

    i, o, u = split(W x + U h̃ + b)
    f_k     = σ(W_f x + U_f h_k + b_f)
    c       = σ(i) ⊙ tanh(u) + Σ_k f_k ⊙ c_k
    h       = σ(o) ⊙ tanh(c)

A leaf has `h̃ = 0`, and the plain layer has `h̃ = Σ_k h_k`. The attentive one uses a context `s`:

    α = softmax_k(w · tanh(W_m h_k + U_m s))
    h̃ = tanh(W_a Σ_k α_k h_k + b_a)

In Chen 2020 (`attentive-tree`), `s` is the final state of an LSTM over the sentence. Pooling joins
15 means of the nodes, weighted by `softmax(W_2 tanh(W_1 h))`, each through its own matrix and a
tanh. The MLP has a ReLU layer and a sigmoid layer.

Chen uses Stanford's parser, drops contradictions (as `--drop-label` can) and names no dev set or
widths. We use our own parser, stop on dev data, and take nodes 150 wide, hops 30 and an MLP of
200. `s` is the sentence's own, and later roots hang from the first. `gumbel/layer.py` lists the
departures that both papers' presets share.
"""

import torch
from torch import Tensor, nn

from treewise.nn import compiled
from treewise.nn.child_sum_levels import Inputs, compose_levels
from treewise.nn.composition import Composition
from treewise.nn.forest import cut_into_levels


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
        self,
        features: Tensor,
        parents: Tensor,
        *,
        context: Tensor | None = None,
        rows: Tensor | None = None,
    ) -> Composition:
        """Compose a forest.

        Args:
            features: `(n_nodes, input_width)`, in any order.
            parents: `(n_nodes,)`, the row of each node's parent, or -1 for a root.
            context: `(n_trees, context_width)`, for an attentive layer.
            rows: `(n_nodes,)`, each node's row of `features`, where nodes share them as tokens
                share a word's vector. Each row is then projected once.

        Returns:
            The nodes in the order given. Trees are numbered in the order of their roots.
        """
        parents = torch.as_tensor(parents, device=features.device).long()
        if rows is not None:
            rows = torch.as_tensor(rows, device=features.device).long()
            if rows.shape != parents.shape or ((rows < 0) | (rows >= len(features))).any():
                raise ValueError("give rows as (n_nodes,), each a row of features")
        shape = features.shape[:1] if rows is None else rows.shape
        if features.dim() != 2 or len(features) == 0 or parents.shape != shape:
            raise ValueError("give features as (n_nodes, input_width) and parents as (n_nodes,)")
        levels = cut_into_levels(parents)
        if (context is None) != (self.attention is None):
            raise ValueError("give a context if, and only if, context_width is set")
        if context is not None and len(context) != len(levels.roots):
            raise ValueError(f"{len(context)} context vectors for {len(levels.roots)} trees")

        # All that depends on the features alone is done in a few large products.
        if rows is None:
            inner = features.index_select(0, levels.inner)
            leaf_gates = self.gates_from_input(features.index_select(0, levels.leaves))
            inner_gates, forget = self.gates_from_input(inner), self.forget_from_input(inner)
        else:
            gates = self.gates_from_input(features)
            leaf_gates = gates.index_select(0, rows[levels.leaves])
            inner_gates = gates.index_select(0, rows[levels.inner])
            forget = self.forget_from_input(features).index_select(0, rows[levels.inner])
        inputs = Inputs(
            leaf_gates=leaf_gates,
            inner_gates=inner_gates,
            forget=forget,
            gates_weight=self.gates_from_children.weight,
            forget_weight=self.forget_from_child.weight,
        )
        if (attention := self.attention) is not None:
            inputs = inputs._replace(
                contexts=attention.from_context(context).index_select(
                    0, levels.tree_index[levels.inner]
                ),
                match_weight=attention.from_child.weight,
                score_weight=attention.score.weight,
                summary_weight=attention.project.weight,
                summary_bias=attention.project.bias,
            )
        compose = compose_levels
        if compiled.suits(features.new_empty(len(parents), 0)):
            from treewise.nn.compiled.child_sum import compiled_levels as compose
        states, weights = compose(levels, inputs)
        nodes = states.index_select(0, levels.position)
        return Composition(
            states=nodes,
            root_states=nodes.index_select(0, levels.roots),
            tree_index=levels.tree_index,
            parents=parents,
            child_weights=weights[levels.position] if self.attention else None,
        )


class ChildAttention(nn.Module):
    """The weights of `tanh(W Σ α h + b)`, where `α = softmax(w · tanh(M h + U s))`."""

    def __init__(self, hidden_width: int, context_width: int) -> None:
        super().__init__()
        self.from_child = nn.Linear(hidden_width, hidden_width, bias=False)
        self.from_context = nn.Linear(context_width, hidden_width, bias=False)
        self.score = nn.Linear(hidden_width, 1, bias=False)
        self.project = nn.Linear(hidden_width, hidden_width)
