"""The tables of `equivalents.toml`, and words that are one word in two forms."""

import re

from rapidfuzz.distance import OSA

from treewise.english import dictionary, read_table, words
from treewise.english.wordnet import NOUN, VERB, bundled_wordnet

_TABLE = read_table("equivalents")
_SYNONYMS = [frozenset(row.split("|")) for row in _TABLE["words"]]
_IZE = re.compile(r"\w{4}iz")
_SHORTEST_TYPO = 5  # letters; shorter strings are too near to other words

# From each phrase to the plainest that means the same.
PLAIN_PHRASES: dict[str, str] = {
    phrase: row.partition("|")[0] for row in _TABLE["phrases"] for phrase in row.split("|")
}


def base_forms(word: str) -> set[str]:
    wordnet = bundled_wordnet()
    return {word, *wordnet.base_forms(word, NOUN), *wordnet.base_forms(word, VERB)}


def is_past(word: str) -> bool:
    """A past tense or a past participle."""
    is_inflected = bool(bundled_wordnet().base_forms(word, VERB))
    return word in words.PAST_HELPERS or (
        is_inflected and word not in words.BE and not word.endswith(("s", "ing"))
    )


def are_inflections(first: str, second: str) -> bool:
    """Not where the longer is a word of its own, as "damages" and "accounting" are."""
    is_own_word = bundled_wordnet().common_senses(max(first, second, key=len), NOUN)
    return bool(base_forms(first) & base_forms(second)) and not is_own_word


def are_synonyms(first: str, second: str) -> bool:
    forms = base_forms(first), base_forms(second)
    is_listed = any(row & forms[0] and row & forms[1] for row in _SYNONYMS)
    return is_listed and forms[0].isdisjoint(forms[1])


def are_spellings(first: str, second: str) -> bool:
    """As "colour" and "color" are, and "filled" and "filed" are not."""
    senses = dictionary.senses(first), dictionary.senses(second)
    is_related = senses[0] & senses[1] or not all(senses) or _IZE.search(first + " " + second)
    return _american(first) == _american(second) and bool(is_related)


def mends_a_typo(old: str, new: str) -> bool:
    """The old is no word, and is one slip from the new. A first letter may be a prefix."""
    is_near = len(old) >= _SHORTEST_TYPO and old[0] == new[0] and OSA.distance(old, new) == 1
    return is_near and old.isalpha() and not dictionary.senses(old) and bool(dictionary.senses(new))


def _american(word: str) -> str:
    for british, american in _TABLE["spellings"].items():
        word = re.sub(british, american, word)
    return word
