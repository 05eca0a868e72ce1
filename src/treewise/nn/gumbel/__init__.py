"""The Gumbel Tree-LSTM: `layer` is the module, and `chart` and `backward` are its two passes."""
