"""Cut a text into the terms that are compared, and tell which two say the same."""

import re
import tomllib
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path

from rapidfuzz.distance import OSA

from treewise.documents import dictionary
from treewise.documents.words import numbers_in, words_of
from treewise.logic.quantities.numerals import is_numeral, read_number
from treewise.syntax.tokeniser import Token

_ENUMERATOR = re.compile(r"(?<!\S)\((?:[a-h]|[ivx]{1,4}|\d)\)(?= )")
_AFTER_A_REFERENCE = re.compile(r"(?i)\b(?:section|clause|paragraph|item|in|under|see|of)s? $")
_UNIT = re.compile(r"(?:(?<=\d)|(?<=\d ))[kKmMG](?:[bB](?:ps)?|Wh?|V|Hz)\b")
_LONGEST_PHRASE = 5
_SHORTEST_TYPO, _LONG_WORD = 5, 8


def terms_of(text: str) -> list[Token]:
    """Words, but with a set phrase or a number as one term."""
    words = list(_compared_words(text))
    norms = [word.norm for word in words]
    terms, start = [], 0
    while start < len(words):
        stop = _number_end(norms, start) or _phrase_end(norms, start)
        first, last, norm = words[start].start, words[stop - 1].end, " ".join(norms[start:stop])
        terms.append(Token(text[first:last], norm, first, last))
        start = stop
    return terms


def are_alike(old: Token, new: Token) -> bool:
    """Whether two terms differ only in spelling, in agreement, or as a row of `phrases.toml`."""
    if old.norm == new.norm or _rows().get(old.norm, set()) & _rows().get(new.norm, set()):
        return True
    if is_numeral(old.norm.split()[0]) or is_numeral(new.norm.split()[0]):
        return set(numbers_in(old.norm.split())) == set(numbers_in(new.norm.split()))
    if not old.norm.startswith("re") and old.norm.replace("-", "") == new.norm.replace("-", ""):
        return True
    return adds_an_s(old, new) or adds_an_s(new, old) or _is_respelling(old.norm, new.norm)


def adds_an_s(bare: Token, other: Token) -> bool:
    forms = (f"{bare.norm}s", f"{bare.norm}es", f"{bare.norm.removesuffix('y')}ies")
    return other.norm in forms and dictionary.is_common_word(bare.norm) and len(bare.norm) > 2


def _compared_words(text: str) -> Iterator[Token]:
    """Without a list's "(a)" and "(b)". "mW" is not "MW", and ", who" restricts nothing."""
    marks = [
        mark
        for mark in _ENUMERATOR.finditer(text)
        if not _AFTER_A_REFERENCE.search(text[: mark.start()])
    ]
    skipped = {mark.start() + 1 for mark in marks} if len(marks) > 1 else ()
    for word in words_of(text):
        if _UNIT.match(text, word.start):
            yield word._replace(norm=word.text)
        elif word.norm in ("who", "which") and text.endswith(", ", 0, word.start):
            yield word._replace(norm=f",{word.norm}")
        elif word.start not in skipped:
            yield word


def _number_end(norms: Sequence[str], start: int) -> int | None:
    """Contracts write a number twice, as in "thirty (30)"."""
    if not is_numeral(norms[start]) or not (number := read_number(norms, start)):
        return None
    is_repeated = norms[start].isalpha() and str(number.value) in norms[number.stop :][:1]
    return number.stop + is_repeated


def _phrase_end(norms: Sequence[str], start: int) -> int:
    stops = range(min(start + _LONGEST_PHRASE, len(norms)), start, -1)
    return next((stop for stop in stops if " ".join(norms[start:stop]) in _rows()), start + 1)


@cache
def _rows() -> dict[str, set[int]]:
    table = tomllib.loads(Path(__file__).with_name("phrases.toml").read_text("utf-8"))
    rows = defaultdict(set)
    for number, row in enumerate(table["same"]):
        for phrase in row.split(" | "):
            for verb in ("is", "are"):
                rows[re.sub(r"^be\b", verb, phrase)].add(number)
    return dict(rows)


def _is_respelling(old: str, new: str) -> bool:
    """A typo becomes a word, or one spelling of a word becomes another."""
    length, distance = min(len(old), len(new)), OSA.distance(old, new)
    if distance > 1 + (length >= _LONG_WORD):
        return False
    if not dictionary.is_word(old):
        is_slip = distance == 1 and (length >= _SHORTEST_TYPO or sorted(old) == sorted(new))
        # A new first letter can turn a rare word round, as in "atypical".
        return is_slip and old[0] == new[0] and dictionary.is_common_word(new)
    if old.replace("ll", "l") == new.replace("ll", "l"):
        return bool(dictionary.senses(old) & dictionary.senses(new))
    is_another_tense = bool(dictionary.lemmas(old) & dictionary.lemmas(new))
    is_variant = length >= _SHORTEST_TYPO and not is_another_tense
    return is_variant and bool(dictionary.senses(old) & dictionary.senses(new))
