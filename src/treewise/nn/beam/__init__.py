"""A latent tree found by beam search over merges."""
