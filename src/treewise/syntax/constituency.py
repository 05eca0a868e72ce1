"""A phrase-structure tree as its words and spans, with no labels: a reference for latent trees."""

import re
from bisect import bisect_right
from itertools import accumulate, pairwise
from typing import NamedTuple

from treewise.errors import InputError
from treewise.syntax.brackets import check_nesting
from treewise.syntax.tokeniser import tokenise, tokens_from_words

Span = tuple[int, int]

# A label touches its bracket, as in "(NP a dog)". In "( a dog )" there is none.
_PIECE = re.compile(r"\([^() \t\r\n]*|\)|[^() \t\r\n]+")


class Bracketing(NamedTuple):
    """`spans` are those of two or more words, the whole sentence among them."""

    words: tuple[str, ...]
    spans: frozenset[Span]

    @classmethod
    def read(cls, line: str) -> "Bracketing":
        words: list[str] = []
        starts: list[int] = []
        spans = set()
        for piece in _PIECE.findall(line):
            if words and not starts:
                raise InputError(f"{piece[:20]!r} stands outside the tree's brackets")
            if piece.startswith("("):
                starts.append(len(words))
                check_nesting(len(starts))
            elif piece != ")":
                words.append(piece)
            elif not starts or starts[-1] == len(words):
                raise InputError("a bracket holds no words")
            else:
                spans.add((starts.pop(), len(words)))
        if starts or not words:
            raise InputError("the tree's brackets are not closed")
        return cls(tuple(words), frozenset((a, b) for a, b in spans if b - a > 1))

    def gap_depths(self) -> list[int]:
        """For each two neighbouring words, how many spans hold both."""
        changes = [0] * len(self.words)
        for start, stop in self.spans:
            changes[start] += 1
            changes[stop - 1] -= 1
        return list(accumulate(changes[:-1]))

    def depths_between_tokens(self) -> list[int]:
        """The same for our own tokens. The pieces of one word lie deepest."""
        starts = [token.start for token in tokens_from_words(self.words)]
        places = [bisect_right(starts, token.start) - 1 for token in tokenise(" ".join(self.words))]
        depths = self.gap_depths()
        return [min(depths[a:b], default=len(self.words)) for a, b in pairwise(places)]
