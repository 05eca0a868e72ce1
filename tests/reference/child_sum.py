"""The child-sum equations a node at a time: the oracle for tests and the benchmarks' baseline.

Nothing in the product calls it.
"""

from collections.abc import Sequence

import torch
from torch import Tensor

from treewise.nn.child_sum import ChildSumTreeLSTM


def recursive_states(
    module: ChildSumTreeLSTM,
    features: Tensor,
    parents: Sequence[int],
    context: Tensor | None = None,
) -> Tensor:
    """Run `module`'s weights over a forest, and return each node's h, `(n_nodes, width)`."""
    children: dict[int, list[int]] = {}
    for node, parent in enumerate(parents):
        children.setdefault(parent, []).append(node)
    states: dict[int, Tensor] = {}

    def visit(node: int, tree: int) -> tuple[Tensor, Tensor]:
        gates = module.gates_from_input(features[node])
        remembered: Tensor | float = 0.0
        if node in children:
            visited = [visit(child, tree) for child in children[node]]
            child_hidden, child_cells = (torch.stack(part) for part in zip(*visited, strict=True))
            if module.attention is None or context is None:
                summary = child_hidden.sum(dim=0)
            else:
                attend = module.attention
                mixed = attend.from_child(child_hidden) + attend.from_context(context[tree])
                weights = attend.score(mixed.tanh()).softmax(dim=0)
                summary = attend.project((weights * child_hidden).sum(dim=0)).tanh()
            gates = gates + module.gates_from_children(summary)
            forget = module.forget_from_input(features[node]) + module.forget_from_child(
                child_hidden
            )
            remembered = (forget.sigmoid() * child_cells).sum(dim=0)
        input_gate, output_gate, update = gates.chunk(3)
        cell = input_gate.sigmoid() * update.tanh() + remembered
        states[node] = output_gate.sigmoid() * cell.tanh()
        return states[node], cell

    for tree, root in enumerate(children[-1]):
        visit(root, tree)
    return torch.stack([states[node] for node in range(len(parents))])
