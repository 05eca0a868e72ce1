"""A training batch cut into runs of sentences, with a chart and a core for each.

Torch would share out only the matrix products, which leaves a quarter of the work to one core.
"""

from functools import partial
from itertools import accumulate
from operator import call

import torch
from torch import Tensor

from treewise.nn.compiled.gumbel import CompiledChart, flat_noise
from treewise.nn.compiled.gumbel_backward import compiled_gradients
from treewise.nn.threads import map_on_cores

# With fewer, a layer's products have so few rows that each core would only wait for the weights.
MIN_LEAVES = 256
# With narrower nodes, a step is too short to pay for handing the interpreter's lock around.
MIN_WIDTH = 128


def n_shards(leaves: Tensor) -> int:
    """For `(n_leaves, 2, width)` states."""
    is_wide = leaves.shape[2] >= MIN_WIDTH
    return min(torch.get_num_threads(), len(leaves) // MIN_LEAVES) if is_wide else 1


class ShardedChart:
    """The twin of `CompiledChart`. The same seed gives the same trees on any number of cores."""

    def __init__(self, leaves: Tensor, lengths: Tensor, *, keep_for_backward: bool) -> None:
        middles = lengths.cumsum(0) - (lengths + 1) // 2
        _, counts = (middles * n_shards(leaves) // len(leaves)).unique(return_counts=True)
        runs = lengths.split(counts.tolist())
        self._lengths = lengths
        self._n_nodes = [int((2 * run - 1).sum()) for run in runs]
        self._n_offers = [int((run * (run - 1) // 2).sum()) for run in runs]
        self._charts = [
            CompiledChart(own, run, keep_for_backward=keep_for_backward)
            for own, run in zip(leaves.split([int(run.sum()) for run in runs]), runs, strict=True)
        ]

    def build(
        self, weight: Tensor, bias: Tensor, query: Tensor, *, sample: bool, noise: Tensor | None
    ) -> None:
        noises = self._by_offer(flat_noise(self._lengths, weight, sample, noise))
        parameters = weight.detach(), bias.detach(), query.detach()
        charts = self._charts
        jobs = [partial(c.grow, *parameters, own) for c, own in zip(charts, noises, strict=True)]
        map_on_cores(call, jobs)
        self.hidden = torch.cat([chart.hidden for chart in charts])
        self.merge_scores = torch.cat([chart.merge_scores for chart in charts])
        starts = zip(charts, accumulate(self._n_nodes, initial=0), strict=False)
        self.parents = torch.cat([c.parents + first * (c.parents >= 0) for c, first in starts])

    def offer_scores(self) -> Tensor:
        return torch.cat([chart.offer_scores() for chart in self._charts])

    def gradients(
        self,
        temperature: float | None,
        node_grad: Tensor,
        offer_grad: Tensor,
        weight: Tensor,
        query: Tensor,
    ) -> tuple[Tensor, ...]:
        """As `compiled_gradients`."""
        weight, query = weight.detach(), query.detach()  # other threads record gradients
        grads = node_grad.detach().split(self._n_nodes), self._by_offer(offer_grad.detach())
        jobs = [
            partial(compiled_gradients, chart, temperature, of_nodes, of_offers, weight, query)
            for chart, of_nodes, of_offers in zip(self._charts, *grads, strict=True)
        ]
        of_leaves, *shared = zip(*map_on_cores(call, jobs), strict=True)
        return torch.cat(of_leaves), *(sum(parts[1:], parts[0]) for parts in shared)

    def _by_offer(self, values: Tensor) -> tuple[Tensor, ...]:
        """`(n_offers,)`, or empty, to each shard's part."""
        return values.split(self._n_offers) if len(values) else (values,) * len(self._charts)
