"""Natural logic over dependency trees: polarity, alignment, edits and proofs. It needs no torch."""
