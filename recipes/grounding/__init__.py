"""Answers with their sources, which teach the default network to mark the phrase that is wrong."""
