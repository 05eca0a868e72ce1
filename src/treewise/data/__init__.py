"""Users' files: examples and word vectors in, results out."""
