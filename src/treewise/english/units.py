"""The units of `units.toml`."""

from treewise.english import read_table

_TABLE = read_table("units")
PINT_DEFINITIONS: list[str] = _TABLE["definitions"]
# From each spelling to Pint's name.
UNITS = {word: unit for unit, words in _TABLE["units"].items() for word in words.split("|")}
