"""From two `MarkedSentence`s to an `Alignment` of their words."""
