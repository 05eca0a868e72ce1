"""The forward pass in fewer than 3n cell evaluations.

A merge makes only two new neighbours, so every other candidate is kept from the layer before.
Leaves and candidates are rows of one table, and a layer is just indices into it.
"""

from dataclasses import dataclass

import torch
from torch import Tensor

from treewise.nn.gumbel.cell import N_GATES, apply_cell
from treewise.nn.gumbel.choice import first_best, gumbel_noise_like
from treewise.nn.segments import segment_layout, segment_starts

# Row 0 of the table, which scores minus infinity. It also marks a candidate not yet composed.
EMPTY = 0


@dataclass(frozen=True)
class Layer:
    """One round of merges, over the unfinished sentences, longest first."""

    candidates: Tensor  # (n_sentences, n_positions) rows
    next_nodes: Tensor  # (n_sentences, n_positions) rows, after the merge
    merged: Tensor  # (n_sentences,) rows
    logits: Tensor  # (n_sentences, n_positions) scores plus noise


class Chart:
    """Every state composed for a batch. Rows are: the empty row, the leaves, the candidates."""

    def __init__(self, leaves: Tensor, lengths: Tensor, *, keep_for_backward: bool) -> None:
        """`leaves` is `(n_tokens, 2, width)`, sentence after sentence."""
        n_tokens, _, width = leaves.shape
        # n - 1 candidates to begin with, then at most two after each merge but the last.
        capacity = 1 + n_tokens + 3 * (n_tokens - len(lengths))
        self.lengths = lengths
        self.first_candidate = self.n_rows = 1 + n_tokens
        self.states = leaves.new_empty(capacity, 2, width)
        self.states[EMPTY] = 0
        self.states[1 : self.n_rows] = leaves
        self.scores = leaves.new_zeros(capacity)
        self.scores[EMPTY] = -torch.inf
        self.children = lengths.new_zeros(capacity, 2)

        self.keep_for_backward = keep_for_backward
        self.layers: list[Layer] = []
        n_gate_rows = capacity - self.n_rows if keep_for_backward else 0
        self.gates = leaves.new_empty(n_gate_rows, N_GATES * width)

        # The rows of the finished trees: each sentence's n leaves, then its n - 1 merges in order.
        self.node_starts = segment_starts(2 * lengths - 1)
        self.node_rows = lengths.new_zeros(2 * n_tokens - len(lengths))

    def build(
        self, weight: Tensor, bias: Tensor, query: Tensor, *, sample: bool, noise: Tensor | None
    ) -> None:
        """Merge until each sentence is one tree. When sampling, `noise` replaces fresh draws."""
        lengths, device = self.lengths, self.lengths.device
        longest = int(lengths.max())
        sentence, position = segment_layout(lengths)
        leaf_rows = torch.arange(1, self.first_candidate, device=device)
        self.node_rows[self.node_starts[sentence] + position] = leaf_rows
        nodes = lengths.new_full((len(lengths), longest), EMPTY)
        nodes[sentence, position] = leaf_rows

        # Longest first, so that dropping the finished sentences is a slice.
        order = lengths.argsort(descending=True, stable=True)
        nodes = nodes[order]
        candidates = torch.full_like(nodes[:, 1:], EMPTY)
        first_merge = (self.node_starts + lengths)[order]
        positions = torch.arange(longest, device=device)
        n_unfinished = len(lengths) - lengths.bincount().cumsum(0)[1:-1]

        for depth, n_active in enumerate(n_unfinished.tolist()):
            nodes, candidates = nodes[:n_active], candidates[:n_active]
            n_positions = longest - depth - 1
            missing = (candidates == EMPTY) & (nodes[:, 1:] != EMPTY)
            neighbours = nodes.unfold(1, 2, 1)[missing]
            candidates[missing] = self._compose(neighbours, weight, bias, query)

            logits = self.scores.take(candidates)
            if sample and noise is not None:
                logits += noise[order[:n_active], depth, :n_positions]
            elif sample:
                logits += gumbel_noise_like(logits)
            choice = first_best(logits)
            merged = candidates.gather(1, choice)
            self.node_rows[first_merge[:n_active] + depth] = merged[:, 0]

            offset = positions[:n_positions] - choice
            nodes = torch.where(offset < 0, nodes[:, :-1], nodes[:, 1:]).scatter_(1, choice, merged)
            if self.keep_for_backward:
                self.layers.append(Layer(candidates, nodes, merged[:, 0], logits))
            # The two candidates beside the merge are stale; those after it move one place left.
            offset = offset[:, :-1]
            moved = candidates[:, 1:].masked_fill(offset <= 0, EMPTY)
            candidates = torch.where(offset < -1, candidates[:, :-1], moved)

    def _compose(self, children: Tensor, weight: Tensor, bias: Tensor, query: Tensor) -> Tensor:
        """Append the parents of `(n, 2)` pairs of rows to the table, and return their rows."""
        start, stop = self.n_rows, self.n_rows + len(children)
        self.n_rows = stop
        self.children[start:stop] = children
        child_hidden, child_cells = self.child_states(children)
        kept = self.gates[start - self.first_candidate : stop - self.first_candidate]
        gates = torch.addmm(
            bias, child_hidden, weight.T, out=kept if self.keep_for_backward else None
        )
        apply_cell(gates.unflatten(1, (N_GATES, -1)), child_cells, out=self.states[start:stop])
        torch.mv(self.states[start:stop, 0], query, out=self.scores[start:stop])
        return torch.arange(start, stop, device=children.device)

    def child_states(self, children: Tensor) -> tuple[Tensor, Tensor]:
        """For `(n, 2)` rows: h side by side, `(n, 2 * width)`, and c, `(n, 2, width)`."""
        hidden, cells = (part.index_select(0, children.flatten()) for part in self.states.unbind(1))
        return hidden.view(len(children), -1), cells.unflatten(0, (-1, 2))

    def parents(self) -> Tensor:
        """For each of `node_rows`, the index of its parent there, or -1."""
        parent_by_row = self.node_rows.new_full((self.n_rows,), -1)
        nodes = torch.arange(len(self.node_rows), device=self.node_rows.device)
        # Leaves name the empty row as their children, and nothing reads that entry.
        parent_by_row[self.children[self.node_rows]] = nodes[:, None]
        return parent_by_row[self.node_rows]
