"""Plain torch modules. The three names exported here are public and work alone."""

from treewise.nn.child_sum import ChildSumTreeLSTM
from treewise.nn.composition import Composition
from treewise.nn.gumbel import GumbelTreeLSTM

__all__ = ["ChildSumTreeLSTM", "Composition", "GumbelTreeLSTM"]
