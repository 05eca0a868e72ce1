"""The typed word diff of two texts, with no parser: `terms`, `word_diff`, then `describe`."""
