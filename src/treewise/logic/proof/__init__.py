"""From `Edit`s to `ProofStep`s, and from those to words."""
