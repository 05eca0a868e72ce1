"""What WordNet knows of a word as it is written, with no parser to give its part of speech."""

from functools import lru_cache

from treewise.english import words
from treewise.english.numerals import is_numeral
from treewise.english.wordnet import ADJECTIVE, ADVERB, NOUN, VERB, bundled_wordnet

_WORDS_KEPT = 1 << 14
_OPENINGS = (". ", ": ", "! ", "? ")
_NEGATIVE_PREFIXES = ("un", "in", "im", "il", "ir", "dis", "non", "non-", "de")


@lru_cache(_WORDS_KEPT)
def senses(word: str) -> frozenset[int]:
    wordnet = bundled_wordnet()
    return frozenset(
        sense
        for pos in (NOUN, VERB, ADJECTIVE, ADVERB)
        for form in (word, *wordnet.base_forms(word, pos))
        for sense in (*wordnet.common_senses(form, pos), *wordnet.rare_senses(form, pos))
    )


def is_name(word: str, text: str, start: int) -> bool:
    """Whether the word at `start` is an address, or has a capital wherever it stands."""
    norm = word.casefold()
    if norm in words.STOP_WORDS or is_numeral(norm):
        return False
    if "@" in norm or "." in norm.rstrip(".")[2:]:
        return True
    if word.istitle() and (start == 0 or text.endswith(_OPENINGS, 0, start)):
        meanings = senses(norm) or senses(norm.removesuffix("ly"))
        return meanings <= bundled_wordnet().capitalised
    return any(map(str.isupper, word))


def are_opposites(first: str, second: str) -> bool:
    short, long = sorted((first, second), key=len)
    is_negated = long.endswith(short) and long.removesuffix(short) in _NEGATIVE_PREFIXES
    return is_negated or not _opposite_senses(first).isdisjoint(senses(second))


@lru_cache(_WORDS_KEPT)
def _opposite_senses(word: str) -> frozenset[int]:
    antonyms = bundled_wordnet().antonyms
    return frozenset(other for sense in senses(word) for other in antonyms.get(sense, ()))
