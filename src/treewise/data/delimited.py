"""Split comma, tab or semicolon separated lines into records."""

import csv
import logging
import re
from collections import deque
from collections.abc import Iterable, Iterator
from typing import Any

from treewise.data.decoding import MAX_LINE_LENGTH
from treewise.data.row import NumberedLine

logger = logging.getLogger(__name__)

DELIMITERS = ("\t", ",", ";", "|")
# The number of its first line, and its cells, or None where a quote is unmatched.
Record = tuple[int, list[str] | None]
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
    lines: Iterable[NumberedLine],
    delimiter: str,
    width: int,
    name: str,
    *,
    bare_quotes: bool = False,
) -> Iterator[Record]:
    """Tab-separated corpora disagree on whether `"` quotes a cell or is just text. So there it
    quotes only where that gives a record of the expected `width`, and never with `bare_quotes`.
    """
    source = iter(lines)
    ahead: deque[NumberedLine] = deque()

    def from_here(first_line: str) -> Iterator[str]:
        yield first_line
        for index in range(_MAX_LINES_IN_RECORD):
            if index == len(ahead):
                if (following := next(source, None)) is None:
                    return
                ahead.append(following)
            yield ahead[index][1]

    def trimmed(cells: list[str], line: str) -> list[str]:
        """Spare empty cells are padding, unless a comma of the text has pushed the others along."""
        if len(cells) <= width or any(cell.strip() for cell in cells[width:]):
            return cells
        is_pushed = delimiter != "\t" and re.search(
            f"[{delimiter}] +\\w", re.sub('"[^"]*"', '""', line)
        )
        return cells if is_pushed else cells[:width]

    has_warned = False
    while current := (ahead.popleft() if ahead else next(source, None)):
        number, line = current
        plain = line.rstrip("\n").split(delimiter)
        if bare_quotes or '"' not in line:
            cells = plain if delimiter == "\t" else [cell.lstrip(" ") for cell in plain]
            yield number, trimmed(cells, line)
            continue
        reader = _csv_reader(from_here(line), delimiter)
        try:
            quoted = next(reader)
        except csv.Error:
            yield number, trimmed(plain, line) if delimiter == "\t" else None
            continue
        continuation = [ahead[index][1] for index in range(reader.line_num - 1)]
        # Whole rows that merely lie between two stray quotes are not one cell.
        are_whole_rows = all(x.count(delimiter) + 1 == width for x in (line, *continuation[-1:]))
        if delimiter == "\t" and (len(quoted) != width or (continuation and are_whole_rows)):
            yield number, trimmed(plain, line)
            continue
        if continuation and are_whole_rows and width > 1 and not has_warned:
            has_warned = True  # by CSV's rules they are one row, so they stay one
            logger.warning(
                f"{name}, lines {number} to {number + len(continuation)}: read as one row, though "
                "they look like several; is a quotation mark astray?"
            )
        for _ in continuation:
            ahead.popleft()
        yield number, trimmed(quoted, "".join([line, *continuation]))
