"""The published recurrence, written plainly: the oracle for tests and the benchmarks' baseline.

It recomposes every adjacent pair of a padded batch at every layer, and leaves gradients to
autograd. Nothing in the product calls it.
"""

from dataclasses import dataclass

import torch
from torch import Tensor

from treewise.nn.binary_cell import N_GATES
from treewise.nn.gumbel.layer import GumbelTreeLSTM
from treewise.nn.merge_choice import first_best, gumbel_noise_like


@dataclass(frozen=True)
class PaddedTrees:
    states: Tensor  # (n_sentences, 2 * max_length - 1, width): padded leaves, then padded merges
    mask: Tensor  # (n_sentences, 2 * max_length - 1), true for real nodes
    choices: Tensor  # (n_sentences, max_length - 1), the position merged at each layer
    scores: list[Tensor]  # for each layer, (n_sentences, n_positions), without noise


def published_recurrence(
    module: GumbelTreeLSTM,
    hidden: Tensor,
    cells: Tensor,
    lengths: Tensor,
    noise: Tensor | None = None,
) -> PaddedTrees:
    """Run `module`'s weights over leaf states of shape `(n_sentences, max_length, width)`."""
    max_length = hidden.shape[1]
    is_word = torch.arange(max_length, device=hidden.device) < lengths[:, None]
    nodes, choices = [hidden], [lengths.new_zeros(len(lengths), 0)]
    all_scores = []
    for depth in range(max_length - 1):
        gates = module.gates(torch.cat([hidden[:, :-1], hidden[:, 1:]], dim=2))
        input_gate, forget_left, forget_right, output_gate, update = gates.chunk(N_GATES, dim=2)
        parent_cells = (
            input_gate.sigmoid() * update.tanh()
            + forget_left.sigmoid() * cells[:, :-1]
            + forget_right.sigmoid() * cells[:, 1:]
        )
        parent_hidden = output_gate.sigmoid() * parent_cells.tanh()

        scores = parent_hidden @ module.query * module.score_scale
        all_scores.append(scores)
        if module.training and noise is not None:
            scores = scores + noise[:, depth, : scores.shape[1]]
        elif module.training:
            scores = scores + gumbel_noise_like(scores)
        # Finished sentences go on merging padding, which the mask hides, so this must be finite.
        scores = scores.masked_fill(~is_word[:, depth + 1 :], -1e9)
        choice = first_best(scores)
        chosen = torch.zeros_like(scores).scatter_(1, choice, 1.0)
        if module.training:
            soft = (scores / module.temperature).softmax(dim=1)
            chosen = chosen + (soft - soft.detach())

        chosen = chosen[:, :, None]
        reached = chosen.cumsum(dim=1)
        before, after = 1 - reached, reached - chosen
        hidden = chosen * parent_hidden + before * hidden[:, :-1] + after * hidden[:, 1:]
        cells = chosen * parent_cells + before * cells[:, :-1] + after * cells[:, 1:]
        nodes.append((chosen * hidden).sum(dim=1, keepdim=True))
        choices.append(choice)
    mask = torch.cat([is_word, is_word[:, 1:]], dim=1)
    return PaddedTrees(torch.cat(nodes, dim=1), mask, torch.cat(choices, dim=1), all_scores)
