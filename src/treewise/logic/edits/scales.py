"""Compare two quantifiers, modals or amounts as the ranges of shares and values that they allow."""

from fractions import Fraction
from math import inf
from typing import NamedTuple

from treewise.logic.amounts import SHARE, Amount, value_in
from treewise.logic.analysis.operators import OperatorMatch
from treewise.logic.relations import Relation, set_relation

GRADES = ("none", "one", "several", "many", "half", "most", "all")
_NONE, _ONE, _SEVERAL, _MANY, _HALF, _MOST, _ALL = range(len(GRADES))
_FEWEST = {_SEVERAL: 2, _MANY: 3}

# A value, then -1 or 1 for "just below" or "just above" it, so that ends compare as tuples.
End = tuple[Fraction | float, int]
_ENDS: dict[int, End] = {_NONE: (0, 0), _HALF: (50, 0)}
_LEAST_PERCENT = _ENDS | {_ONE: (0, 1), _MOST: (50, 1), _ALL: (100, 0)}
_MOST_PERCENT = _ENDS | {_MANY: (50, -1), _MOST: (100, -1), _ALL: (inf, 0)}


class Range(NamedTuple):
    low: End
    high: End

    def within(self, other: "Range") -> bool:
        return other.low <= self.low and self.high <= other.high

    def meets(self, other: "Range") -> bool:
        return self.low <= other.high and other.low <= self.high


class Extent(NamedTuple):
    """The grades and values that an operator allows, and whether either alone makes it true."""

    grades: Range
    values: Range
    grades_suffice: bool
    values_suffice: bool

    def within(self, other: "Extent") -> bool:
        return (other.grades_suffice and self.grades.within(other.grades)) or (
            other.values_suffice and self.values.within(other.values)
        )


def compare(
    first: OperatorMatch, second: OperatorMatch, *, negated: tuple[bool, bool] = (False, False)
) -> Relation | None:
    """None if they are not on one scale. `negated` says which has "not" right under it."""
    if not (matches := _in_one_unit(first, second)):
        return None
    in_percent = _are_shares([*first.amounts, *second.amounts])
    extents = (_extent(match, in_percent=in_percent) for match in matches)
    a, b = (_mirror(e) if e and flip else e for e, flip in zip(extents, negated, strict=True))
    if not a or not b:
        return None
    return set_relation(
        # Once a day is seven times a week, but seven times a week need not be once a day.
        within=a.within(b) and _period(first) <= _period(second),
        contains=b.within(a) and _period(second) <= _period(first),
        disjoint=not (a.grades.meets(b.grades) and a.values.meets(b.values)),
        exhaustive=_exhaust(a, b) or _exhaust(b, a),
    )


def _period(match: OperatorMatch) -> Fraction | int:
    return sum(amount.days for amount in match.amounts[-1:] if amount.is_frequency)


def _are_shares(amounts: list[Amount]) -> bool:
    return bool(amounts) and all((amount.unit, amount.tag) == (SHARE, "") for amount in amounts)


def _closed(low: Fraction | float, high: Fraction | float) -> Range:
    return Range((low, 0), (high, 0))


def _in_one_unit(
    first: OperatorMatch, second: OperatorMatch
) -> tuple[OperatorMatch, OperatorMatch] | None:
    amounts = [*first.amounts, *second.amounts]
    if first.operator.scale != second.operator.scale:
        return None
    totals = {m.amounts[0].value for m in (first, second) if m.amounts and m.operator.grades}
    if all(amount.is_count for amount in amounts):
        return (first, second) if len(totals) < 2 else None  # "all 5" and "all 6"
    if _are_shares(amounts):
        return first, second
    is_lasting = [match.operator.bounds == "lasting" for match in (first, second)]
    if not (first.amounts and second.amounts) or is_lasting[0] != is_lasting[1]:
        return None
    converted = []
    for match in (first, second):
        # In "between 2 and 8 kg" the last number holds the unit of both.
        last = match.amounts[-1]
        measured = [last._replace(value=a.value) if a.is_count else a for a in match.amounts]
        values = [value_in(amount, first.amounts[-1]) for amount in measured]
        if None in values:
            return None
        converted.append(
            match._replace(amounts=tuple(last._replace(value=v or Fraction(0)) for v in values))
        )
    return converted[0], converted[1]


def _exhaust(low: Extent, high: Extent) -> bool:
    if low.grades_suffice and high.grades_suffice:
        ends = (low.grades.low[0], high.grades.high[0])
        return ends == (_NONE, _ALL) and high.grades.low[0] <= low.grades.high[0] + 1
    if low.values_suffice and high.values_suffice:
        value, side = low.values.high
        is_open = low.values.low[0] <= 0 and high.values.high[0] == inf
        return is_open and high.values.low <= (value, side + 1)
    return False


def _extent(match: OperatorMatch, *, in_percent: bool) -> Extent | None:
    operator = match.operator
    if operator.grades:
        low, high = map(GRADES.index, operator.grades)
        suffices = not (operator.vague or operator.definite)
        if in_percent:
            shares = Range(_LEAST_PERCENT.get(low, (0, 1)), _MOST_PERCENT.get(high, (50, -1)))
            is_exact = low in _LEAST_PERCENT and high in _MOST_PERCENT
            return Extent(_closed(low, high), shares, suffices, suffices and is_exact)
        fewest: End = (_FEWEST[low], 0) if low in _FEWEST else (0, int(low > _NONE))
        # "No" and "some" are counts as well as shares.
        is_count = (low, high) in ((_NONE, _NONE), (_ONE, _ALL))
        fewest = (match.amounts[0].value, 0) if match.amounts and low == _ALL else fewest
        counts = Range(fewest, (0 if high == _NONE else inf, 0))
        return Extent(_closed(low, high), counts, suffices, suffices and is_count)
    if (values := _values(match)) is None:
        return None
    if in_percent:
        values = Range(max(values.low, (0, 0)), values.high)
        low = max(grade for grade, least in _LEAST_PERCENT.items() if least <= values.low)
        high = min((g for g, most in _MOST_PERCENT.items() if values.high <= most), default=_ALL)
        return Extent(_closed(low, high), values, False, not operator.definite)
    low = _NONE if values.low <= (0, 0) else _SEVERAL if values.low > (2, 0) else _ONE
    high = _NONE if values.high == (0, 0) else _ALL
    return Extent(_closed(low, high), values, False, not operator.definite)


def _values(match: OperatorMatch) -> Range | None:
    if not match.operator.bounds:
        return None
    first, last = match.amounts[0].value, match.amounts[-1].end
    is_count = match.amounts[-1].is_count
    floor = 0 if is_count else -inf
    return {
        "lasting": _closed(first, inf),
        # Who has three dogs has two, but what costs $30 does not cost $20.
        "bare": _closed(first, inf if is_count else last),
        "exactly": _closed(first, last),
        "between": _closed(first, last),
        "at least": _closed(first, inf),
        "at most": _closed(floor, last),
        "above": Range((last, 1), (inf, 0)),
        "below": Range((floor, 0), (first, -1)),
    }[match.operator.bounds]


def _mirror(extent: Extent) -> Extent | None:
    """From "some ... not" to "not all": the share of things that are outside the scope."""
    lows = {_ALL: _NONE, _MOST: _ONE, _HALF: _HALF, _MANY: _MOST, _NONE: _ALL}
    highs = {_NONE: _ALL, _ONE: _MOST, _HALF: _HALF, _MOST: _MANY, _ALL: _NONE}
    low, high = int(extent.grades.low[0]), int(extent.grades.high[0])
    if not extent.grades_suffice or low not in highs or high not in lows:
        return None
    return Extent(_closed(lows[high], highs[low]), _closed(0, inf), True, False)
