"""Split comma, tab or semicolon separated lines into records."""

import csv
import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice, tee
from typing import Any

from treewise.data.decoding import MAX_LINE_LENGTH
from treewise.data.row import NumberedLine

DELIMITERS = ("\t", ",", ";", "|")
# The number of its first line, and its cells, or why they cannot be told.
Record = tuple[int, list[str] | str]
UNMATCHED_QUOTE = "a quotation mark is unclosed, or not doubled in a cell"
# Past this, a quote is taken to be unclosed, so that it cannot swallow the rest of the file.
_MAX_LINES_IN_RECORD = 500
# The csv module's own limit would make a long cell look like a stray quote.
csv.field_size_limit(max(csv.field_size_limit(), MAX_LINE_LENGTH))


def _csv_reader(lines: Iterable[str], delimiter: str) -> Any:
    # People type a space after a comma, and a quote that follows it still opens a cell.
    return csv.reader(lines, delimiter=delimiter, strict=True, skipinitialspace=delimiter != "\t")


def split_line(line: str, delimiter: str) -> list[str]:
    """Split a line on its own, by CSV's rules if it obeys them."""
    try:
        return next(_csv_reader([line], delimiter), [])
    except csv.Error:
        return line.rstrip("\n").split(delimiter)


def split_records(
    lines: Iterable[NumberedLine], delimiter: str, width: int, *, bare_quotes: bool = False
) -> Iterator[Record]:
    """Yield each record, which may span several lines. `width` is the number of columns.

    Tab-separated corpora disagree on whether `"` quotes a cell or is just text. So between tabs it
    quotes only if that gives `width` cells. With `bare_quotes` it is always text.
    """
    (source,) = tee(lines, 1)
    for number, line in source:
        plain = line.rstrip("\n").split(delimiter)
        if bare_quotes or '"' not in line:
            cells = plain if delimiter == "\t" else [cell.lstrip(" ") for cell in plain]
            yield number, _without_padding(cells, line, delimiter, width)
            continue
        quoted, spanned = _quoted_record(line, tee(source)[1], delimiter)
        # Whole rows that merely lie between two stray quotes are not one cell.
        ends = (line, spanned[-1])
        are_rows = len(spanned) > 1 and all(end.count(delimiter) + 1 == width for end in ends)
        if delimiter == "\t" and (quoted is None or len(quoted) != width or are_rows):
            yield number, _without_padding(plain, line, delimiter, width)
            continue
        for _ in spanned[1:]:
            next(source)
        if quoted is None:
            yield number, UNMATCHED_QUOTE
        elif are_rows and _holds_rows(quoted, delimiter, width):
            last = number + len(spanned) - 1
            advice = "mend it, or if they are one row, save the file as JSON Lines"
            yield number, f"a quotation mark joins the rows down to line {last}; {advice}"
        else:
            yield number, _without_padding(quoted, "".join(spanned), delimiter, width)


def _holds_rows(cells: list[str], delimiter: str, width: int) -> bool:
    """Whether a cell of several lines looks like rows of the table rather than like prose.

    The sign is a delimiter with no space after it, outside a number.
    """
    bare = re.compile(rf"\w\w[.!?]?(?:(?<!\d)[{delimiter}]\w|[{delimiter}][^\W\d])")
    lines = [line for cell in cells if "\n" in cell for line in cell.split("\n")]
    are_whole = all(line.count(delimiter) + 1 >= width for line in lines[1:-1])
    is_json = any(cell.lstrip().startswith(("{", "[")) for cell in cells)
    return are_whole and not is_json and any(map(bare.search, lines))


def _quoted_record(
    line: str, ahead: Iterator[NumberedLine], delimiter: str
) -> tuple[list[str] | None, list[str]]:
    """The cells by CSV's rules, if it obeys them, and the lines that they span."""
    read, kept = tee(chain([line], (text for _, text in islice(ahead, _MAX_LINES_IN_RECORD))))
    reader = _csv_reader(read, delimiter)
    try:
        return next(reader), list(islice(kept, reader.line_num))
    except csv.Error:
        return None, [line]


def _without_padding(cells: list[str], line: str, delimiter: str, width: int) -> list[str]:
    """Drop empty cells past `width`, unless an unquoted comma in a text has shifted the row."""
    if len(cells) <= width or any(cell.strip() for cell in cells[width:]):
        return cells
    is_shifted = delimiter != "\t" and re.search(
        f"[{delimiter}] +\\w", re.sub('"[^"]*"', '""', line)
    )
    return cells if is_shifted else cells[:width]
