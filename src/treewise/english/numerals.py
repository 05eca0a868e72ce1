"""Numbers in digits or in words."""

import re
from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

_SMALL = "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen "
_SMALL += "fifteen sixteen seventeen eighteen nineteen"
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_VALUES = {word: value for value, word in enumerate(_SMALL.split())} | {
    word: 10 * tens for tens, word in enumerate(_TENS.split(), start=2)
}
MULTIPLIERS = {"dozen": 12, "hundred": 100, "thousand": 10**3, "million": 10**6, "billion": 10**9}
# A leading zero marks a code, not a number. The cap keeps the conversion cheap.
_DIGITS = re.compile(r"(?:0|[1-9][0-9]{0,17}|[1-9][0-9]{0,2}(?:,[0-9]{3}){1,5})(?:\.[0-9]{1,18})?")
_FRACTION = re.compile(r"1/[2348]|2/3|3/4|[357]/8")  # others may be dates


class Number(NamedTuple):
    value: Fraction
    stop: int


def is_numeral(word: str) -> bool:
    return word in _VALUES or word in MULTIPLIERS or word[0].isdigit()


def read_number(words: Sequence[str], start: int) -> Number | None:
    """The longest number that starts at `start`: "1,500", "2.5k", "1 1/2" or "twenty - one"."""
    total: Fraction | int = 0  # whole numbers add many times faster
    group: Fraction | int = 0
    room = 100  # the next word must be worth less than this, so that "two three" is two numbers
    number = None
    for position in range(start, len(words)):
        word, is_first = words[position], position == start
        if is_first and (_DIGITS.fullmatch(word) or _FRACTION.fullmatch(word)):
            group, room = int(word) if word.isdigit() else Fraction(word.replace(",", "")), 0
        elif _FRACTION.fullmatch(word) and position == start + 1 and not room:
            group += Fraction(word)
        elif word == "k" and position == start + 1 and not room:
            group *= 1000
        elif word in _VALUES and _VALUES[word] < room:
            group += _VALUES[word]
            room = 10 if _VALUES[word] >= 20 else 0
        elif word in MULTIPLIERS and group:
            group, room = group * MULTIPLIERS[word], 100
            if MULTIPLIERS[word] > 100:
                total, group = total + group, 0
        elif is_first and word == "a":
            group, room = 1, 0
            continue
        elif (word, room) in (("-", 10), ("and", 100)) and not is_first:
            continue
        else:
            break
        number = Number(Fraction(total + group), position + 1)
    return number
