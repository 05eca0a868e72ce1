"""Pair two lists of paragraphs, or of table rows, in order and by their words."""

import re
from collections.abc import Iterator, Sequence

import numpy as np
from rapidfuzz.distance import Indel
from rapidfuzz.process import cdist

Pair = tuple[int | None, int | None]

_LEAST_SHARED = 0.35  # of their words; less alike, they read better as one removed and one added
_BLANK_SCORE = 0.01
_MOST_COMPARISONS = 1_000_000


def pair_up(old: Sequence[str], new: Sequence[str]) -> Iterator[Pair]:
    """Every index once, in order. What has no partner is paired with None."""
    done = 0, 0
    for i, j in _matches(old, new):
        yield from _alone(range(done[0], i), range(done[1], j))
        yield i, j
        done = i + 1, j + 1
    yield from _alone(range(done[0], len(old)), range(done[1], len(new)))


def _alone(old: range, new: range) -> list[Pair]:
    return [*((i, None) for i in old), *((None, j) for j in new)]


def _matches(old: Sequence[str], new: Sequence[str]) -> Iterator[tuple[int, int]]:
    """Equal texts first, but for blank ones, and then the most alike between them."""
    numbers = {text: number for number, text in enumerate((*old, *new))}
    keys = [
        [numbers[text] if text.strip() else blank for text in texts]
        for texts, blank in ((old, -2), (new, -3))
    ]
    i = j = 0
    for same in Indel.opcodes(*keys).as_matching_blocks():
        yield from _most_alike(old, new, range(i, same.a), range(j, same.b))
        i, j = same.a + same.size, same.b + same.size
        yield from zip(range(same.a, i), range(same.b, j), strict=True)


def _most_alike(
    old: Sequence[str], new: Sequence[str], rows: range, columns: range
) -> list[tuple[int, int]]:
    """The pairs that do not cross and share the most words."""
    if not rows or not columns:
        return []
    if len(rows) * len(columns) > _MOST_COMPARISONS:
        i, j = len(rows) // 2, len(columns) // 2
        first = _most_alike(old, new, rows[:i], columns[:j])
        return first + _most_alike(old, new, rows[i:], columns[j:])
    before, after = [_words(old[i]) for i in rows], [_words(new[j]) for j in columns]
    scores = cdist(before, after, scorer=Indel.normalized_similarity, score_cutoff=_LEAST_SHARED)
    scores[[not words for words in before]] *= _BLANK_SCORE
    best = np.zeros((len(rows) + 1, len(columns) + 1))
    for i, row in enumerate(scores):
        best[i + 1, 1:] = np.maximum.accumulate(np.maximum(best[i, 1:], best[i, :-1] + row))
    pairs, i, j = [], len(rows), len(columns)
    while best[i, j]:
        if best[i, j] == best[i - 1, j]:
            i -= 1
        elif best[i, j] == best[i, j - 1]:
            j -= 1
        else:
            i, j = i - 1, j - 1
            pairs.append((rows[i], columns[j]))
    return pairs[::-1]


def _words(text: str) -> list[str]:
    return re.findall(r"\w+", text.lower())
