"""The Gumbel Tree-LSTM: `layer` is the module, and `chart` and `backward` are its two passes."""

from treewise.nn.gumbel.layer import GumbelTreeLSTM

__all__ = ["GumbelTreeLSTM"]
