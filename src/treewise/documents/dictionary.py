"""What WordNet knows of a word as it stands in a text."""

from collections.abc import Iterator
from functools import lru_cache

from treewise.english.word_classes import FUNCTION_WORDS
from treewise.logic.lexicon.wordnet import ADJECTIVE, ADVERB, NOUN, VERB, bundled_wordnet
from treewise.logic.quantities.numerals import is_numeral
from treewise.syntax.tokeniser import Token

_WORDS_KEPT = 1 << 14
_OPENINGS = (". ", ": ", "! ", "? ")
_NEGATIVE_PREFIXES = ("un", "in", "im", "il", "ir", "dis", "non", "non-", "de")


@lru_cache(_WORDS_KEPT)
def senses(word: str) -> frozenset[int]:
    wordnet = bundled_wordnet()
    return frozenset(
        sense
        for form, pos in _forms(word)
        for sense in (*wordnet.common_senses(form, pos), *wordnet.rare_senses(form, pos))
    )


def lemmas(word: str) -> set[str]:
    return {form for form, _ in _forms(word)}


def is_word(word: str) -> bool:
    return word in FUNCTION_WORDS or bool(senses(word) or senses(word.removesuffix("ly")))


def is_common_word(word: str) -> bool:
    """A word, and not only a name."""
    meanings = senses(word) or senses(word.removesuffix("ly"))
    return word in FUNCTION_WORDS or bool(meanings - bundled_wordnet().capitalised)


def is_name(word: Token, text: str) -> bool:
    """An address, or a word with a capital that the start of a sentence does not explain."""
    if word.norm in FUNCTION_WORDS or " " in word.norm or is_numeral(word.norm):
        return False
    if "@" in word.norm or "." in word.norm.rstrip(".")[2:]:
        return True
    is_first = word.start == 0 or text.endswith(_OPENINGS, 0, word.start)
    if is_first and word.text.istitle():
        return not is_common_word(word.norm)
    return any(map(str.isupper, word.text))


@lru_cache(_WORDS_KEPT)
def opposite_senses(word: str) -> frozenset[int]:
    antonyms = bundled_wordnet().antonyms
    return frozenset(other for sense in senses(word) for other in antonyms.get(sense, ()))


def are_opposites(first: str, second: str) -> bool:
    short, long = sorted((first, second), key=len)
    is_negated = long.endswith(short) and long.removesuffix(short) in _NEGATIVE_PREFIXES
    return is_negated or bool(opposite_senses(first) & senses(second))


def _forms(word: str) -> Iterator[tuple[str, str]]:
    wordnet = bundled_wordnet()
    for pos in (NOUN, VERB, ADJECTIVE, ADVERB):
        yield from ((form, pos) for form in (word, *wordnet.base_forms(word, pos)))
