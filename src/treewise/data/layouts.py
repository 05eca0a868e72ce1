"""Work out a table's delimiter and header from its first rows, or recognise one that has none."""

import logging
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass

from treewise.data.columns import Columns, find_columns
from treewise.data.labels import LEFT_OUT, NLI_LABELS, label_key
from treewise.data.source import DataSource
from treewise.errors import InputError

logger = logging.getLogger(__name__)

HEAD_ROWS = 30
NumberedCells = tuple[int, list[str]]
# The first rows that are not blank, as each possible delimiter splits them.
Heads = Mapping[str, Sequence[NumberedCells]]

_MOST_WIDE_TITLES = 5
_NLI_LABEL = "|".join([*NLI_LABELS, LEFT_OUT])
_TEXT = r".*\D.*"
# No column's name looks like this: three words, or two and a stop.
_SENTENCE = r"\S+ +\S+ +\S.*|\S+ +\S+[.?!]"
# Layouts without a header: each column's name, and the pattern of its first cell.
_HEADERLESS = [
    {"label": "[01]", "question1": _TEXT, "question2": _TEXT, "id": r"\d+"},  # QQP, Wang et al.
    {"id": r"\d+", "premise": _TEXT, "hypothesis": _TEXT, "label": _NLI_LABEL},  # Fragments
    {"source": r"\w+", "label": "[01]", "mark": r"[*?]*", "sentence": _SENTENCE},  # CoLA
    {"premise": _TEXT, "hypothesis": _TEXT, "label": _NLI_LABEL},
    {"label": _NLI_LABEL, "premise": _TEXT, "hypothesis": _TEXT},
]
_BARE_PAIRS = {"premise": _SENTENCE, "hypothesis": _SENTENCE}


@dataclass(frozen=True)
class TableLayout:
    delimiter: str
    names: list[str]
    columns: Columns
    header_line: int  # 0 if there is no header

    @classmethod
    def of(
        cls,
        delimiter: str,
        names: Iterable[str],
        line: int,
        chosen: Mapping[str, str],
        n_texts: int,
    ) -> "TableLayout":
        names = [name.strip() for name in names]
        return cls(delimiter, names, find_columns(names, chosen, n_texts), line)

    @property
    def has_two_known_names(self) -> bool:
        """The sign of a real header: a title may match one column's name by chance, hardly two."""
        return len([*self.columns.texts, *filter(None, (self.columns.label, self.columns.id))]) > 1


def find_layout(heads: Heads, source: DataSource, n_texts: int) -> TableLayout:
    """Try a header under narrower titles, a known headerless layout, then a header lower down."""
    likeliest = max(heads, key=lambda delimiter: _n_agreeing(heads[delimiter]))
    first_line, first_cells = heads[likeliest][0]
    if any(column.isdecimal() for column in source.columns.values()):
        return _numbered(likeliest, first_line, first_cells, source, n_texts)

    headers = list(_headers(heads, source, n_texts))
    found = next((layout for layout, under_titles in headers if under_titles), None)
    if found is None and not source.columns:
        found = next(_headerless(heads, n_texts), None)
    if found is None or sum(map(bool, found.names)) == 1:
        last_line = heads[likeliest][: _MOST_WIDE_TITLES + 1][-1][0]
        near_top = (layout for layout, _ in headers if layout.header_line <= last_line)
        found = next((layout for layout in near_top if layout.has_two_known_names), found)
    return found or TableLayout.of(likeliest, first_cells, first_line, source.columns, n_texts)


def _numbered(
    delimiter: str, line: int, cells: list[str], source: DataSource, n_texts: int
) -> TableLayout:
    """For `--columns` with numbers. They count from 1, unless the header is pandas' 0,1,2."""
    names = list(filter(None, map(str.strip, cells)))
    if len(names) > 1 and names == list(map(str, range(len(names)))):
        return TableLayout.of(delimiter, cells, line, source.columns, n_texts)
    header_line = 0
    with suppress(InputError):
        if TableLayout.of(delimiter, cells, line, {}, n_texts).has_two_known_names:
            logger.warning(f"{source.name}: passed over line {line}, which is a header")
            header_line = line
    numbers = map(str, range(1, len(cells) + 1))
    return TableLayout.of(delimiter, numbers, header_line, source.columns, n_texts)


def _headers(heads: Heads, source: DataSource, n_texts: int) -> Iterator[tuple[TableLayout, bool]]:
    """From the top, each row that names the texts, and whether all above it are narrower."""
    most_filled = dict.fromkeys(heads, -1)
    for row in zip(*heads.values(), strict=True):
        splits = sorted(zip(heads, row, strict=True), key=lambda split: -len(split[1][1]))
        for delimiter, (number, cells) in splits:
            with suppress(InputError):
                layout = TableLayout.of(delimiter, cells, number, source.columns, n_texts)
                yield layout, most_filled[delimiter] < len(cells)
            most_filled[delimiter] = max(most_filled[delimiter], sum(map(bool, cells)))


def _headerless(heads: Heads, n_texts: int) -> Iterator[TableLayout]:
    for delimiter, head in heads.items():
        rows = [[cell.strip() for cell in cells] for _, cells in head]
        # Commas also occur inside one sentence, so only a tab can mark a bare pair.
        for patterns in _HEADERLESS + [_BARE_PAIRS] * (delimiter == "\t"):
            if _fits(rows, patterns):
                yield TableLayout.of(delimiter, patterns, 0, {}, n_texts)


def _fits(rows: list[list[str]], patterns: dict[str, str]) -> bool:
    """Whether the first row matches every pattern, and over two thirds match the label's."""

    def has(row: list[str], name: str) -> bool:
        cell, pattern = row[list(patterns).index(name)], patterns[name]
        return bool(re.fullmatch(pattern, label_key(cell) if name == "label" else cell, re.DOTALL))

    if len(rows[0]) != len(patterns) or not all(has(rows[0], name) for name in patterns):
        return False
    whole = [row for row in rows if len(row) == len(patterns)]
    return "label" not in patterns or 3 * sum(has(row, "label") for row in whole) > 2 * len(whole)


def _n_agreeing(head: Sequence[NumberedCells]) -> int:
    """How many rows have as many cells as the first; none if that is not split at all."""
    widths = [len(cells) for _, cells in head]
    return widths.count(widths[0]) if widths[0] > 1 else 0
