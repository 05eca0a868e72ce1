"""How the words of two texts differ: `terms`, then `edits`, then `risk` and `reasons`."""
