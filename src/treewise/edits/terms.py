"""Cut a text into the terms that a diff compares: words, numbers, set phrases and punctuation."""

import re
import unicodedata
from collections.abc import Sequence
from enum import StrEnum
from functools import cache, lru_cache
from typing import NamedTuple

from treewise.english import dictionary, words
from treewise.english.numerals import is_numeral, read_number
from treewise.english.operators import Pattern, operator_rows
from treewise.english.units import UNITS
from treewise.syntax.normalise import plain_spelling
from treewise.syntax.sentence import Sentence


class Kind(StrEnum):
    """What a term is. An edit takes the first of these that it changes."""

    NEGATION = "negation"
    NUMBER = "number"
    UNIT = "unit"
    MODAL = "modal"
    OPERATOR = "operator"  # a quantifier, a bound, a condition or "or"
    NAME = "name"  # or a party: "we" and "you"
    SIGN = "sign"  # a symbol, or punctuation that belongs to a number: -5, 6', ($4)
    PUNCTUATION = "punctuation"  # which parts one phrase from another
    TERM = "term"  # any other content word
    OTHER = "other"  # a function word, a contraction, a quotation mark or a final stop
    NOTATION = "notation"  # the same number written another way: "thirty (30)", or "(ii)" for "(b)"


class Term(NamedTuple):
    """`text[start:end]` of its sentence.

    Attributes:
        key: Terms with one key are the same words, as "can't" and "cannot", or "30" and "thirty".
        meaning: Terms of one kind and meaning may stand for each other, as "must" and "shall".
    """

    text: str
    start: int
    end: int
    key: str
    kind: Kind
    meaning: str


class _Match(NamedTuple):
    stop: int
    kind: Kind
    meaning: str
    key: str | None = None


_ENUMERATOR = re.compile(r"(?<!\S)\((\w{1,4})\)(?= )")
_WORD = re.compile(r"[a-z]{6}")
_NUMBERINGS = [list("abcdefgh"), "i ii iii iv v vi vii viii".split(), list("12345678")]
_PAUSES = frozenset(". , ; ! ( ) [ ] -- ...".split())
_REST_OF_A_COMPOUND = re.compile(r"""[\w"“($]|(?<=[a-z]{2}.),? (?:(?:and|or|to) )?\w+-""")
_LONGEST_SYMBOL = 3
# By the least share of cases, on the scale of `operators.toml`, that makes the modal true.
_FORCES = {"all": "required", "most": "advised", "one": "allowed or possible"}


@lru_cache(8)  # one premise often meets several hypotheses in a row
def terms_of(sentence: Sentence) -> Sequence[Term]:
    text, tokens, norms = sentence.text, sentence.tokens, sentence.norms
    enumerators = _enumerators(text)
    terms, start = [], 0
    while start < len(tokens):
        place = enumerators.get(tokens[start].start)
        if place is not None and norms[start + 2 : start + 3] == (")",):
            match = _Match(start + 3, Kind.NOTATION, "", f"(item {place})")
        else:
            match = _number(sentence, start) or _phrase(sentence, start) or _token(sentence, start)
        stop, kind, meaning, key = match
        left, right = tokens[start].start, tokens[stop - 1].end
        key = key or " ".join(norms[start:stop])
        terms.append(Term(text[left:right], left, right, key, kind, meaning))
        start = stop
    return terms


def force_of(modal: Term) -> str | None:
    """What a modal makes of its clause, in a word or two."""
    return _modal_forces().get(modal.meaning) if modal.kind is Kind.MODAL else None


def _enumerators(text: str) -> dict[int, int]:
    """From the offset of each of a list's "(a)", "(b)" and so on, to its place in the list."""
    found = list(_ENUMERATOR.finditer(text))
    labels = [match[1] for match in found]
    is_a_list = len(labels) > 1 and any(labels == each[: len(labels)] for each in _NUMBERINGS)
    return {match.start(): place for place, match in enumerate(found) if is_a_list}


def _number(sentence: Sentence, start: int) -> _Match | None:
    norms = sentence.norms
    if not is_numeral(norms[start]):
        return None
    if _has_scripts(written := sentence.tokens[start].text):
        return _Match(start + 1, Kind.NUMBER, written, written)
    number, written = read_number(norms, start), plain_spelling(written)
    if not number:  # a code, or a name such as "7digital"
        kind = Kind.NAME if _WORD.search(written) else Kind.NUMBER
        return _Match(start + 1, kind, written, written)
    value, stop = str(number.value), number.stop
    if stop == start + 1 and written[0].isdigit():
        value = written.replace(",", "")  # the digits themselves, since 3.10 may not be 3.1
    elif norms[stop : stop + 3] == ("(", value, ")"):  # as contracts write "thirty (30)"
        stop += 3
    return _Match(stop, Kind.NUMBER, value, value)


def _has_scripts(word: str) -> bool:
    """Normal forms lose what is raised or lowered: 2ⁿ becomes 2n, and 10₂ becomes 102."""
    if word.isascii():
        return False
    forms = (unicodedata.decomposition(each) for each in word if each not in "™ºª")
    return any(form.startswith(("<super>", "<sub>")) for form in forms)


def _phrase(sentence: Sentence, start: int) -> _Match | None:
    """The longest operator or unit. Some, such as "at least", are one only before a number."""
    norms = sentence.norms
    if not (longest := _longest_phrases().get(norms[start])):
        return None
    phrases = _phrases()
    for stop in range(min(start + longest, len(norms)), start, -1):
        found = phrases.get(norms[start:stop])
        if bound := phrases.get((*norms[start:stop], "#")):
            following = (norm for norm in norms[stop : stop + 2] if norm not in UNITS)
            first, second = (*norms[stop : stop + 2], "", "")[:2]
            is_one = first in words.INDEFINITE_ARTICLES and second in UNITS  # "up to a year"
            found = bound if is_one or is_numeral(next(following, ".")) else found
        is_a_measure = norms[stop - 1] == "one" and stop < len(norms) and norms[stop] in UNITS
        if found and not is_a_measure:  # "at least one month" is a bound and an amount
            return _Match(stop, *found)
    return None


def _token(sentence: Sentence, index: int) -> _Match:
    token, follows = sentence.tokens[index], sentence.norms[index - 1] if index else "."
    if not any(map(str.isalnum, token.norm)):
        return _Match(index + 1, *_punctuation(sentence, index))
    if _has_scripts(token.text):
        return _Match(index + 1, Kind.NUMBER, token.text, token.text)
    if token.text == "A" and index and sentence.tokens[index - 1].text.istitle():
        return _Match(index + 1, Kind.SIGN, token.text)  # as in "Schedule A", and so no article
    if token.norm in words.STOP_WORDS:
        return _Match(index + 1, Kind.OTHER, "")
    if follows[0].isdigit() and len(token.norm) <= _LONGEST_SYMBOL:
        return _Match(index + 1, Kind.UNIT, token.text)  # mW is not MW
    is_name = dictionary.is_name(token.text, sentence.text, token.start)
    return _Match(index + 1, Kind.NAME if is_name else Kind.TERM, token.norm)


def _punctuation(sentence: Sentence, index: int) -> tuple[Kind, str]:
    token, text = sentence.tokens[index], sentence.text
    mark, before, after = token.norm, text[: token.start][-1:], text[token.end : token.end + 2]
    opens_a_number = after[:1].isdigit() or (after[:1] in UNITS and after[1:].isdigit())
    if mark == "-":
        is_by_a_number = before.isdigit() or after.strip()[:1].isdigit() or opens_a_number
        is_sign = is_by_a_number and not (before.isalpha() or after[:1].isalpha())
        is_sign |= before.isalpha() and not _REST_OF_A_COMPOUND.match(text, token.end)  # "AA-"
    elif mark == ".":
        is_sign = after[:1].isdigit() and not before.isalpha()
    elif mark in ("'", '"', ")"):
        is_sign = before.isdigit()
    elif mark == "(":
        is_sign = opens_a_number
    else:
        is_sign = mark[0] in "*/#§‰†‡\\" or unicodedata.category(mark[0]).startswith("S")
    if is_sign:
        return Kind.SIGN, mark
    is_pause = mark in _PAUSES and index + 1 < len(sentence.tokens)
    return (Kind.PUNCTUATION, "pause") if is_pause else (Kind.OTHER, "")


@cache
def _phrases() -> dict[Pattern, tuple[Kind, str]]:
    """Each phrase's kind and meaning. A final "#" stands for the number that must follow."""
    table: dict[Pattern, tuple[Kind, str]] = {
        (word,): (Kind.OPERATOR, word) for word in words.LIMITS - {"by"} | {"or"}
    }
    table |= {(word,): (Kind.NAME, "we") for word in words.FIRST_PERSON_PLURAL}
    table |= {(word,): (Kind.NAME, "you") for word in words.SECOND_PERSON}
    for row in operator_rows():
        if row.kind in ("determiner", "modal", "adverb", "focus", "marker"):
            kind = Kind.MODAL if row.kind == "modal" else Kind.OPERATOR
            phrases = (_up_to_its_number(pattern) for pattern in row.patterns)
            table |= dict.fromkeys(phrases, (kind, " ".join(row.patterns[0])))
    table |= {(word,): (Kind.NEGATION, word) for word in words.NEGATIVE_WORDS}
    table |= {tuple(spelling.split()): (Kind.UNIT, unit) for spelling, unit in UNITS.items()}
    for determiner in words.ARTICLES | words.DEMONSTRATIVES:
        table.pop((determiner,), None)
        table.pop((determiner, "#"), None)
    return table


@cache
def _longest_phrases() -> dict[str, int]:
    """By their first word. Most words start none."""
    return {phrase[0]: len(phrase) for phrase in sorted(_phrases(), key=len)}


def _up_to_its_number(pattern: Pattern) -> Pattern:
    places = (place for place, part in enumerate(pattern) if part in ("#", "@"))
    return pattern if (place := next(places, None)) is None else (*pattern[:place], "#")


@cache
def _modal_forces() -> dict[str, str | None]:
    modals = (row for row in operator_rows() if row.kind == "modal")
    return {" ".join(row.patterns[0]): _FORCES.get(row.properties["grades"][0]) for row in modals}
