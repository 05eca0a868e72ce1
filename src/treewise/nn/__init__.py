"""Plain torch modules. The four names exported here are public and work alone.

Each layer has a portable version, and a plain one that the tests and benchmarks hold it to, as in
`tests/reference/`. All but the beam tree also have CPU kernels in `compiled`.
"""

from treewise.nn.beam.layer import BeamTree
from treewise.nn.child_sum import ChildSumTreeLSTM
from treewise.nn.composition import Composition
from treewise.nn.gumbel.layer import GumbelTreeLSTM

__all__ = ["BeamTree", "ChildSumTreeLSTM", "Composition", "GumbelTreeLSTM"]
