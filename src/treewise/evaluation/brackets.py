"""Unlabelled bracket F1, plain and trimmed, and the baseline trees."""

import random
import unicodedata
from collections.abc import Callable, Sequence
from itertools import accumulate
from statistics import fmean

from treewise.syntax.constituency import Bracketing, Span
from treewise.syntax.normalise import normalise_word

Spans = frozenset[Span]
Words = Sequence[str]


def mean_f1(first: Sequence[Spans], second: Sequence[Spans]) -> float:
    """Each sentence counts once. Two trees with no brackets agree."""
    pairs = zip(first, second, strict=True)
    return fmean(2 * len(a & b) / (len(a) + len(b)) if a or b else 1.0 for a, b in pairs)


def mean_depth(trees: Sequence[Bracketing]) -> float:
    """The number of brackets around a word, averaged over each sentence and then over all."""
    return fmean(sum(b - a for a, b in spans) / len(words) for words, spans in trees)


def trimmed_f1(trees: Sequence[Bracketing], references: Sequence[Bracketing]) -> float | None:
    """Mean F1 of the trimmed trees, over the references that keep a bracket; None if none does."""
    pairs = zip(map(_trimmed, trees), map(_trimmed, references), strict=True)
    kept = [pair for pair in pairs if pair[1]]
    return mean_f1(*zip(*kept, strict=True)) if kept else None


def _trimmed(tree: Bracketing) -> Spans:
    """Without punctuation, and then without single words and the whole sentence."""
    place = list(accumulate((not _is_punctuation(word) for word in tree.words), initial=0))
    spans = ((place[start], place[stop]) for start, stop in tree.spans)
    return frozenset((start, stop) for start, stop in spans if 1 < stop - start < place[-1])


def _is_punctuation(word: str) -> bool:
    return all(unicodedata.category(character)[0] == "P" for character in normalise_word(word))


def left_branching(words: Words) -> Spans:
    return frozenset((0, stop) for stop in range(2, len(words) + 1))


def right_branching(words: Words) -> Spans:
    return frozenset((start, len(words)) for start in range(len(words) - 1))


def _stop_last(words: Words) -> Spans:
    if len(words) > 1 and words[-1] in (".", "?", "!"):
        return right_branching(words[:-1]) | {(0, len(words))}
    return right_branching(words)


def _balanced(words: Words) -> Spans:
    """Each right child takes the largest power of two that leaves a word for the left."""
    spans = [(0, len(words))]
    for start, stop in spans:
        if stop - start > 1:
            middle = stop - 2 ** ((stop - start - 1).bit_length() - 1)
            spans += [(start, middle), (middle, stop)]
    return frozenset((start, stop) for start, stop in spans if stop - start > 1)


def _random_merges(words: Words) -> Spans:
    rng, edges, spans = random.Random(" ".join(words)), list(range(len(words) + 1)), set()
    while len(edges) > 2:
        del edges[gap := rng.randrange(1, len(edges) - 1)]
        spans.add((edges[gap - 1], edges[gap]))
    return frozenset(spans)


BASELINES: dict[str, Callable[[Words], Spans]] = {
    "left-branching": left_branching,
    "balanced": _balanced,
    "random merges": _random_merges,
    "right-branching": right_branching,
    "right-branching, final stop last": _stop_last,
}
