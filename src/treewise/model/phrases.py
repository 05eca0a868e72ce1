"""From the phrase head's labels for words to the phrases that they mark."""

from collections.abc import Sequence
from itertools import groupby

import numpy as np
from numpy.typing import NDArray

from treewise.data.answers import UNSUPPORTED, WRONG
from treewise.syntax.tokeniser import Token

WordLabels = NDArray[np.float64]  # (n_words, n_phrase_labels) probabilities

_SHARE_OF_THE_WORST = 0.5


def is_word(token: Token) -> bool:
    return any(map(str.isalnum, token.text))


def doubts(labels: WordLabels) -> NDArray[np.float64]:
    """`(n_words,)`: the probability that each is unsupported or contradicted."""
    return labels[:, WRONG].sum(axis=1)


def most_informative(windows: Sequence[WordLabels]) -> WordLabels:
    """Of the same words' labels against several windows, those that leave the least unsupported."""
    return min(windows, key=lambda labels: labels[:, UNSUPPORTED].max(initial=0))


def wrong_spans(tokens: Sequence[Token], labels: WordLabels) -> list[tuple[int, int]]:
    """The characters of each run of words that are nearly as suspect as the worst."""
    doubt = doubts(labels)
    is_marked = doubt >= _SHARE_OF_THE_WORST * doubt.max(
        where=list(map(is_word, tokens)), initial=0
    )
    spans = []
    for marked, run in groupby(range(len(tokens)), is_marked.__getitem__):
        # A sign such as "$" or "%" belongs to the phrase, and a comma or a stop does not.
        kept = [tokens[n] for n in run if marked and tokens[n].text not in ",.;:!?()"]
        if any(map(is_word, kept)):
            spans.append((kept[0].start, kept[-1].end))
    return spans
