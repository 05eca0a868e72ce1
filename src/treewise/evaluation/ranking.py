"""Scores for a detector: how well it ranks, and how well its spans cover the true ones."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence

Range = tuple[int, int]


def auc(scores: Sequence[float], is_positive: Sequence[bool]) -> float | None:
    """The chance that a positive outscores a negative, ties counting half. None without both."""
    labelled = list(zip(scores, is_positive, strict=True))
    negatives = sorted(score for score, positive in labelled if not positive)
    positives = [score for score, positive in labelled if positive]
    wins = sum(bisect_left(negatives, s) + bisect_right(negatives, s) for s in positives) / 2
    return wins / len(positives) / len(negatives) if positives and negatives else None


def span_f1(texts: Iterable[tuple[Iterable[Range], Iterable[Range]]]) -> float:
    """Over characters, as RAGTruth has it. Each text has its true spans and those found."""
    n_both = n_marked = 0
    for spans in texts:
        true, found = ({n for start, end in each for n in range(start, end)} for each in spans)
        n_both += len(true & found)
        n_marked += len(true) + len(found)
    return 2 * n_both / n_marked if n_marked else 1.0
