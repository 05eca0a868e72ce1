"""The one spelling of a word that every model sees, however it was typed.

Quotation marks become plain, and "can't", "ca n't" and "cannot" all become "can not".
"""

import unicodedata
from collections.abc import Sequence
from functools import lru_cache
from itertools import zip_longest

import regex

BRACKET_ESCAPES = {
    "-lrb-": "(",
    "-rrb-": ")",
    "-lsb-": "[",
    "-rsb-": "]",
    "-lcb-": "{",
    "-rcb-": "}",
}

# Words whose full stop does not end a sentence. Ones that are also plain words ("no", "sat",
# "may") are left out, because case is not available to tell the two apart.
ABBREVIATIONS = frozenset(
    "mr mrs ms dr prof jr sr st mt vs etc inc corp ltd co dept gov gen lt col sgt capt sen rev "
    "ave blvd approx vol jan feb aug sept oct nov dec".split()
)

# One character for one, so that offsets into the result are offsets into the user's text.
_PLAIN_CHARACTERS = str.maketrans(
    {chr(code): chr(code - 0xFEE0) for code in range(0xFF01, 0xFF5F)}  # full-width ASCII
    | dict.fromkeys("‘’‚‛`´ʼ′", "'")
    | dict.fromkeys("“”„‟«»″", '"')
    | dict.fromkeys("‐‑‒–−", "-")
    | {"\N{ZERO WIDTH SPACE}": " "}
)

_SPELLINGS = BRACKET_ESCAPES | {
    "''": '"',
    "—": "--",
    "n't": "not",
    "nt": "not",
    "'m": "am",
    "'re": "are",
    "'ve": "have",
    "'ll": "will",
}
_STEMS_BEFORE_NOT = {"ca": "can", "wo": "will", "sha": "shall"}

_INVISIBLE = regex.compile(r"[\s\p{Cf}\p{Variation_Selector}]|\\(?=[/*])")
_RAISED = regex.compile("[⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻]+")
_INITIALISM = regex.compile(r"(?:\p{L}\.)+\p{L}")


def plain_characters(text: str) -> str:
    """Replace typographic quotes, hyphens and full-width forms, keeping the length."""
    return text.translate(_PLAIN_CHARACTERS)


def plain_spelling(word: str) -> str:
    """One token with its capitals and symbols kept, so that "10²" is "10^2" and not "102"."""
    plain = _RAISED.sub(r"^\g<0>", _INVISIBLE.sub("", plain_characters(word)))
    return BRACKET_ESCAPES.get(plain.lower()) or unicodedata.normalize("NFKC", plain).replace(
        "''", '"'
    )


@lru_cache(maxsize=1 << 16)
def normalise_word(word: str) -> str:
    """Return the lower-case, composed, plainly punctuated form of one token."""
    folded = unicodedata.normalize("NFKC", plain_characters(word)).casefold()
    norm = _INVISIBLE.sub("", unicodedata.normalize("NFKC", folded)).replace("⁄", "/") or word
    if norm.endswith(".") and norm[:-1] in ABBREVIATIONS:
        return norm[:-1]
    if _INITIALISM.fullmatch(norm):
        return norm + "."
    return _SPELLINGS.get(norm, norm)


def normalise_words(words: Sequence[str]) -> list[str]:
    """Normalise a sentence's tokens, restoring the verb in "ca n't" and "wo n't"."""
    norms = [normalise_word(word) for word in words]
    return [
        _STEMS_BEFORE_NOT.get(norm, norm) if following == "not" else norm
        for norm, following in zip_longest(norms, norms[1:])
    ]
