"""Split text into tokens the way the Universal Dependencies English treebank does.

The rules are ours rather than spaCy's because those depend on case and change between releases,
while a saved model must see the same tokens for good. Changing a rule means a new `VERSION`.
"""

from collections.abc import Sequence
from typing import Final, NamedTuple

import regex

from treewise.syntax.normalise import (
    ABBREVIATIONS,
    BRACKET_ESCAPES,
    normalise_words,
    plain_characters,
)

VERSION: Final = 1


class Token(NamedTuple):
    """A word as the user wrote it (`text[start:end]`), and `norm`, the form that models see."""

    text: str
    norm: str
    start: int
    end: int


_WORD = r"[\p{L}\p{N}][\p{L}\p{N}\p{M}\p{Cf}_]*+"
_AUXILIARY = (
    "(?:do|does|did|ca|wo|sha|ai|is|are|was|were|has|have|had"
    "|could|should|would|might|must|need|dare|ought)"
)
_NOT = r"n(?:\s?'\s?)?t\b"
_CLITIC = r"(?:s|d|m|re|ve|ll)\b"
_PREFIX = "(?:e|non|pre|re|co|anti|post|multi|mid|ex|sub|semi|un|neo|micro|inter|intra)"
_UNIT = r"(?:[ap]m|[kcm]m|[km]g|[kmgt]b|lbs?|oz|ft|mph|ml|mins?|hrs?|k)\b"
_EXTENSION = r"(?:com|org|net|edu|gov|pdf|docx?|xlsx?|html?|txt|csv|json|js|py|jpg|png|zip)\b"
_STOP_INSIDE_TEXT = r"\.(?!\s*+$|\.)"

# Tried in order at each position.
_RULES = (
    "|".join(BRACKET_ESCAPES),
    r"""(?:https?://|www\.)[^\s\p{Cc}"<>]*[\w/]""",
    r"\w[\w.+-]{0,63}+@[\w-]++(?:\.[\w-]++)*",
    # The two halves of "don't", "dont", "do n't" and "don 't".
    rf"{_AUXILIARY}(?={_NOT})",
    rf"(?<={_AUXILIARY}){_NOT}|n't\b",
    # The first half of "cannot", "gonna", "im" and "thats"; then the bare clitic that is left.
    r"can(?=not\b)|(?:gon|wan)(?=na\b)|got(?=ta\b)|i(?=m\b)|(?:you|they)(?=(?:re|ll)\b)",
    r"(?:i|we|you|they|could|would|should|must)(?=ve\b)|(?:s?he|that|what|there)(?=s\b)",
    rf"(?<=\p{{L}})(?P<bare_clitic>{_CLITIC})",
    rf"'{_CLITIC}",
    # A stop that ends the text is the sentence's, even after "U.S" or "etc".
    rf"(?:(?:\p{{L}}\.){{1,8}}\p{{L}}\b)(?:{_STOP_INSIDE_TEXT})?",
    rf"(?:{'|'.join(sorted(ABBREVIATIONS))}){_STOP_INSIDE_TEXT}",
    r"\d++(?:-\d++){2,}|\d{3}-\d{4}\b",
    rf"\d++(?:[.,:]\d++)*+(?={_UNIT})",
    # A word goes on through "3.14", "1/2", "o'clock", "AT&T" and "example.com".
    rf"(?:{_PREFIX}-(?![lr][rsc]b-))?{_WORD}"
    rf"(?:(?:(?<=\d)(?:[.,:]|\\?/)(?=\d)|'(?!{_CLITIC})|&|\.(?={_EXTENSION})){_WORD})*",
    r"(?<!\S)[:;]-?[()](?!\S)",
    r"\.{2,}|[!?]+|-+(?![lr][rsc]b-)|''|\\[/*]|[*=_+~#$]{2,}",
    r"(?![\s\p{Cc}\p{Cf}])\X",
)
_TOKEN = regex.compile(r"(?=\S)(?:" + "|".join(_RULES) + ")", regex.IGNORECASE)


def tokenise(text: str) -> list[Token]:
    """Split raw or already tokenised text. White space and control characters only separate."""
    matches = list(_TOKEN.finditer(plain_characters(text)))
    norms = normalise_words(["'" + m[0] if m.lastgroup else m[0] for m in matches])
    return [
        Token(text[match.start() : match.end()], norm, *match.span())
        for match, norm in zip(matches, norms, strict=True)
    ]


def tokens_from_words(words: Sequence[str]) -> list[Token]:
    """Keep someone else's tokens as they are, with offsets into `" ".join(words)`."""
    tokens, start = [], 0
    for word, norm in zip(words, normalise_words(words), strict=True):
        tokens.append(Token(word, norm, start, start + len(word)))
        start += len(word) + 1
    return tokens
