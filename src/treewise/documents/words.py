"""The words by which statements are found and matched, and those that are marked in a finding."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache

import snowballstemmer

from treewise.edits.word_diff import WordDiff
from treewise.english import words
from treewise.english.numerals import is_numeral, read_number
from treewise.findings import WordChange
from treewise.syntax.tokeniser import Token, tokenise

_POINTERS = words.ANAPHORS | words.DEMONSTRATIVES | {"such"}
_CONNECTIVE = re.compile(
    r"(?i)\W*(?:otherwise|except|unless|but|and|or|nor|yet|so|then|else|however|instead|also|only"
    r"|therefore|thus|hence|next|first|finally|afterwards?|likewise|similarly|nevertheless"
    r"|provided|if (?:so|not)|for (?:example|instance)|in (?:addition|which case))\b"
    r"|.*\b(?:above|foregoing|preceding|previous|former|latter|the same)\b"
)


def words_of(text: str) -> list[Token]:
    """The tokens without punctuation."""
    return [token for token in tokenise(text) if any(map(str.isalnum, token.norm))]


@lru_cache(maxsize=1 << 16)
def stem(word: str) -> str:
    # A stemmer has state, so threads cannot share one.
    return snowballstemmer.stemmer("english").stemWord(word)


@lru_cache(maxsize=1 << 16)
def content_stems(text: str) -> frozenset[str]:
    """A number counts by its value, however it is written."""
    norms = [word.norm for word in words_of(text)]
    stems = (stem(norm) for norm in norms if norm not in words.STOP_WORDS and not is_numeral(norm))
    return frozenset((*stems, *numbers_in(norms)))


def numbers_in(norms: Sequence[str]) -> Iterator[str]:
    """The value of each number, and the spelling of each code such as "2fa" or "4.1.2"."""
    place = 0
    while place < len(norms):
        number = read_number(norms, place) if is_numeral(norms[place]) else None
        if number:
            yield str(number.value)
        elif norms[place][0].isdigit():
            yield norms[place]
        place = number.stop if number else place + 1


def starts_with_pronoun(text: str) -> bool:
    """As with "it" or "these", which need the sentence before."""
    return any(word.norm in _POINTERS for word in words_of(text[:60])[:4])


def starts_with_connective(text: str) -> bool:
    """As with "otherwise" or "except", which qualify the sentence before."""
    return _CONNECTIVE.match(text) is not None


def word_changes(diff: WordDiff) -> list[WordChange]:
    return [WordChange(old=old, new=new) for old, new in map(diff.phrases, diff.edits)]
