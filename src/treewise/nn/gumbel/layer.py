"""The Gumbel Tree-LSTM as a torch module.

Each word has a state `(h, c)`. At each layer, every two neighbours have a candidate parent:

    i, f_l, f_r, o, u = split(W [h_l; h_r] + b)
    c = σ(i) ⊙ tanh(u) + σ(f_l) ⊙ c_l + σ(f_r) ⊙ c_r
    h = σ(o) ⊙ tanh(c)
    z = q · h

The candidate with the best score `z`, after Gumbel noise in training, replaces its children. In
Sahay et al. 2021 (`latent-100d`), the sentence's vector is then the mean of all nodes, weighted by
`softmax(w · ReLU(W_e h))`.

The presets depart from that paper in these ways:

- It gives Adam a rate of 0.5. Ours is 0.002, or 0.001 at 300D, and drops by that factor.
- SNLI batches hold 128 pairs of similar length, not 32, and long pairs are kept.
- Leaves are an LSTM, attention is as wide as a node, and 300D scores are scaled.
- The leftmost merge within 0.0001 of the best wins, so that rounding seldom decides.
- Case is lost, frozen vectors have 8 bits, forget biases start at 1, and gradients are clipped.
  Batch norm is measured again after each epoch, on up to 4,096 examples without dropout or noise.
  The presets of Chen 2020 share these last departures.
"""

from collections.abc import Callable
from functools import partial
from typing import Any

import torch
from torch import Tensor, nn
from torch.autograd.function import once_differentiable

from treewise.nn import compiled
from treewise.nn.binary_cell import N_GATES
from treewise.nn.composition import Composition
from treewise.nn.gumbel.backward import chart_gradients
from treewise.nn.gumbel.chart import Chart
from treewise.nn.latent import without_autocast, without_padding


class GumbelTreeLSTM(nn.Module):
    """Builds a binary tree over each sequence by merging neighbours (Choi et al. 2018).

    Training samples the merges and gives the exact straight-through gradient; evaluation takes
    the best ones. Both need O(n) cell evaluations for n leaves.

    Args:
        input_width: The width of the leaves, which are projected unless it is `hidden_width`.
        hidden_width: The width of each node.
        leaves_have_cells: Whether calls supply cell states. If not, they are projected.
        scale_scores: Whether to divide merge scores by the square root of `hidden_width`.
        temperature: Of the softmax that gradients pass through. Set the attribute to anneal it.
    """

    def __init__(
        self,
        input_width: int,
        hidden_width: int,
        *,
        leaves_have_cells: bool = False,
        scale_scores: bool = True,
        temperature: float = 1.0,
    ) -> None:
        super().__init__()
        if leaves_have_cells and input_width != hidden_width:
            raise ValueError("leaves that have cell states must be hidden_width wide")
        self.temperature = temperature
        self.score_scale = hidden_width**-0.5 if scale_scores else 1.0
        self.leaf_hidden = (
            nn.Identity() if input_width == hidden_width else nn.Linear(input_width, hidden_width)
        )
        self.leaf_cell = None if leaves_have_cells else nn.Linear(input_width, hidden_width)
        self.gates = nn.Linear(2 * hidden_width, N_GATES * hidden_width)
        self.query = nn.Parameter(0.01 * torch.randn(hidden_width))
        nn.init.kaiming_normal_(self.gates.weight)
        nn.init.zeros_(self.gates.bias)
        nn.init.ones_(self.gates.bias[hidden_width : 3 * hidden_width])  # start by remembering

    def forward(
        self,
        leaves: Tensor,
        lengths: Tensor,
        *,
        cells: Tensor | None = None,
        noise: Tensor | None = None,
        with_offer_scores: bool = False,
    ) -> Composition:
        """Compose a batch.

        Args:
            leaves: Padded, `(n_sequences, max_length, input_width)`, or one sequence after
                another, `(n_leaves, input_width)`.
            lengths: `(n_sequences,)`, each at least 1.
            cells: The leaves' cell states, shaped like `leaves`.
            noise: `(n_sequences, n_layers, n_positions)`, to use in training instead of fresh
                Gumbel noise. Both sizes are at least the longest length less one.
            with_offer_scores: In training, also return the score of every candidate at every
                layer, for a loss on the merges themselves.

        Returns:
            2n - 1 nodes for each sequence: its leaves, then its merges in the order made.
        """
        lengths = torch.as_tensor(lengths, device="cpu").long()
        leaves = without_padding(leaves, lengths)
        if cells is None and self.leaf_cell is not None:
            cells = self.leaf_cell(leaves)
        elif cells is not None and self.leaf_cell is None:
            cells = without_padding(cells, lengths)
        else:
            raise ValueError("give cells if, and only if, leaves_have_cells is set")
        if with_offer_scores and not self.training:
            raise ValueError("offer scores are only for training mode")
        weight, bias = self.gates.weight, self.gates.bias
        states = torch.stack([self.leaf_hidden(leaves), cells], dim=1).to(weight.dtype)
        inputs = (states, weight, bias, self.query * self.score_scale)

        needs_gradient = torch.is_grad_enabled() and any(x.requires_grad for x in inputs)
        with torch.no_grad(), without_autocast(leaves.device):
            make_chart, gradients = _passes_for(states)
            chart = make_chart(
                states, lengths, keep_for_backward=needs_gradient or with_offer_scores
            )
            chart.build(*inputs[1:], sample=self.training, noise=noise)
            scores = chart.offer_scores() if with_offer_scores else states.new_empty(0)
        temperature = self.temperature if self.training else None
        find_gradients = partial(gradients, chart, temperature)
        nodes, scores = _ReadChart.apply(chart.hidden, scores, find_gradients, *inputs)
        sizes = 2 * lengths - 1
        return Composition(
            states=nodes,
            root_states=nodes.index_select(0, (sizes.cumsum(0) - 1).to(nodes.device)),
            tree_index=torch.repeat_interleave(sizes).to(nodes.device),
            parents=chart.parents,
            merge_scores=chart.merge_scores,
            offer_scores=scores if with_offer_scores else None,
        )


def _passes_for(leaves: Tensor) -> tuple[Any, Callable[..., tuple[Tensor, ...]]]:
    """A kind of chart, and the function that finds its gradients."""
    if not compiled.suits(leaves):
        return Chart, chart_gradients
    from treewise.nn.compiled.gumbel import CompiledChart
    from treewise.nn.compiled.gumbel_backward import compiled_gradients

    return CompiledChart, compiled_gradients


class _ReadChart(torch.autograd.Function):
    """Joins a finished chart to autograd, as a function of the tensors that it was built from."""

    @staticmethod
    def forward(
        ctx: Any, hidden: Tensor, scores: Tensor, gradients: Any, *inputs: Tensor
    ) -> tuple[Tensor, Tensor]:
        _, weight, _, query = inputs
        ctx.gradients = gradients
        ctx.save_for_backward(weight, query)
        return hidden.clone(memory_format=torch.contiguous_format), scores.clone()

    @staticmethod
    @once_differentiable
    def backward(ctx: Any, *grads: Tensor) -> tuple[Tensor | None, ...]:
        return None, None, None, *ctx.gradients(*grads, *ctx.saved_tensors)
