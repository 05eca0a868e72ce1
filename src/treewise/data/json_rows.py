"""Read JSON Lines."""

import json
from collections.abc import Iterable, Iterator
from functools import lru_cache

from treewise.data.columns import Columns, find_columns
from treewise.data.row import NumberedLine, Row
from treewise.data.source import DataSource
from treewise.errors import InputError


def read_json_lines(
    lines: Iterable[NumberedLine], source: DataSource, n_texts: int
) -> Iterator[Row]:
    @lru_cache(maxsize=16)
    def columns_for(names: tuple[str, ...]) -> Columns:
        return find_columns(names, source.columns, n_texts)

    for number, line in lines:
        if line.strip():
            try:
                record = _read_object(line)
                yield columns_for(tuple(record)).read(record, number)
            except InputError as error:
                yield Row(line=number, error=str(error))


def _read_object(line: str) -> dict[str, object]:
    try:
        record = json.loads(line)
    except (ValueError, RecursionError) as error:
        raise InputError(f"not valid JSON ({getattr(error, 'msg', 'too large')})") from None
    if not isinstance(record, dict):
        raise InputError("expected one JSON object on each line")
    return record
