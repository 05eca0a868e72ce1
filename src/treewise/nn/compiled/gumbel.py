"""The Gumbel Tree-LSTM's forward pass, in two matrix products and one kernel for each layer."""

import numpy as np
import torch
from torch import Tensor

from treewise.nn.binary_cell import N_GATES
from treewise.nn.compiled.arithmetic import (
    ZERO,
    Array,
    activate,
    copy,
    dot,
    empty,
    kernel,
    largest,
    tanh,
    transposed,
)
from treewise.nn.compiled.gumbel_tables import LEFT, RIGHT, Queue, Tables
from treewise.nn.merge_choice import TIE_TOLERANCE, gumbel_noise_like


class CompiledChart:
    """The CPU version of `treewise.nn.gumbel.chart.Chart`."""

    def __init__(self, leaves: Tensor, lengths: Tensor, *, keep_for_backward: bool) -> None:
        self.leaves, self.lengths = leaves.detach().flatten(1), lengths
        self.keep = keep_for_backward

    def build(
        self, weight: Tensor, bias: Tensor, query: Tensor, *, sample: bool, noise: Tensor | None
    ) -> None:
        noise = _flat_noise(self.lengths, weight, sample, noise)
        width, n_sentences = len(query), len(self.lengths)
        self.tables = tables = self._allocate(width, noise)
        _place_leaves(tables, self.leaves.numpy())
        weights = transposed(weight).view(2, width, -1)
        self.hidden = torch.from_numpy(tables.states)[:, :width]
        for side in (LEFT, RIGHT):
            inputs = self.hidden.index_select(0, torch.from_numpy(tables.neighbours[:, side]))
            torch.mm(inputs, weights[side], out=torch.from_numpy(tables.projections[side]))

        hidden, projections = (weight.new_empty(2, n_sentences, n * width) for n in (1, N_GATES))
        sizes = np.zeros(2, np.int64)
        queue = Queue(
            np.empty((2, n_sentences), np.int64), hidden.numpy(), projections.numpy(), sizes
        )
        sides = list(zip(hidden, weights, projections, strict=True))
        parameters = bias.detach().contiguous().numpy(), query.detach().contiguous().numpy()
        for depth in range(tables.lengths.max() - 1):
            for (inputs, matrix, outputs), size in zip(sides, sizes.tolist(), strict=True):
                if size:
                    torch.mm(inputs[:size], matrix, out=outputs[:size])
            _run_layer(tables, queue, depth, *parameters)
        self.tables = tables._replace(projections=tables.projections[:, :0].copy())
        self.parents = torch.from_numpy(tables.parents)
        self.merge_scores = torch.from_numpy(tables.merge_scores)

    def offer_scores(self) -> Tensor:
        return torch.from_numpy(self.tables.scores[self.tables.offers])

    def _allocate(self, width: int, noise: Tensor) -> Tables:
        lengths = self.lengths.contiguous().numpy()
        n_gaps = len(self.leaves) - len(lengths)
        n_nodes, n_candidates = len(self.leaves) + n_gaps, n_gaps * (3 if self.keep else 1)

        def starts(sizes: Array) -> Array:
            return sizes.cumsum() - sizes

        def numbers(*shape: int) -> Array:
            return empty(self.leaves, *shape).numpy()

        return Tables(
            lengths=lengths,
            first_node=starts(2 * lengths - 1),
            first_gap=starts(lengths - 1),
            first_offer=starts(lengths * (lengths - 1) // 2),
            states=numbers(n_nodes, 2 * width),
            parents=np.full(n_nodes, -1),
            merge_scores=np.zeros_like(numbers(n_nodes)),
            merged=np.empty(n_nodes, np.int64),
            open_gaps=np.arange(n_gaps),
            neighbours=np.empty((n_gaps, 2), np.int64),
            projections=numbers(2, n_gaps, N_GATES * width),
            current=np.empty(n_gaps, np.int64),
            candidates=numbers(n_candidates, 2 * width),
            gates=numbers(n_candidates if self.keep else 1, N_GATES * width),
            children=np.empty((n_candidates, 2), np.int64),
            scores=numbers(n_candidates),
            n_candidates=np.zeros(1, np.int64),
            offers=np.empty(len(noise), np.int32),
            logits=noise.numpy() if len(noise) else numbers(lengths.max()),
        )


def _flat_noise(lengths: Tensor, like: Tensor, sample: bool, noise: Tensor | None) -> Tensor:
    """`(n_offers,)`, drawn or taken from the padded `noise`. It is empty unless sampling."""
    n_gaps = lengths - 1
    if not sample or noise is None:
        n_offers = int((n_gaps * (n_gaps + 1) // 2).sum()) if sample else 0
        return gumbel_noise_like(like.new_empty(n_offers))
    layer, position = torch.arange(noise.shape[1])[:, None], torch.arange(noise.shape[2])
    return noise.detach()[layer + position < n_gaps[:, None, None]].to(like.dtype)


@kernel
def _place_leaves(t: Tables, leaves: Array) -> None:
    for sentence, length in enumerate(t.lengths):
        node, gap = t.first_node[sentence], t.first_gap[sentence]
        for position in range(length):
            copy(t.states[node + position], leaves[gap + sentence + position])
        for position in range(length - 1):
            t.neighbours[gap + position, LEFT] = node + position
            t.neighbours[gap + position, RIGHT] = node + position + 1


@kernel
def _run_layer(t: Tables, queue: Queue, depth: int, bias: Array, query: Array) -> None:
    for gap in range(len(t.current) if depth == 0 else 0):
        _compose(t, gap, bias, query)
    for side in range(2):
        for index in range(queue.sizes[side]):
            gap = queue.gaps[side, index]
            copy(t.projections[side, gap], queue.projections[side, index])
            _compose(t, gap, bias, query)
        queue.sizes[side] = 0
    for sentence, length in enumerate(t.lengths):
        if depth < length - 1:
            gaps = t.open_gaps[t.first_gap[sentence] :][: length - 1 - depth]
            offer = t.first_offer[sentence] + depth * (2 * length - 1 - depth) // 2
            _merge(t, queue, gaps, _choose(t, gaps, offer), t.first_node[sentence] + length + depth)


@kernel
def _compose(t: Tables, gap: int, bias: Array, query: Array) -> None:
    width, is_kept = len(query), len(t.gates) > 1
    candidate = t.n_candidates[0] if is_kept else gap
    t.n_candidates[0] += 1
    t.current[gap] = candidate
    t.children[candidate, LEFT], t.children[candidate, RIGHT] = t.neighbours[gap]

    row = t.gates[candidate if is_kept else 0]
    from_left, from_right = t.projections[LEFT, gap], t.projections[RIGHT, gap]
    for k in range(len(row)):
        row[k] = from_left[k] + from_right[k] + bias[k]
    activate(row, 4 * width)
    gate = row.reshape(N_GATES, width)
    h, c = t.candidates[candidate], t.candidates[candidate, width:]
    left = t.states[t.neighbours[gap, LEFT], width:]
    right = t.states[t.neighbours[gap, RIGHT], width:]
    for k in range(width):
        c[k] = gate[0, k] * gate[4, k] + gate[1, k] * left[k] + gate[2, k] * right[k]
    for k in range(width):
        h[k] = gate[3, k] * tanh(c[k])
    t.scores[candidate] = dot(query, h)


@kernel
def _choose(t: Tables, gaps: Array, offer: int) -> int:
    """The place among `gaps` of the leftmost best candidate, as in `first_best`."""
    is_sampled = len(t.offers) > 0
    logits = t.logits[offer if is_sampled else 0 :][: len(gaps)]
    for position, gap in enumerate(gaps):
        logits[position] = t.scores[t.current[gap]] + (logits[position] if is_sampled else ZERO)
        if is_sampled:
            t.offers[offer + position] = t.current[gap]
    ceiling = largest(logits) - TIE_TOLERANCE
    for position, logit in enumerate(logits):
        if logit >= ceiling:
            return position
    return 0  # a score is NaN


@kernel
def _merge(t: Tables, queue: Queue, gaps: Array, choice: int, node: int) -> None:
    candidate = t.merged[node] = t.current[gaps[choice]]
    copy(t.states[node], t.candidates[candidate])
    t.merge_scores[node] = t.scores[candidate]
    for child in t.children[candidate]:
        t.parents[child] = node
    for side, position in ((LEFT, choice + 1), (RIGHT, choice - 1)):
        if 0 <= position < len(gaps):
            t.neighbours[gaps[position], side] = node
            queue.gaps[side, queue.sizes[side]] = gaps[position]
            copy(queue.hidden[side, queue.sizes[side]], t.states[node])
            queue.sizes[side] += 1
    for position in range(choice, len(gaps) - 1):
        gaps[position] = gaps[position + 1]
