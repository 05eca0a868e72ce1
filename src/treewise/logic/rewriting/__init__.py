"""From a text to its claims and restatements, for differences that no edit covers."""
