"""The tables of `clauses.toml`."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from treewise.english import read_table
from treewise.english.operators import Pattern, expand

_TABLE = read_table("clauses")
_LONGEST_PHRASE = 7


class Found(NamedTuple):
    """A phrase of the kind `name`, which ends before the word `stop`."""

    name: str
    stop: int


def _spelled_out(table: Mapping[str, list[str]]) -> dict[Pattern, str]:
    return {each: name for name, rows in table.items() for row in rows for each in expand(row)}


FORCES, QUALIFIERS, PHRASES = (_spelled_out(_TABLE[k]) for k in ("forces", "qualifiers", "phrases"))
HAPPENINGS, LIBERTIES, PAYMENTS, THINGS, LIABILITY, STAKES = (
    frozenset(_TABLE["words"][name].split())
    for name in ("happenings", "liberties", "payments", "things", "liability", "stakes")
)
# From a word to its scale and its place there.
SCALES: dict[str, tuple[str, int]] = {
    word: (name, place)
    for name, steps in _TABLE["scales"].items()
    for place, step in enumerate(steps)
    for word in step.split("|")
}


def find(table: Mapping[Pattern, str], words: Sequence[str], start: int) -> Found | None:
    """The longest phrase of a table that begins at `start`."""
    stops = range(min(start + _LONGEST_PHRASE, len(words)), start, -1)
    names = ((table.get(tuple(words[start:stop])), stop) for stop in stops)
    return next((Found(name, stop) for name, stop in names if name), None)
