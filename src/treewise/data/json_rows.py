"""Read JSON objects: one on each line, or all in one array."""

import json
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from typing import TypeVar

from treewise.data.columns import column_finder
from treewise.data.row import NumberedLine, Row
from treewise.data.source import DataSource
from treewise.errors import InputError

Item = TypeVar("Item")

_WHOLE_TABLE = (
    'one object holds the whole table; write an object for each row, as orient="records" does'
)


def read_json_lines(
    lines: Iterable[NumberedLine], source: DataSource, n_texts: int
) -> Iterator[Row]:
    filled = ((number, line) for number, line in lines if line.strip())
    return _read_objects(filled, _parse, source, n_texts)


def read_json_array(text: str, source: DataSource, n_texts: int) -> Iterator[Row]:
    try:
        items = json.loads(text)
    except (ValueError, RecursionError) as error:
        line = f", line {error.lineno}" if isinstance(error, json.JSONDecodeError) else ""
        raise InputError(f"{source.name}{line}: {_describe(error)}") from None
    return _read_objects(enumerate(items, start=1), lambda item: item, source, n_texts)


def _read_objects(
    items: Iterable[tuple[int, Item]],
    parse: Callable[[Item], object],
    source: DataSource,
    n_texts: int,
) -> Iterator[Row]:
    columns_of = column_finder(source.columns, n_texts)
    for number, item in items:
        record = None
        try:
            if not isinstance(record := parse(item), dict):
                raise InputError("expected a JSON object, whose keys name the columns")
            row = columns_of(tuple(record)).read(record, number)
        except InputError as error:
            row = Row(line=number, error=str(error))
        yield replace(row, error=_WHOLE_TABLE) if row.error and _is_a_table(record) else row


def _is_a_table(record: object) -> bool:
    """Whether one object holds every row: by column, as pandas writes it, or under "data"."""
    if not isinstance(record, dict) or not record:
        return False
    return isinstance(record.get("data"), list) or all(isinstance(v, dict) for v in record.values())


def _parse(line: str) -> object:
    try:
        return json.loads(line)
    except (ValueError, RecursionError) as error:
        raise InputError(_describe(error)) from None


def _describe(error: Exception) -> str:
    return f"not valid JSON ({getattr(error, 'msg', 'too large, or nested too deeply')})"
