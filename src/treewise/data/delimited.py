"""Split comma, tab or semicolon separated lines into records."""

import csv
from collections import deque
from collections.abc import Iterable, Iterator
from typing import Any

from treewise.data.decoding import MAX_LINE_LENGTH
from treewise.data.row import NumberedLine

DELIMITERS = ("\t", ",", ";", "|")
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
) -> Iterator[tuple[int, list[str] | None]]:
    """Yield each record's first line number and its cells, or None where a quote is unmatched.

    Tab-separated corpora disagree on whether `"` quotes a cell or is just text. So there it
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

    while current := (ahead.popleft() if ahead else next(source, None)):
        number, line = current
        plain = line.rstrip("\n").split(delimiter)
        if bare_quotes or '"' not in line:
            yield number, plain if delimiter == "\t" else [cell.lstrip(" ") for cell in plain]
            continue
        reader = _csv_reader(from_here(line), delimiter)
        try:
            quoted = next(reader)
        except csv.Error:
            yield number, plain if delimiter == "\t" else None
            continue
        continuation = [ahead[index][1] for index in range(reader.line_num - 1)]
        # Whole rows that merely lie between two stray quotes are not one cell.
        are_whole_rows = all(x.count(delimiter) + 1 == width for x in (line, *continuation[-1:]))
        if delimiter == "\t" and (len(quoted) != width or (continuation and are_whole_rows)):
            yield number, plain
            continue
        for _ in continuation:
            ahead.popleft()
        yield number, quoted
