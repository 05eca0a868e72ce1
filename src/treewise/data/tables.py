"""Read a table: find its delimiter and its header, or recognise a layout that has none."""

import logging
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from treewise.data.columns import Columns, column_key, find_columns
from treewise.data.delimited import DELIMITERS, split_line, split_records
from treewise.data.labels import LEFT_OUT, NLI_LABELS, label_key
from treewise.data.row import NumberedLine, Row
from treewise.data.source import DataSource
from treewise.errors import InputError

logger = logging.getLogger(__name__)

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


def find_layout(head: Sequence[NumberedLine], source: DataSource, n_texts: int) -> TableLayout:
    """Work from the first lines that are not blank."""
    if any(column.isdecimal() for column in source.columns.values()):
        delimiter = _likeliest_delimiter(head)
        return _headerless_layout(delimiter, head, source, n_texts)
    for index, (number, line) in enumerate(head):
        for delimiter in sorted(DELIMITERS, key=line.count, reverse=True):
            names = [name.strip() for name in split_line(line, delimiter)]
            if layout := _header_layout(names, delimiter, head[: index + 1], source, n_texts):
                if index:
                    logger.warning(f"{source.name}: read line {number} as the header")
                return layout

    for delimiter in DELIMITERS:
        cells = [cell.strip() for cell in split_line(head[0][1], delimiter)]
        # Commas also occur inside one sentence, so only a tab can mark a bare pair.
        for patterns in _HEADERLESS + [_BARE_PAIRS] * (delimiter == "\t"):
            if not source.columns and _fits(cells, list(patterns.values())):
                names = list(patterns)
                return TableLayout(delimiter, names, find_columns(names, {}, n_texts), 0)
    delimiter = _likeliest_delimiter(head)
    names = [name.strip() for name in split_line(head[0][1], delimiter)]
    return TableLayout(delimiter, names, find_columns(names, source.columns, n_texts), head[0][0])


def _header_layout(
    names: list[str],
    delimiter: str,
    lines: Sequence[NumberedLine],
    source: DataSource,
    n_texts: int,
) -> TableLayout | None:
    """The last of `lines` is a header if it names the texts and has only titles above it."""
    *above, (number, _) = lines
    if any(sum(map(bool, split_line(line, delimiter))) >= len(names) for _, line in above):
        return None
    try:
        return TableLayout(delimiter, names, find_columns(names, source.columns, n_texts), number)
    except InputError:
        return None


def _headerless_layout(
    delimiter: str, head: Sequence[NumberedLine], source: DataSource, n_texts: int
) -> TableLayout:
    names = [str(number + 1) for number in range(len(split_line(head[0][1], delimiter)))]
    return TableLayout(delimiter, names, find_columns(names, source.columns, n_texts), 0)


def _likeliest_delimiter(head: Sequence[NumberedLine]) -> str:
    """The one that most often gives the first line's number of cells; a tab, if none splits it."""

    def n_agreeing(delimiter: str) -> int:
        widths = [len(split_line(line, delimiter)) for _, line in head]
        return widths.count(widths[0]) if widths[0] > 1 else 0

    return max(DELIMITERS, key=n_agreeing)


def _fits(cells: list[str], patterns: list[str]) -> bool:
    return len(cells) == len(patterns) and all(
        re.fullmatch(pattern, label_key(cell) if pattern == _NLI_LABEL else cell)
        for cell, pattern in zip(cells, patterns, strict=True)
    )


def _repeats_header(cells: list[str], names: list[str]) -> bool:
    return len(cells) == len(names) and all(
        cell.strip().strip('\ufeff"') == name for cell, name in zip(cells, names, strict=True)
    )


def read_table(lines: Iterable[NumberedLine], layout: TableLayout) -> Iterator[Row]:
    names, width = layout.names, len(layout.names)
    body = (numbered for numbered in lines if numbered[0] > layout.header_line)
    keys = [column_key(name) for name in names]
    # The SNLI family's tab-separated files never quote, though some cells look as if they did.
    bare_quotes = layout.delimiter == "\t" and "sentence1binaryparse" in keys
    annotators = [name for name in names if _ANNOTATOR_COLUMN.fullmatch(name)]
    for number, cells in split_records(body, layout.delimiter, width, bare_quotes=bare_quotes):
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
