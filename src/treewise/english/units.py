"""The units of `units.toml`, and how one converts to another."""

from fractions import Fraction

from treewise.english import read_table

_ROWS = {
    unit: row | {"quantity": quantity}
    for quantity, rows in read_table("units").items()
    for unit, row in rows.items()
}
# From each spelling to the unit's name.
UNITS = {word: unit for unit, row in _ROWS.items() for word in row["words"].split("|")}


def convert(value: Fraction, unit: str, wanted: str) -> Fraction | None:
    """None if the two units measure different things."""
    old, new = _ROWS[unit], _ROWS[wanted]
    if old["quantity"] != new["quantity"]:
        return None
    ratio = Fraction(old.get("size", 1)) / Fraction(new.get("size", 1))
    return (value - old.get("zero", 0)) * ratio + new.get("zero", 0)
