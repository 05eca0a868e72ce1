"""Shuffle examples into batches of similar length."""

import random
from collections.abc import Sequence

from treewise.model.batching import size_of
from treewise.training.rows import Example

# Sorting this many batches together evens out their lengths but leaves their order random.
_BATCHES_PER_BUCKET = 50


def bucketed_batches(
    examples: Sequence[Example], batch_size: int, rng: random.Random, n_shares: int = 1
) -> list[list[Example]]:
    """Batches of similar length, since the longest text sets a batch's number of layers."""
    fewest = min(batch_size, 2) if n_shares == 1 else 2 * n_shares  # batch norm needs two rows
    batch_size = max(batch_size, fewest)
    shuffled = rng.sample(examples, len(examples))
    bucket_size = batch_size * _BATCHES_PER_BUCKET
    ordered: list[Example] = []
    for start in range(0, len(shuffled), bucket_size):
        bucket = shuffled[start : start + bucket_size]
        ordered += sorted(bucket, key=_length)
    batches = [ordered[start : start + batch_size] for start in range(0, len(ordered), batch_size)]
    if len(batches) > 1 and len(batches[-1]) < fewest:
        batches[-2:] = [batches[-2] + batches[-1]]
    rng.shuffle(batches)
    return batches


def batches_by_size(
    examples: Sequence[Example], n_pieces: int, rng: random.Random, n_shares: int = 1
) -> list[list[Example]]:
    """For lengths that vary widely: each batch is closed once it holds `n_pieces`."""
    batches: list[list[Example]] = [[]]
    for example in sorted(rng.sample(examples, len(examples)), key=_length):
        if len(batches[-1]) >= n_shares and sum(map(_length, batches[-1])) >= n_pieces:
            batches.append([])
        batches[-1].append(example)
    if len(batches) > 1 and len(batches[-1]) < n_shares:
        batches[-2:] = [batches[-2] + batches[-1]]
    rng.shuffle(batches)
    return batches


def _length(example: Example) -> int:
    if example.texts[0].pieces:  # they are read as one row
        return size_of(example.texts)
    return max(len(words.norms) for words in example.texts)
