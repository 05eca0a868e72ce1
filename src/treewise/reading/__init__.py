"""From a file or a pasted text to statements: `formats`, then `outline`, then `sentences`."""
