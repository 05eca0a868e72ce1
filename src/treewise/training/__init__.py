"""Fit a network to labelled text."""
