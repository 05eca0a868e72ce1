"""A user's own lexical facts."""

import re
from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

from treewise.english.wordnet import NOUN, bundled_wordnet

KIND_OF, SAME_AS, EXCLUDES = "kind of", "same as", "excludes"
MAX_TERM_WORDS = 6

_PLURAL_ENDING = re.compile(r"(?:(?<=[sxz])|(?<=[cs]h))es$|(?<!s)s$")


class Fact(NamedTuple):
    """The terms are in normal form, with spaces between their tokens."""

    first: str
    link: str
    second: str
    is_plural: bool = False

    def in_both_numbers(self) -> Iterator["Fact"]:
        """What holds of MacBooks holds of a MacBook."""
        first, second = (singular(term, self.is_plural) for term in (self.first, self.second))
        for old, new in product((self.first, first), (self.second, second)):
            if old != new:
                yield Fact(old, self.link, new)


def singular(term: str, is_plural: bool) -> str:
    """Only a term that is known to be plural loses an "s" by guess: HTTPS is not HTTP."""
    start, space, last = term.rpartition(" ")
    wordnet = bundled_wordnet()
    if wordnet.common_senses(term, NOUN) and not is_plural:
        return term
    guess = _PLURAL_ENDING.sub("", last) if is_plural else last
    return start + space + next(iter(wordnet.base_forms(last, NOUN)), guess)
