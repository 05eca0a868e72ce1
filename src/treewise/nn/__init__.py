"""Plain torch modules. The four names exported here are public and work alone."""

from treewise.nn.beam.layer import BeamTree
from treewise.nn.child_sum import ChildSumTreeLSTM
from treewise.nn.composition import Composition
from treewise.nn.gumbel.layer import GumbelTreeLSTM

__all__ = ["BeamTree", "ChildSumTreeLSTM", "Composition", "GumbelTreeLSTM"]
