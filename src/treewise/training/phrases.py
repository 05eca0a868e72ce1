"""What the phrase head should say of an example's last text, and the loss that teaches it."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

import torch
from torch import Tensor

from treewise.data.answers import RIGHT, SUPPORTED, WRONG, LabelledSpan
from treewise.syntax.sentence import Sentence

# A verdict rests on a region's most suspect word, so that word counts as much as eight others.
_WEIGHT_OF_A_WORD = 1 / 8


class Region(NamedTuple):
    """A span of words. If `is_exact` each has one of the `labels`, and else at least one does."""

    start: int
    stop: int
    labels: tuple[int, ...]
    is_exact: bool = True

    @property
    def is_wrong(self) -> bool:
        return self.labels[0] in WRONG


def regions_of(
    text: Sentence,
    verdict: tuple[int, ...],
    spans: Sequence[LabelledSpan] | None,
    unmarked: tuple[int, ...] = RIGHT,
) -> tuple[Region, ...]:
    """The targets. A wrong verdict with no wrong span gives one inexact region for it all."""
    regions = tuple(_regions_of_spans(text, spans or (), unmarked))
    if verdict in ((), (SUPPORTED,)) or any(region.is_wrong for region in regions):
        return regions
    return (Region(0, len(text.tokens), verdict, is_exact=False),)


def _regions_of_spans(
    text: Sentence, spans: Sequence[LabelledSpan], unmarked: tuple[int, ...]
) -> Iterator[Region]:
    owners = (
        next((span for span in spans if span.start < token.end and token.start < span.end), None)
        for token in text.tokens
    )
    start = 0
    for span, words in groupby(owners):
        stop = start + len(list(words))
        is_exact = span is None or span.is_exact or span.labels[0] in RIGHT
        yield Region(start, stop, span.labels if span else unmarked, is_exact)
        start = stop


def phrase_loss(log_probabilities: Tensor, regions: Sequence[Region]) -> Tensor:
    """The summed loss of one text, from `(n_words, n_labels)`."""
    log_p_wrong = log_probabilities[:, WRONG].detach().logsumexp(dim=1)
    total = log_probabilities.new_zeros(())
    for start, stop, labels, is_exact in regions:
        losses = -log_probabilities[start:stop, labels].logsumexp(dim=1)
        total = total + losses[log_p_wrong[start:stop].argmax()]
        if is_exact:
            total = total + _WEIGHT_OF_A_WORD * losses.sum()
    return total


def phrase_loss_and_hit(log_probabilities: Tensor, regions: Sequence[Region]) -> Tensor:
    """`(2,)`: the loss, and 1 if the head is right about whether any word is wrong."""
    loss = phrase_loss(log_probabilities, regions)
    is_flagged = bool(log_probabilities[:, WRONG].detach().exp().sum(dim=1).max() > 0.5)
    is_hit = is_flagged == any(region.is_wrong for region in regions)
    return torch.stack([loss, loss.new_tensor(is_hit)])
