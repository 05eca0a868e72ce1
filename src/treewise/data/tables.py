"""Read the rows of a table whose layout is known."""

import logging
import re
from collections.abc import Iterable, Iterator, Sequence

from treewise.data.columns import column_key
from treewise.data.delimited import DELIMITERS, split_line, split_records
from treewise.data.layouts import TableLayout, find_layout
from treewise.data.row import NumberedLine, Row
from treewise.data.source import DataSource

logger = logging.getLogger(__name__)

_ANNOTATOR_COLUMN = re.compile(r"label[1-5]")


def layout_of_lines(head: Sequence[NumberedLine], source: DataSource, n_texts: int) -> TableLayout:
    """`head` holds the first lines that are not blank."""
    heads = {d: [(number, split_line(line, d)) for number, line in head] for d in DELIMITERS}
    return find_layout(heads, source, n_texts)


def read_delimited(lines: Iterable[NumberedLine], layout: TableLayout, name: str) -> Iterator[Row]:
    delimiter, keys = layout.delimiter, map(column_key, layout.names)
    body = (numbered for numbered in lines if numbered[0] > layout.header_line)
    # The SNLI family's tab-separated files never quote, though some cells look as if they did.
    bare_quotes = delimiter == "\t" and "sentence1binaryparse" in keys
    records = split_records(body, delimiter, len(layout.names), name, bare_quotes=bare_quotes)
    return read_table(records, layout)


def announce_header(layout: TableLayout, first_line: int, name: str) -> None:
    if layout.header_line > first_line:
        logger.warning(f"{name}: read line {layout.header_line} as the header")


def _repeats_header(cells: list[str], names: list[str]) -> bool:
    return len(cells) == len(names) and all(
        cell.strip().strip('\ufeff"') == name for cell, name in zip(cells, names, strict=True)
    )


def read_table(
    records: Iterable[tuple[int, list[str] | None]], layout: TableLayout
) -> Iterator[Row]:
    """`records` are those below the header."""
    names, width = layout.names, len(layout.names)
    annotators = [name for name in names if _ANNOTATOR_COLUMN.fullmatch(name)]
    for number, cells in records:
        if cells is None:
            yield Row(line=number, error="a quotation mark is unclosed, or not doubled in a cell")
            continue
        if not any(cell.strip() for cell in cells):
            continue
        # Files joined with `cat` repeat the header, whose "label" would become a class.
        if layout.header_line and width > 1 and _repeats_header(cells, names):
            continue
        # GLUE's SNLI rows list only as many annotators' labels as they have.
        absent = annotators[len(cells) - width :] if len(cells) < width else []
        present = [name for name in names if name not in absent] if absent else names
        if len(cells) != len(present):
            yield Row(line=number, error=f"expected {width} columns, found {len(cells)}")
        else:
            record = dict.fromkeys(absent, "") | dict(zip(present, cells, strict=False))
            yield layout.columns.read(record, number)
