"""The Gumbel Tree-LSTM: `layer` is the module, `chart` and `backward` its two linear-cost passes,
and `published` the quadratic recurrence that they must equal."""

from treewise.nn.gumbel.layer import GumbelTreeLSTM

__all__ = ["GumbelTreeLSTM"]
