"""Compare two quantifiers, modals or amounts as the ranges of shares and values that they allow."""

from fractions import Fraction
from math import inf
from typing import NamedTuple

from treewise.logic.amounts import value_in
from treewise.logic.operators import Mention
from treewise.logic.relations import Relation, set_relation

GRADES = ("none", "one", "several", "many", "half", "most", "all")
_NONE, _ONE, _SEVERAL, _MANY, _HALF, _MOST, _ALL = range(len(GRADES))
_FEWEST = {_SEVERAL: 2, _MANY: 3}

# A value, then -1 or 1 for "just below" or "just above" it, so that ends compare as tuples.
End = tuple[Fraction | float, int]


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
    first: Mention, second: Mention, *, negated: tuple[bool, bool] = (False, False)
) -> Relation | None:
    """None if they are not on one scale. `negated` says which has "not" right under it."""
    if not (mentions := _in_one_unit(first, second)):
        return None
    extents = map(_extent, mentions)
    a, b = (_mirror(e) if e and flip else e for e, flip in zip(extents, negated, strict=True))
    if not a or not b:
        return None
    return set_relation(
        within=a.within(b),
        contains=b.within(a),
        disjoint=not (a.grades.meets(b.grades) and a.values.meets(b.values)),
        exhaustive=_exhaust(a, b) or _exhaust(b, a),
    )


def clash_as_exact(first: Mention, second: Mention) -> bool:
    """Whether the two exclude each other once a bare number means that many and no more."""
    a, b = (_values(m, exact=True) for m in _in_one_unit(first, second) or (first, first))
    return a is not None and b is not None and not a.meets(b)


def _closed(low: Fraction | float, high: Fraction | float) -> Range:
    return Range((low, 0), (high, 0))


def _in_one_unit(first: Mention, second: Mention) -> tuple[Mention, Mention] | None:
    amounts = [*first.amounts, *second.amounts]
    if first.operator.scale != second.operator.scale:
        return None
    totals = {m.amounts[0].value for m in (first, second) if m.amounts and m.operator.grades}
    if all(amount.is_count for amount in amounts):
        return (first, second) if len(totals) < 2 else None  # "all 5" and "all 6"
    is_lasting = [mention.operator.bounds == "lasting" for mention in (first, second)]
    if not (first.amounts and second.amounts) or is_lasting[0] != is_lasting[1]:
        return None
    converted = []
    for mention in (first, second):
        # In "between 2 and 8 kg" the last number holds the unit of both.
        last = mention.amounts[-1]
        measured = [last._replace(value=a.value) if a.is_count else a for a in mention.amounts]
        values = [value_in(amount, first.amounts[-1]) for amount in measured]
        if None in values:
            return None
        converted.append(
            mention._replace(amounts=tuple(last._replace(value=v or Fraction(0)) for v in values))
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


def _extent(mention: Mention) -> Extent | None:
    operator = mention.operator
    if operator.grades:
        low, high = map(GRADES.index, operator.grades)
        fewest: End = (_FEWEST[low], 0) if low in _FEWEST else (0, int(low > _NONE))
        suffices = not (operator.vague or operator.definite)
        # "No" and "some" are counts as well as shares.
        is_count = (low, high) in ((_NONE, _NONE), (_ONE, _ALL))
        counts = Range(fewest, (0 if high == _NONE else inf, 0))
        return Extent(_closed(low, high), counts, suffices, suffices and is_count)
    if (values := _values(mention, exact=False)) is None:
        return None
    low = _NONE if values.low <= (0, 0) else _SEVERAL if values.low > (2, 0) else _ONE
    high = _NONE if values.high == (0, 0) else _ALL
    return Extent(_closed(low, high), values, False, not operator.definite)


def _values(mention: Mention, *, exact: bool) -> Range | None:
    if not mention.operator.bounds:
        return None
    first, last = mention.amounts[0].value, mention.amounts[-1].value
    is_count = mention.amounts[-1].is_count
    floor = 0 if is_count else -inf
    return {
        "lasting": _closed(first, inf),
        # Who has three dogs has two, but what costs $30 does not cost $20.
        "bare": _closed(first, inf if is_count and not exact else first),
        "exactly": _closed(first, first),
        "between": _closed(first, last),
        "at least": _closed(first, inf),
        "at most": _closed(floor, first),
        "above": Range((first, 1), (inf, 0)),
        "below": Range((floor, 0), (first, -1)),
    }[mention.operator.bounds]


def _mirror(extent: Extent) -> Extent | None:
    """From "some ... not" to "not all": the share of things that are outside the scope."""
    lows = {_ALL: _NONE, _MOST: _ONE, _HALF: _HALF, _MANY: _MOST, _NONE: _ALL}
    highs = {_NONE: _ALL, _ONE: _MOST, _HALF: _HALF, _MOST: _MANY, _ALL: _NONE}
    low, high = int(extent.grades.low[0]), int(extent.grades.high[0])
    if not extent.grades_suffice or low not in highs or high not in lows:
        return None
    return Extent(_closed(lows[high], highs[low]), _closed(0, inf), True, False)
