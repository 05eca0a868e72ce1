"""Numbers with their units: counts, measures, money, rates, dates and times of day."""

import re
from calendar import isleap, monthrange
from collections.abc import Sequence
from datetime import date
from fractions import Fraction
from typing import NamedTuple

from treewise.english.numerals import MULTIPLIERS, is_numeral, read_number
from treewise.english.units import UNITS, convert

_CURRENCY_SIGNS = ("$", "€", "£", "¥")
_REPEATS = {"once": 1, "twice": 2}
_PERIODS = {"hourly": "hour", "daily": "day", "weekly": "week", "monthly": "month"}
_PERIODS |= {"annually": "year", "yearly": "year"}
_HOURS = {"hour": 1, "day": 24, "week": 168, "month": 730, "year": 8760}
_DAYS = {period: Fraction(hours, 24) for period, hours in _HOURS.items()}
_DENOMINATORS = {"half": 2, "third": 3, "quarter": 4, "fifth": 5, "tenth": 10}
SHARE, _TIMES = "share_in_100", "times"
_OPENERS = {"a", "half", "every", *_CURRENCY_SIGNS, *_REPEATS, *_PERIODS}
_AFTER_A = {*MULTIPLIERS, *_DENOMINATORS}
_ATTACHED_UNIT = re.compile(r"([0-9.,]+)([a-z]+)")

_NAMES = "january february march april may june july august september october november december"
MONTHS = {
    spelling: number
    for number, name in enumerate(_NAMES.split(), start=1)
    for spelling in (name, name[:3], name[:4])
}
_MONTH = rf"(?P<month>{'|'.join(MONTHS)})"
_DAY, _YEAR = r"(?P<day>[0-9]{1,2})(?:st|nd|rd|th)?", r"(?P<year>[12][0-9]{3})"
# 01/02/2024 is left as a plain word, since it is not known which part is the month.
_MOMENTS = [
    re.compile(rf"{pattern}(?= |$)")
    for pattern in (
        rf"{_YEAR}-(?P<month>[01][0-9])-(?P<day>[0-3][0-9])",
        rf"(?:the )?{_DAY} (?:of )?{_MONTH}(?: (?:, )?{_YEAR})?",
        rf"{_MONTH} {_YEAR}",
        rf"{_MONTH} {_DAY}(?: (?:, )?{_YEAR})?",
        r"(?P<hour>1[0-2]|0?[1-9])(?::(?P<minute>[0-5][0-9]))? (?P<half>[ap])(?:m|\.m\.)",
        r"(?P<hour>2[0-3]|[01]?[0-9]):(?P<minute>[0-5][0-9])",
        r"(?P<year>(?:19|20)[0-9]{2})",
        _MONTH,
    )
]
_LONGEST_MOMENT = 6
_ANY_LEAP_YEAR = 2000


class Amount(NamedTuple):
    """`unit` is empty for a count of things. Amounts with different `tag`s are never compared.

    `days` is how long a date lasts, or the period over which a frequency counts.
    """

    value: Fraction
    stop: int
    unit: str = ""
    tag: str = ""
    days: Fraction | int = 0

    @property
    def is_frequency(self) -> bool:
        return self.unit == _TIMES and bool(self.days)

    @property
    def end(self) -> Fraction:
        """The last day of a month or a year. Any other amount is its own end."""
        return self.value + self.days - 1 if self.days and not self.unit else self.value

    @property
    def is_moment(self) -> bool:
        return bool(self.tag) and not self.unit

    @property
    def is_count(self) -> bool:
        return not (self.unit or self.tag)


def read_amount(words: Sequence[str], start: int) -> Amount | None:
    if start >= len(words) or not _may_start_an_amount(words[start]):
        return None
    word = words[start]
    if word == "a" and _AFTER_A.isdisjoint(words[start + 1 : start + 2]):
        return None
    if word in _PERIODS:
        return _per(Amount(Fraction(1), start + 1, _TIMES), _PERIODS[word], start + 1)
    if word == "every":
        return _interval(words, Amount(Fraction(1), start, _TIMES))
    if share := _fraction(words, start):
        return share
    if word in _REPEATS:
        amount = _with_period(words, Amount(Fraction(_REPEATS[word]), start + 1, _TIMES))
        return amount if amount.days or word != "once" else None  # "once you have paid"
    if (glued := _ATTACHED_UNIT.fullmatch(word)) and glued[2] in UNITS:
        number = read_number([glued[1]], 0)
        return number and _with_period(words, Amount(number.value, start + 1, UNITS[glued[2]]))
    has_sign = word in _CURRENCY_SIGNS
    if not (number := read_number(words, start + has_sign)):
        return None
    amount = Amount(number.value, number.stop, UNITS[word] if has_sign else "")
    return _with_period(words, amount if has_sign else _with_unit(words, amount))


def read_moment(words: Sequence[str], start: int) -> Amount | None:
    """A date or a time of day. A month or a year starts on its first day."""
    if not any(word[0].isdigit() or word in MONTHS for word in words[start : start + 2]):
        return None
    window = " ".join(words[start : start + _LONGEST_MOMENT])
    if not (match := next(filter(None, (pattern.match(window) for pattern in _MOMENTS)), None)):
        return None
    parts = {name: value for name, value in match.groupdict().items() if value}
    stop = start + len(match[0].split())
    if "hour" in parts:
        hour = int(parts["hour"])
        hour = hour % 12 + 12 * (parts["half"] == "p") if "half" in parts else hour
        return Amount(Fraction(60 * hour + int(parts.get("minute", 0))), stop, tag="time of day")
    month = parts.get("month", "1")
    try:
        year, day = int(parts.get("year", _ANY_LEAP_YEAR)), int(parts.get("day", 1))
        first = date(year, MONTHS.get(month) or int(month), day)
    except ValueError:
        return None
    if "day" in parts:
        days = 1
    else:
        days = monthrange(year, first.month)[1] if "month" in parts else 365 + isleap(year)
    tag = "date" if "year" in parts else "day of the year"
    return Amount(Fraction(first.toordinal()), stop, tag=tag, days=days)


def value_in(amount: Amount, like: Amount) -> Fraction | None:
    """`amount` in the unit of `like`, or None if they measure different things."""
    if amount.tag != like.tag or bool(amount.unit) != bool(like.unit):
        return None
    if amount.is_frequency:
        return amount.value * like.days / amount.days
    return (
        amount.value if amount.unit == like.unit else convert(amount.value, amount.unit, like.unit)
    )


def _may_start_an_amount(word: str) -> bool:
    return word in _OPENERS or is_numeral(word)


def _with_unit(words: Sequence[str], amount: Amount) -> Amount:
    for length in (3, 2, 1):
        spelled = words[amount.stop : amount.stop + length]
        if len(spelled) == length and (unit := UNITS.get(" ".join(spelled))):
            return amount._replace(unit=unit, stop=amount.stop + length)
    return amount


def _fraction(words: Sequence[str], start: int) -> Amount | None:
    """As in "half of", "a third of" and "three quarters of"."""
    number = None if words[start] == "half" else read_number(words, start)
    stop = number.stop if number else start + (words[start] == "a")
    stop += words[stop : stop + 1] == ("-",)
    if words[stop + 1 : stop + 2] not in (("of",), ("the",)):
        return None
    denominator = _DENOMINATORS.get(words[stop].removesuffix("s"))
    if not denominator or (stop == start and denominator != 2):  # "the third of May"
        return None
    return Amount(100 * (number.value if number else Fraction(1)) / denominator, stop + 1, SHARE)


def _with_period(words: Sequence[str], amount: Amount) -> Amount:
    if not amount.unit:
        return amount
    first, second = (*words[amount.stop : amount.stop + 2], "", "")[:2]
    if first in ("a", "an", "per", "each", "every", "/") and second in _DAYS:
        return _per(amount, second, amount.stop + 2)
    if first in _PERIODS:
        return _per(amount, _PERIODS[first], amount.stop + 1)
    return (amount.unit == _TIMES and first == "every" and _interval(words, amount)) or amount


def _interval(words: Sequence[str], times: Amount) -> Amount | None:
    """As in "every 12 hours", which follows `times`."""
    number = read_number(words, times.stop + 1)
    if not number or not number.value or number.stop == len(words):
        return None
    if (period := words[number.stop].removesuffix("s")) not in _DAYS:
        return None
    return times._replace(stop=number.stop + 1, tag="frequency", days=number.value * _DAYS[period])


def _per(amount: Amount, period: str, stop: int) -> Amount:
    """Only frequencies convert, since $10 an hour is not $240 a day."""
    if amount.unit == _TIMES:
        return amount._replace(stop=stop, tag="frequency", days=_DAYS[period])
    return amount._replace(stop=stop, tag=f"a {period}")
