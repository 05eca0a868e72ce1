"""A latent tree found by beam search over merges."""

from treewise.nn.beam.layer import BeamTree

__all__ = ["BeamTree"]
