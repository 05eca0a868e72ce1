"""Read the rows of a table whose layout is known."""

import logging
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from treewise.data.columns import column_key
from treewise.data.delimited import DELIMITERS, Record, split_line, split_records
from treewise.data.layouts import TableLayout, find_layout
from treewise.data.row import NumberedLine, Row
from treewise.data.source import DataSource

logger = logging.getLogger(__name__)

_ANNOTATOR_COLUMN = re.compile(r"label[1-5]")
_MARKDOWN_RULE = re.compile(r"\s*(:?-+:?)?\s*")
# What Excel and Google Sheets show, and export, for a formula that failed.
_FORMULA_ERROR = re.compile(
    r"#(N/A|NAME\?|GETTING_DATA|(NULL|DIV/0|VALUE|REF|NUM|SPILL|CALC|FIELD|BLOCKED|CONNECT|BUSY"
    r"|UNKNOWN|EXTERNAL|PYTHON|TIMEOUT|ERROR)!)"
)


def layout_of_lines(head: Sequence[NumberedLine], source: DataSource, n_texts: int) -> TableLayout:
    """`head` holds the first lines that are not blank."""
    heads = {d: [(number, split_line(line, d)) for number, line in head] for d in DELIMITERS}
    return find_layout(heads, source, n_texts)


def read_delimited(lines: Iterable[NumberedLine], layout: TableLayout) -> Iterator[Row]:
    delimiter, keys = layout.delimiter, map(column_key, layout.names)
    body = (numbered for numbered in lines if numbered[0] > layout.header_line)
    # The SNLI family's tab-separated files never quote, though some cells look as if they did.
    bare_quotes = delimiter == "\t" and "sentence1binaryparse" in keys
    records = split_records(body, delimiter, len(layout.names), bare_quotes=bare_quotes)
    return read_table(_without_markdown(records) if delimiter == "|" else records, layout)


def _without_markdown(records: Iterable[Record]) -> Iterator[Record]:
    """A Markdown table has a rule under its header, and pads its cells."""
    is_markdown = False
    for index, (number, cells) in enumerate(records):
        if isinstance(cells, str):
            yield number, cells
        elif index == 0 and cells and all(map(_MARKDOWN_RULE.fullmatch, cells)):
            is_markdown = True
        else:
            yield number, [cell.strip() for cell in cells] if is_markdown else cells


def announce_header(layout: TableLayout, first_line: int, name: str) -> None:
    if layout.header_line > first_line:
        logger.warning(f"{name}: read line {layout.header_line} as the header")


def _repeats_header(cells: list[str], names: list[str]) -> bool:
    return len(cells) == len(names) and all(
        cell.strip().strip('\ufeff"') == name for cell, name in zip(cells, names, strict=True)
    )


def read_table(records: Iterable[Record], layout: TableLayout) -> Iterator[Row]:
    """`records` are those below the header."""
    names, width = layout.names, len(layout.names)
    annotators = [name for name in names if _ANNOTATOR_COLUMN.fullmatch(name)]
    for number, cells in records:
        if isinstance(cells, str):
            yield Row(line=number, error=cells)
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
            yield _refusing_formula_errors(layout.columns.read(record, number))


def _refusing_formula_errors(row: Row) -> Row:
    for cell in map(str, (*row.texts, *(row.label or ()))):
        if _FORMULA_ERROR.fullmatch(cell.strip()):
            return replace(row, error=f"a cell holds the spreadsheet error {cell.strip()}")
    return row
