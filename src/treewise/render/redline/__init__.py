"""A diff as a Word file: tracked changes, with each reason as a comment."""
