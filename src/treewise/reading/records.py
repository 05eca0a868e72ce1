"""Read JSON and CSV, so that each value stays with its key, or its row and column."""

import csv
import io
import json
import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from itertools import islice

from treewise.data.delimited import DELIMITERS, UNMATCHED_QUOTE
from treewise.errors import InputError
from treewise.reading import limits
from treewise.reading.blocks import Aside
from treewise.reading.outline import Outline
from treewise.reading.serialising import record_rows
from treewise.reading.tables import Cell

_EXCEL_HINT = re.compile(r'"?sep=(.)"?[\r\n]+')
_FENCE = re.compile(r"```\w*(?=[\r\n])")
_CSV_HEADER = re.compile(r"""(?:"?\w[\w ()%/$£€-]*(?<! )"?,)+"?[^\W\d][\w ()%/$£€-]*"?,?""")
_SPACE = re.compile(r"\s*")
_SAMPLE_ROWS = 50


class _Number(str):
    """It keeps its digits as they are written, and its `repr` tells it from a string."""

    __slots__ = ()

    def __repr__(self) -> str:
        return str(self)


def without_fence(text: str) -> str:
    """A file saved from a chat may still have its code fence. The lines keep their numbers."""
    opening, body = _FENCE.match(text), text.rstrip()
    return body[opening.end() : -3] if opening and body.endswith("\n```") else text


def check_json(text: str) -> None:
    try:
        json.loads(text if text.strip() else "{}", parse_int=str)
    except json.JSONDecodeError as error:
        raise InputError(f"line {error.lineno}: is not JSON ({error.msg})") from None


def parse_json(text: str) -> list[object] | None:
    """The objects or arrays of JSON or JSON Lines, or None if the text is anything else."""
    decoder = json.JSONDecoder(
        parse_int=_Number,
        parse_float=_Number,
        parse_constant=_Number,
        object_pairs_hook=_with_every_key,
    )
    records: list[object] = []
    text, place = text.strip(), 0
    while place < len(text):
        if text[place] not in "{[":
            return None
        try:
            record, end = decoder.raw_decode(text, place)
        except (ValueError, RecursionError):
            return None
        records.append(record)
        gap = _SPACE.match(text, end)
        place = gap.end() if gap else end
        if place < len(text) and not {"\n", "\r"}.intersection(text[end:place]):
            return None
    return records if any(records) else None


def _with_every_key(pairs: list[tuple[str, object]]) -> dict[str, object]:
    """JSON allows a key twice, and a dictionary would keep only its last value."""
    record, seen = {}, Counter[str]()
    for key, value in pairs:
        seen[key] += 1
        record[key if seen[key] == 1 else f"{key} ({seen[key]})"] = value
    return record


def read_json(records: list[object], outline: Outline) -> None:
    """A place is the number of a row."""
    rows = (row for record in records for row in record_rows(record))
    for number, row in enumerate(rows, start=1):
        values = sorted(row.values.items()) if isinstance(row.values, dict) else row.values
        exact = unicodedata.normalize("NFC", repr((row.keys, values)))
        outline.block.kind, outline.block.fields = "row", (exact,)
        outline.block.asides.append(Aside("inline code", exact, number, number))
        # An escape may spell half of a character, which no file or terminal can take.
        outline.write(row.text.encode(errors="backslashreplace").decode(), number, number)
        outline.end_block()


def is_plainly_csv(text: str) -> bool:
    """For a text with no name that says so. Prose has a space after a comma, and a header none."""
    header, *rows = text.strip().splitlines() or [""]
    if not (rows and _CSV_HEADER.fullmatch(header)):
        return False
    try:
        widths = {
            len(cells) for _, cells in _rows(text, ",", strict=True) if "".join(cells).strip()
        }
    except InputError:
        return False
    return len(widths) == 1


def read_csv(text: str, outline: Outline) -> None:
    """A place is the number of a line."""
    hint = _EXCEL_HINT.match(text)
    delimiter = hint[1] if hint else max(DELIMITERS, key=lambda each: _agreement(text, each))
    limits.CELLS.check(text.count(delimiter))
    outline.open_table()
    for line, cells in islice(_rows(text, delimiter, strict=delimiter != "\t"), bool(hint), None):
        outline.open_row()
        while cells and not cells[-1].strip():
            cells.pop()
        for cell in cells:
            outline.open_cell(Cell())
            outline.write(cell, line, line)
    outline.close_table()


def _rows(text: str, delimiter: str, *, strict: bool) -> Iterator[tuple[int, list[str]]]:
    lines = io.StringIO(text, newline="")
    reader = csv.reader(lines, delimiter=delimiter, strict=strict, skipinitialspace=True)
    line = 1
    try:
        for cells in reader:
            yield line, cells
            line = reader.line_num + 1
    except csv.Error:
        raise InputError(f"line {line}: {UNMATCHED_QUOTE}") from None


def _agreement(text: str, delimiter: str) -> tuple[int, int]:
    """How many of the first rows it cuts into the same number of cells, and that number."""
    rows = islice(_rows(text, delimiter, strict=False), _SAMPLE_ROWS)
    widths = Counter(len(cells) for _, cells in rows if len(cells) > 1)
    return max(((count, width) for width, count in widths.items()), default=(0, 0))
