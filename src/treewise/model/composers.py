"""The composer slot: one way to call each tree layer, given the leaves and the batch."""

import torch
from torch import nn

from treewise.model.batching import Batch
from treewise.model.config import NetworkConfig
from treewise.nn import BeamTree, ChildSumTreeLSTM, Composition, GumbelTreeLSTM
from treewise.nn.leaves import LeafStates, Leaves, LSTMLeaves


class Composer(nn.Module):
    output_width: int


class NoComposer(Composer):
    """The leaves are the nodes, and the state after the last word stands in for the root."""

    def __init__(self, leaves: Leaves, config: NetworkConfig) -> None:
        super().__init__()
        self.output_width = leaves.output_width

    def forward(self, leaves: LeafStates, batch: Batch) -> Composition:
        return Composition(
            states=leaves.states,
            root_states=leaves.final_states,
            tree_index=torch.repeat_interleave(batch.lengths),
            parents=torch.full_like(batch.word_ids, -1),
        )


class LatentComposer(Composer):
    def __init__(self, leaves: Leaves, config: NetworkConfig) -> None:
        super().__init__()
        self.output_width = config.hidden_width
        self.tree = GumbelTreeLSTM(
            leaves.output_width,
            config.hidden_width,
            leaves_have_cells=leaves.has_cells,
            scale_scores=config.scale_scores,
        )

    def forward(self, leaves: LeafStates, batch: Batch) -> Composition:
        return self.tree(
            leaves.states,
            batch.lengths,
            cells=leaves.cells,
            with_offer_scores=batch.wants_offer_scores,
        )


class BeamComposer(Composer):
    def __init__(self, leaves: Leaves, config: NetworkConfig) -> None:
        super().__init__()
        self.output_width = config.hidden_width
        self.tree = BeamTree(leaves.output_width, config.hidden_width, beam_size=config.beam_size)

    def forward(self, leaves: LeafStates, batch: Batch) -> Composition:
        return self.tree(leaves.states, batch.lengths)


class DependencyComposer(Composer):
    """When attentive, a sequential LSTM reads the sentence first, to guide the attention."""

    def __init__(self, leaves: Leaves, config: NetworkConfig) -> None:
        super().__init__()
        self.output_width = width = config.hidden_width
        attentive = config.composer == "attentive-child-sum"
        self.reader = LSTMLeaves(leaves.output_width, width) if attentive else None
        self.tree = ChildSumTreeLSTM(
            leaves.output_width, width, context_width=width if attentive else None
        )

    def forward(self, leaves: LeafStates, batch: Batch) -> Composition:
        features, rows = leaves.words or (leaves.states, None)
        context = self.reader(features, batch.lengths, rows).final_states if self.reader else None
        return self.tree(features, batch.parents, context=context, rows=rows)
