"""Two texts into one typed word diff, with no parser: `terms`, then `word_diff`, then `describe`."""
