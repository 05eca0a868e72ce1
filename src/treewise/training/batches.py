"""Shuffle examples into batches of similar length."""

import random
from collections.abc import Sequence

from treewise.model.batching import in_chunks, size_of
from treewise.training.rows import Example

# Sorting this many batches together evens out their lengths but leaves their order random.
_BATCHES_PER_BUCKET = 50


def bucketed_batches(
    examples: Sequence[Example], batch_size: int, rng: random.Random, world_size: int = 1
) -> list[list[Example]]:
    """Batches of similar length, since the longest text sets a batch's number of layers."""
    fewest = min(batch_size, 2) if world_size == 1 else 2 * world_size  # batch norm needs two rows
    batch_size = max(batch_size, fewest)
    buckets = in_chunks(rng.sample(examples, len(examples)), batch_size * _BATCHES_PER_BUCKET)
    ordered = (example for bucket in buckets for example in sorted(bucket, key=_length))
    return _shuffled(list(in_chunks(ordered, batch_size)), fewest, rng)


def batches_by_size(
    examples: Sequence[Example], n_pieces: int, rng: random.Random, world_size: int = 1
) -> list[list[Example]]:
    """For lengths that vary widely: each batch is closed once it holds `n_pieces`."""
    batches: list[list[Example]] = [[]]
    for example in sorted(rng.sample(examples, len(examples)), key=_length):
        if len(batches[-1]) >= world_size and sum(map(_length, batches[-1])) >= n_pieces:
            batches.append([])
        batches[-1].append(example)
    return _shuffled(batches, world_size, rng)


def _shuffled(batches: list[list[Example]], fewest: int, rng: random.Random) -> list[list[Example]]:
    """A last batch of under `fewest` examples first joins the one before."""
    if len(batches) > 1 and len(batches[-1]) < fewest:
        batches[-2:] = [batches[-2] + batches[-1]]
    rng.shuffle(batches)
    return batches


def _length(example: Example) -> int:
    if example.texts[0].pieces:  # they are read as one row
        return size_of(example.texts)
    return max(len(words.norms) for words in example.texts)
