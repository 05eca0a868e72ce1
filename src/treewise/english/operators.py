"""The rows of `operators.toml`, with each spelling written out."""

from collections.abc import Iterator
from itertools import product
from typing import Any, NamedTuple

from treewise.english import read_table

Pattern = tuple[str, ...]  # words, with "#" for an amount and "@" for a date or a time of day


class OperatorRow(NamedTuple):
    """The patterns of one row mean the same."""

    kind: str
    patterns: list[Pattern]
    properties: dict[str, Any]


def operator_rows() -> Iterator[OperatorRow]:
    for kind, rows in read_table("operators").items():
        for row in rows:
            patterns = [pattern for words in row.pop("words") for pattern in expand(words)]
            yield OperatorRow(kind, patterns, row)


def expand(words: str) -> Iterator[Pattern]:
    choices = [
        part.removesuffix("?").split("|") + [""] * part.endswith("?") for part in words.split()
    ]
    return (tuple(filter(None, pattern)) for pattern in product(*choices))
