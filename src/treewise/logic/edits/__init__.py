"""From an `Alignment` to `Edit`s, each with its relation and how that is known."""
