"""Read a pair that is too long for a transformer in several parts, and join the answers."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate

import torch
from torch import Tensor

from treewise.data.labels import ENTAILMENT, NEUTRAL, NOT_ENTAILMENT
from treewise.model.inputs import Words
from treewise.model.pieces import n_pieces

Pair = tuple[Words, ...]

_SENTENCE_ENDS = frozenset(".!?")


def windows(pair: Pair, room: int) -> list[list[Pair]]:
    """For each part of the second text, that part beside each window on the first."""
    first, second = pair
    if n_pieces(first.pieces) + n_pieces(second.pieces) <= room:
        return [[pair]]
    # Half a window then holds as much as a part, so that one window has all that a part restates.
    size = max(room // 3, room - n_pieces(first.pieces))
    return [
        [(window, part) for window in parts_of(first, room - n_pieces(part.pieces), overlap=True)]
        for part in parts_of(second, size, overlap=False)
    ]


def parts_of(text: Words, size: int, *, overlap: bool) -> Iterator[Words]:
    """Cut a text into parts of at most `size` pieces, at the ends of sentences where it can."""
    offsets = list(accumulate(map(len, text.pieces), initial=0))

    def boundary(start: int, reach: int) -> int:
        last = max(bisect_right(offsets, offsets[start] + reach) - 1, start + 1)
        ends = (i for i in range(last, start, -1) if text.norms[i - 1] in _SENTENCE_ENDS)
        end = next(ends, last)
        return end if last < len(text.norms) and 2 * (end - start) >= last - start else last

    start = stop = 0
    while stop < len(text.norms):
        stop = boundary(start, size)
        yield Words(text.norms[start:stop], pieces=text.pieces[start:stop])
        start = min(boundary(start, size // 2), stop) if overlap else stop


def join_windows(parts: Sequence[Tensor], labels: Sequence[str]) -> Tensor:
    """From `(n_windows, n_labels)` probabilities for each part to `(n_labels,)`.

    In entailment, each part takes the probabilities of its least neutral window, and the whole
    those of its least entailed part. For other labels it is the mean.
    """
    if ENTAILMENT not in labels or {NEUTRAL, NOT_ENTAILMENT}.isdisjoint(labels):
        return torch.cat(list(parts)).mean(dim=0)
    follows = labels.index(ENTAILMENT)
    neutral = labels.index(NEUTRAL if NEUTRAL in labels else NOT_ENTAILMENT)
    answers = torch.stack([part[part[:, neutral].argmin()] for part in parts])
    return answers[answers[:, follows].argmin()]
