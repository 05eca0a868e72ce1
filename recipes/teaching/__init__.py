"""Generated pairs that teach the default network what the public corpora do not."""
