"""What every composer returns, so that any pooling can follow any composer."""

from dataclasses import dataclass

from torch import Tensor


@dataclass(frozen=True, kw_only=True)
class Composition:
    """The nodes of a batch of trees, as flat rows with no padding.

    Attributes:
        states: `(n_nodes, width)`, each node's hidden state.
        root_states: `(n_trees, width)`.
        tree_index: `(n_nodes,)`, the tree that each node belongs to.
        parents: `(n_nodes,)`, the row of each node's parent, or -1 where it has none.
        merge_scores: `(n_nodes,)`, the score that chose each merge of a latent tree, and 0 for
            leaves. It carries no gradient.
        child_weights: `(n_nodes,)`, the attention that each node got from its parent in an
            attentive child-sum tree, and 1 for roots.
        offer_scores: `(n_offers,)`, the score of every candidate of a latent tree, by tree, then
            layer, then position, if it was asked for. It carries a gradient.
    """

    states: Tensor
    root_states: Tensor
    tree_index: Tensor
    parents: Tensor
    merge_scores: Tensor | None = None
    child_weights: Tensor | None = None
    offer_scores: Tensor | None = None

    @property
    def n_trees(self) -> int:
        return len(self.root_states)
