"""The forward pass in fewer than 3n cell evaluations, on any device.

A merge makes only two new neighbours, so every other candidate is kept from the layer before.
Leaves and candidates are rows of one table, and a layer is just indices into it. Every shape
follows from the lengths, so a GPU is never asked for a value.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

import torch
from torch import Tensor

from treewise.nn.binary_cell import N_GATES, apply_cell
from treewise.nn.merge_choice import first_best, gumbel_noise_like
from treewise.nn.segments import segment_layout, segment_starts

# Row 0 of the table. It pads each sentence at both ends, and whatever touches it scores -inf.
EMPTY = 0


@dataclass(frozen=True)
class Layer:
    """One round of merges, over the unfinished sentences, longest first."""

    candidates: Tensor  # (n_sentences, n_positions) rows
    next_nodes: Tensor  # (n_sentences, n_positions) rows, after the merge
    merged: Tensor  # (n_sentences,) rows
    logits: Tensor  # (n_sentences, n_positions) scores plus noise


class Chart:
    """Every state composed for a batch. Rows are: the empty row, the leaves, the candidates.

    Once it is built, `hidden`, `parents` and `merge_scores` describe the nodes of the trees.
    """

    def __init__(self, leaves: Tensor, lengths: Tensor, *, keep_for_backward: bool) -> None:
        """`leaves` is `(n_tokens, 2, width)`, sentence after sentence. `lengths` is on the CPU."""
        n_tokens, _, width = leaves.shape
        # n - 1 candidates to begin with, then two after each merge but the last.
        capacity = 1 + n_tokens + 3 * (n_tokens - len(lengths))
        self.lengths = lengths
        self.first_candidate = self.n_rows = 1 + n_tokens
        self.states = leaves.new_empty(capacity, 2, width)
        self.states[EMPTY] = 0
        self.states[1 : self.n_rows] = leaves
        self.scores = leaves.new_zeros(capacity)
        self.scores[EMPTY] = -torch.inf
        self.children = leaves.new_zeros(capacity, 2, dtype=torch.long)

        self.keep_for_backward = keep_for_backward
        self.layers: list[Layer] = []
        n_gate_rows = capacity - self.n_rows if keep_for_backward else 0
        self.gates = leaves.new_empty(n_gate_rows, N_GATES * width)

    def build(
        self, weight: Tensor, bias: Tensor, query: Tensor, *, sample: bool, noise: Tensor | None
    ) -> None:
        """Merge until each sentence is one tree. When sampling, `noise` replaces fresh draws."""
        lengths, device = self.lengths, self.states.device
        # Contiguous, because a product with few rows is several times slower on a transpose.
        self._parameters = weight.T.contiguous(), bias, query
        # Longest first, so that dropping the finished sentences is a slice.
        order = lengths.argsort(descending=True, stable=True)
        nodes, candidates, node_rows = (x.to(device) for x in self._first_layer(order))
        first_merge = (segment_starts(2 * lengths - 1) + lengths)[order].to(device)
        noise = None if noise is None else noise[order.to(noise.device)]
        places = torch.arange(nodes.shape[1], device=device)
        n_unfinished = (len(lengths) - lengths.bincount().cumsum(0)[1:]).tolist()

        for depth, (n_active, n_next) in enumerate(pairwise(n_unfinished)):
            # The first and last candidates stand beside the padding.
            offered = candidates[:, 1:-1]
            logits = self.scores.take(offered)
            if sample:
                given = None if noise is None else noise[:n_active, depth, : logits.shape[1]]
                logits += gumbel_noise_like(logits) if given is None else given
            choice = first_best(logits) + 1
            merged = candidates.gather(1, choice)
            node_rows.index_copy_(0, first_merge[:n_active] + depth, merged[:, 0])
            is_before = places[: candidates.shape[1]] < choice
            nodes = torch.where(is_before, nodes[:, :-1], nodes[:, 1:]).scatter_(1, choice, merged)
            if self.keep_for_backward:
                self.layers.append(Layer(offered, nodes[:, 1:-1], merged[:, 0], logits))

            nodes, around = nodes[:n_next], choice[:n_next] - 1 + places[:3]
            fresh = self._compose(nodes.gather(1, around).unfold(1, 2, 1).flatten(0, 1))
            kept = torch.where(is_before[:, :-1], candidates[:, :-1], candidates[:, 1:])
            candidates = kept[:n_next].scatter_(1, around[:, :2], fresh.view(n_next, 2))
        self._read_trees(node_rows)

    def offer_scores(self) -> Tensor:
        """`(n_offers,)`, by sentence, then layer, then position. It needs the layers to be kept."""
        n_gaps = self.lengths - 1
        scores = self.scores.new_zeros(int((n_gaps * (n_gaps + 1) // 2).sum()) + 1)
        for layer, places in zip(self.layers, self.offer_places(), strict=True):
            scores[places] = self.scores[layer.candidates]
        return scores[:-1]

    def offer_places(self) -> Iterator[Tensor]:
        """For each layer, where its candidates stand among the offer scores; -1 for padding."""
        order = self.lengths.argsort(descending=True, stable=True)
        starts = segment_starts(self.lengths * (self.lengths - 1) // 2)[order, None]
        n_gaps = self.lengths[order, None] - 1
        for depth, layer in enumerate(self.layers):
            n_active, n_positions = layer.candidates.shape
            positions = torch.arange(n_positions)
            places = torch.where(positions < n_gaps - depth, starts + positions, -1)
            yield places[:n_active].to(self.scores.device)
            starts = starts + n_gaps - depth

    def _first_layer(self, order: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """On the CPU: the padded nodes and candidates, and the trees' rows with only the leaves.

        The trees' rows are each sentence's n leaves, then its n - 1 merges in order.
        """
        lengths = self.lengths
        sentence, position = segment_layout(lengths)
        leaf_rows = torch.arange(1, self.first_candidate)
        node_rows = lengths.new_zeros(2 * len(leaf_rows) - len(lengths))
        node_rows[segment_starts(2 * lengths - 1)[sentence] + position] = leaf_rows
        nodes = lengths.new_full((len(lengths), int(lengths.max()) + 2), EMPTY)
        nodes[sentence, position + 1] = leaf_rows
        nodes = nodes[order[lengths[order] > 1]]

        pairs = nodes.unfold(1, 2, 1)
        is_real = (pairs != EMPTY).all(dim=2)
        self._compose(pairs[is_real].to(self.states.device))
        candidates = torch.full_like(nodes[:, 1:], EMPTY)
        candidates[is_real] = torch.arange(self.first_candidate, self.n_rows)
        return nodes, candidates, node_rows

    def _compose(self, children: Tensor) -> Tensor:
        """Append the parents of `(n, 2)` pairs of rows to the table, and return their rows."""
        weight, bias, query = self._parameters
        start, stop = self.n_rows, self.n_rows + len(children)
        self.n_rows = stop
        self.children[start:stop] = children
        child_hidden, child_cells = self.child_states(children)
        kept = self.gates[start - self.first_candidate : stop - self.first_candidate]
        gates = torch.addmm(
            bias, child_hidden, weight, out=kept if self.keep_for_backward else None
        )
        states = self.states[start:stop]
        apply_cell(gates.unflatten(1, (N_GATES, len(query))), child_cells, out=states)
        scores = torch.mv(states[:, 0], query, out=self.scores[start:stop])
        scores.masked_fill_(children.amin(dim=1) == EMPTY, -torch.inf)
        return torch.arange(start, stop, device=children.device)

    def child_states(self, children: Tensor) -> tuple[Tensor, Tensor]:
        """For `(n, 2)` rows: h side by side, `(n, 2 * width)`, and c, `(n, 2, width)`."""
        hidden, cells = self.states[children].unbind(2)
        return hidden.flatten(1), cells

    def _read_trees(self, node_rows: Tensor) -> None:
        self.node_rows = node_rows
        self.hidden = self.states[:, 0].index_select(0, node_rows)
        self.merge_scores = self.scores[node_rows]
        parent_by_row = node_rows.new_full((self.n_rows,), -1)
        nodes = torch.arange(len(node_rows), device=node_rows.device)
        # Leaves name the empty row as their children, and nothing reads that entry.
        parent_by_row[self.children[node_rows]] = nodes[:, None]
        self.parents = parent_by_row[node_rows]
