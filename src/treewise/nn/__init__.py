"""Plain torch modules. The four names exported here are public and work alone."""

from treewise.nn.beam import BeamTree
from treewise.nn.child_sum import ChildSumTreeLSTM
from treewise.nn.composition import Composition
from treewise.nn.gumbel import GumbelTreeLSTM

__all__ = ["BeamTree", "ChildSumTreeLSTM", "Composition", "GumbelTreeLSTM"]
