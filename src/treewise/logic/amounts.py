"""Numbers with their units: counts, measures, money, rates, dates and times of day."""

import re
import tomllib
from collections.abc import Sequence
from datetime import date
from fractions import Fraction
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from treewise.logic.numerals import read_number

_TABLE = tomllib.loads(Path(__file__).with_name("units.toml").read_text("utf-8"))
_UNITS = {word: unit for unit, words in _TABLE["units"].items() for word in words.split("|")}
_CURRENCY_SIGNS = ("$", "€", "£", "¥")
_REPEATS = {"once": 1, "twice": 2}
_PERIODS = {
    "hourly": "hour",
    "daily": "day",
    "weekly": "week",
    "monthly": "month",
    "annually": "year",
}
_ATTACHED_UNIT = re.compile(r"([0-9.,]+)([a-z]+)")

_MONTHS = "january february march april may june july august september october november december"
_MONTH_NUMBERS = {
    spelling: number
    for number, name in enumerate(_MONTHS.split(), start=1)
    for spelling in (name, name[:3], name[:4])
}
_MONTH = rf"(?P<month>{'|'.join(_MONTH_NUMBERS)})"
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
    )
]
_LONGEST_MOMENT = 6
_ANY_LEAP_YEAR = 2000


class Amount(NamedTuple):
    """`unit` is empty for a count of things. Amounts with different `tag`s are never compared."""

    value: Fraction
    stop: int
    unit: str = ""
    tag: str = ""

    @property
    def is_count(self) -> bool:
        return not (self.unit or self.tag)


def read_amount(words: Sequence[str], start: int) -> Amount | None:
    if start >= len(words):
        return None
    word = words[start]
    if word in _PERIODS:
        return Amount(Fraction(1), start + 1, "times", f"a {_PERIODS[word]}")
    if word in _REPEATS:
        amount = _with_period(words, Amount(Fraction(_REPEATS[word]), start + 1, "times"))
        return amount if amount.tag or word != "once" else None  # "once you have paid"
    if (glued := _ATTACHED_UNIT.fullmatch(word)) and glued[2] in _UNITS:
        number = read_number([glued[1]], 0)
        return number and _with_period(words, Amount(number.value, start + 1, _UNITS[glued[2]]))
    has_sign = word in _CURRENCY_SIGNS
    if not (number := read_number(words, start + has_sign)):
        return None
    amount = Amount(number.value, number.stop, _UNITS[word] if has_sign else "")
    return _with_period(words, amount if has_sign else _with_unit(words, amount))


def read_moment(words: Sequence[str], start: int) -> Amount | None:
    """A date or a time of day. Its tag says how exact it is."""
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
        ordinal = date(year, _MONTH_NUMBERS.get(month) or int(month), day).toordinal()
    except ValueError:
        return None
    return Amount(Fraction(ordinal), stop, tag=" ".join(sorted(parts)))


def value_in(amount: Amount, like: Amount) -> Fraction | None:
    """`amount` in the unit of `like`, or None if they measure different things."""
    if amount.tag != like.tag or bool(amount.unit) != bool(like.unit):
        return None
    if amount.unit == like.unit:
        return amount.value
    quantity = _registry().Quantity(amount.value, amount.unit)
    return Fraction(quantity.to(like.unit).magnitude) if quantity.check(like.unit) else None


def _with_unit(words: Sequence[str], amount: Amount) -> Amount:
    for length in (3, 2, 1):
        spelled = words[amount.stop : amount.stop + length]
        if len(spelled) == length and (unit := _UNITS.get(" ".join(spelled))):
            return amount._replace(unit=unit, stop=amount.stop + length)
    return amount


def _with_period(words: Sequence[str], amount: Amount) -> Amount:
    """Twice a week does not convert to a rate for each day, so the period is only a tag."""
    following = words[amount.stop : amount.stop + 2]
    if (
        amount.unit
        and len(following) == 2
        and following[0] in ("a", "an", "per", "each", "every", "/")
    ):
        if following[1] in _PERIODS.values():
            return amount._replace(tag=f"a {following[1]}", stop=amount.stop + 2)
    elif amount.unit and following and following[0] in _PERIODS:
        return amount._replace(tag=f"a {_PERIODS[following[0]]}", stop=amount.stop + 1)
    return amount


@cache
def _registry() -> Any:
    # Imported here because it takes most of a second, and few pairs mix their units.
    import pint

    registry: Any = pint.UnitRegistry(non_int_type=Fraction)
    for definition in _TABLE["definitions"]:
        registry.define(definition)
    return registry
