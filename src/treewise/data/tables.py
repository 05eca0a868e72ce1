"""Read a table: find its delimiter and its header, or recognise a layout that has none."""

import logging
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass

from treewise.data.columns import Columns, column_key, find_columns
from treewise.data.delimited import DELIMITERS, split_line, split_records
from treewise.data.labels import LEFT_OUT, NLI_LABELS, label_key
from treewise.data.row import NumberedLine, Row
from treewise.data.source import DataSource
from treewise.errors import InputError

logger = logging.getLogger(__name__)

HEAD_ROWS = 30
NumberedCells = tuple[int, list[str]]
# The first rows that are not blank, as each possible delimiter splits them.
Heads = Mapping[str, Sequence[NumberedCells]]

_NLI_LABEL = "|".join([*NLI_LABELS, LEFT_OUT])
# No column's name looks like this: three words, or two and a stop.
_SENTENCE = r"\S+ +\S+ +\S.*|\S+ +\S+[.?!]"
# Layouts without a header: each column's name, and the pattern of its first cell.
_HEADERLESS = [
    {"label": "[01]", "question1": ".+", "question2": ".+", "id": r"\d+"},  # QQP, Wang et al.
    {"id": r"\d+", "premise": ".+", "hypothesis": ".+", "label": _NLI_LABEL},  # Semantic Fragments
    {"source": r"\w+", "label": "[01]", "mark": r"[*?]*", "sentence": _SENTENCE},  # CoLA
    {"premise": ".+", "hypothesis": ".+", "label": _NLI_LABEL},
    {"label": _NLI_LABEL, "premise": ".+", "hypothesis": ".+"},
]
_BARE_PAIRS = {"premise": _SENTENCE, "hypothesis": _SENTENCE}
_ANNOTATOR_COLUMN = re.compile(r"label[1-5]")


@dataclass(frozen=True)
class TableLayout:
    delimiter: str
    names: list[str]
    columns: Columns
    header_line: int  # 0 if there is no header

    @classmethod
    def of_plain_texts(cls) -> "TableLayout":
        return cls("\t", ["text"], find_columns(["text"], {}, n_texts=1), 0)


def read_delimited(
    head: Sequence[NumberedLine], lines: Iterable[NumberedLine], source: DataSource, n_texts: int
) -> Iterator[Row]:
    """`head` holds the first of `lines` that are not blank."""
    heads = {d: [(number, split_line(line, d)) for number, line in head] for d in DELIMITERS}
    layout = find_layout(heads, source, n_texts)
    delimiter, keys = layout.delimiter, map(column_key, layout.names)
    body = (numbered for numbered in lines if numbered[0] > layout.header_line)
    # The SNLI family's tab-separated files never quote, though some cells look as if they did.
    bare_quotes = delimiter == "\t" and "sentence1binaryparse" in keys
    records = split_records(body, delimiter, len(layout.names), bare_quotes=bare_quotes)
    return read_table(records, layout)


def find_layout(heads: Heads, source: DataSource, n_texts: int) -> TableLayout:
    def layout(delimiter: str, names: Iterable[str], header_line: int) -> TableLayout:
        names = [name.strip() for name in names]
        columns = find_columns(names, source.columns, n_texts)
        return TableLayout(delimiter, names, columns, header_line)

    likeliest = max(heads, key=lambda delimiter: _n_agreeing(heads[delimiter]))
    first_line, first_cells = heads[likeliest][0]
    if any(column.isdecimal() for column in source.columns.values()):
        return layout(likeliest, map(str, range(1, len(first_cells) + 1)), 0)

    for delimiter, number, cells in _possible_headers(heads):
        with suppress(InputError):
            found = layout(delimiter, cells, number)
            if number != first_line:
                logger.warning(f"{source.name}: read line {number} as the header")
            return found

    for delimiter, head in heads.items():
        cells = [cell.strip() for cell in head[0][1]]
        # Commas also occur inside one sentence, so only a tab can mark a bare pair.
        for patterns in _HEADERLESS + [_BARE_PAIRS] * (delimiter == "\t"):
            if not source.columns and _fits(cells, list(patterns.values())):
                return layout(delimiter, patterns, 0)
    return layout(likeliest, first_cells, first_line)


def _possible_headers(heads: Heads) -> Iterator[tuple[str, int, list[str]]]:
    """From the top, each way to split a row so that only titles are above it."""
    most_filled = dict.fromkeys(heads, -1)
    for row in zip(*heads.values(), strict=True):
        splits = sorted(zip(heads, row, strict=True), key=lambda split: -len(split[1][1]))
        for delimiter, (number, cells) in splits:
            if most_filled[delimiter] < len(cells):
                yield delimiter, number, cells
            most_filled[delimiter] = max(most_filled[delimiter], sum(map(bool, cells)))


def _n_agreeing(head: Sequence[NumberedCells]) -> int:
    """How many rows have as many cells as the first; none if that is not split at all."""
    widths = [len(cells) for _, cells in head]
    return widths.count(widths[0]) if widths[0] > 1 else 0


def _fits(cells: list[str], patterns: list[str]) -> bool:
    return len(cells) == len(patterns) and all(
        re.fullmatch(pattern, label_key(cell) if pattern == _NLI_LABEL else cell)
        for cell, pattern in zip(cells, patterns, strict=True)
    )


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
        if len(cells) < len(present) or any(cell.strip() for cell in cells[len(present) :]):
            yield Row(line=number, error=f"expected {width} columns, found {len(cells)}")
        else:
            record = dict.fromkeys(absent, "") | dict(zip(present, cells, strict=False))
            yield layout.columns.read(record, number)
