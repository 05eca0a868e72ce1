"""Write each row of a table with its header: "Plan: Team; Price: $4"."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property

from treewise.reading import limits
from treewise.reading.blocks import Block
from treewise.reading.serialising import BETWEEN_FIELDS, field_label

_LONGEST_COLUMN_NAME = 60
_MOST_REMARKS = 10
_AMOUNT = re.compile(r"(?!(?:19|20)\d\d$)[-+(]?[$£€¥]?\s?\d")  # a year may name a column
# Beside a key, "Ana Ruiz" is its value, but "Unit Price" names a column.
_NAME = re.compile(
    r"(?:[A-Z][\w.&'’-]* )+(?!(?:Name|Price|Fee|Cost|Rate|Amount|Value|Date|Time|Period|Type|Level"
    r"|Limit|Number|Description|Status)s?$)[A-Z][a-z.]+"
)


@dataclass(eq=False)
class Cell:
    """`continues` merges it with the cell above, as Word does in place of `n_rows`."""

    is_header: bool = False
    n_columns: int = 1
    n_rows: int = 1
    continues: bool = False
    blocks: list[Block] = field(default_factory=list)

    @cached_property
    def content(self) -> Block:
        """All but the rows of a table inside it."""
        joined = Block()
        for block in self.blocks:
            if not block.is_tabular:
                joined.extend(" " * bool(joined.pieces), block)
        joined.trim()
        return joined

    @cached_property
    def text(self) -> str:
        return " ".join(self.content.text.split())

    @property
    def stands_out(self) -> bool:
        is_bold = any(map(str.isalpha, self.text)) and all(b.is_bold for b in self.blocks)
        return self.is_header or is_bold


# A row's cell in each column. A merged cell stands in every place that it covers.
Row = list[Cell]


@dataclass
class Table:
    rows: list[list[Cell]] = field(default_factory=lambda: [[]])
    n_characters: int = 0

    def add(self, block: Block) -> None:
        self.rows[-1][-1].blocks.append(block)
        self.n_characters += len(block.starts)

    def blocks(self) -> Iterator[Block]:
        rows = [row for row in self._grid() if any(cell.blocks for cell in row)]
        # A title may come first, alone in its row.
        n_titles = next((n for n, row in enumerate(rows) if len(_filled(row)) > 1), len(rows))
        # One that is not in the first column names its own.
        n_titles = next((n for n in range(n_titles) if not rows[n][0].blocks), n_titles)
        for cell in dict.fromkeys(cell for row in rows[:n_titles] for cell in row):
            yield from cell.blocks
        rows = rows[n_titles:]
        n_remarks = _count_remarks(rows)
        for row in rows[:n_remarks]:
            yield from _write(_filled(row), [""] * len(row), is_header=False)
        rows = rows[n_remarks:]
        n_headers = _count_headers(rows)
        if not n_headers and _lays_out_a_page(rows):
            for cell in dict.fromkeys(cell for row in rows for cell in row):
                yield from cell.blocks
            return
        headers, width = rows[:n_headers], max(map(len, rows), default=0)
        labels = [
            " ".join(cell.text for cell in _filled([r[at] for r in headers if at < len(r)])).strip()
            for at in range(width)
        ]
        for number, row in enumerate(rows):
            is_header = number < n_headers
            yield from _write(row, [""] * width if is_header else labels, is_header=is_header)

    def _grid(self) -> Iterator[Row]:
        above: Row = []
        last_row: dict[Cell, int] = {}
        n_places = 0
        for number, cells in enumerate(self.rows):
            hanging = {at: cell for at, cell in enumerate(above) if last_row.get(cell, 0) >= number}
            row: Row = []
            for cell in cells:
                while len(row) in hanging:
                    row.append(hanging.pop(len(row)))
                last_row[cell] = number + cell.n_rows - 1
                is_merged = cell.continues and not cell.blocks and len(row) < len(above)
                row += [above[len(row)] if is_merged else cell] * cell.n_columns
            row += [
                hanging.get(at) or Cell() for at in range(len(row), max(hanging, default=-1) + 1)
            ]
            n_places += len(row)
            limits.CELLS.check(n_places)
            yield (above := row)


def _filled(row: Row) -> list[Cell]:
    return [cell for cell in dict.fromkeys(row) if cell.blocks]


def _count_remarks(rows: list[Row]) -> int:
    """Rows with few cells, such as the date of an export, may stand above a full header."""
    width = max(map(len, rows), default=0)
    for number, row in enumerate(rows[:_MOST_REMARKS]):
        if sum(bool(cell.blocks) for cell in row) >= width - 1 or any(c.stands_out for c in row):
            return number if _count_headers(rows[number:]) else 0
    return 0


def _count_headers(rows: list[Row]) -> int:
    if len(rows) < 2:
        return int(bool(rows) and all(cell.is_header for cell in _filled(rows[0])))
    first, *others = cells = _filled(rows[0])
    if not all(cell.is_header or (cell.stands_out and cell.text[-1:] != ":") for cell in cells):
        are_names = all(
            len(cell.text) <= _LONGEST_COLUMN_NAME and cell.text[-1:] not in ".:" for cell in cells
        )
        are_values = any(_AMOUNT.match(cell.text) for cell in others)
        is_a_field = len(rows[0]) == 2 and (first.stands_out or _NAME.fullmatch(cells[-1].text))
        if not are_names or are_values or is_a_field:
            return 0
    # A name over several columns has their own names under it.
    is_split = any(cell.n_columns > 1 for cell in cells) and len(rows) > 2
    below = _filled(rows[1])
    is_second = all(cell.stands_out for cell in below) or any(cell in cells for cell in below)
    return 1 + (is_split and is_second)


def _lays_out_a_page(rows: list[Row]) -> bool:
    blocks = (block for row in rows for cell in _filled(row) for block in cell.blocks)
    return any(block.kind == "heading" and not block.is_tabular for block in blocks)


def _write(row: Row, labels: list[str], *, is_header: bool) -> Iterator[Block]:
    written = Block("heading" if is_header else "row", is_tabular=True, is_bold=False)
    nested: list[tuple[str, Block]] = []
    filled = _filled(row)
    is_pair = len(row) == len(filled) == 2 and not is_header and not any(labels)
    seen: set[tuple[Cell, str]] = set()
    has_gap = False
    for column, cell in enumerate(row):
        # With no name, only its number tells a value's column once an empty cell is left out.
        label = labels[column] or (f"column {column + 1}" if has_gap and not is_header else "")
        spans_the_row = cell is row[0] is row[-1] and len(row) > 1
        label = "" if spans_the_row else label.removesuffix(":")
        has_gap |= not cell.blocks
        if (cell, label) in seen:
            continue
        seen.add((cell, label))
        between = (" " if row[0].text.endswith(":") else ": ") if is_pair else BETWEEN_FIELDS
        written.extend(between * bool(written.starts) + field_label(label), cell.content)
        limits.CHARACTERS.check(len(written.starts))
        nested += [(label, block) for block in cell.blocks if block.is_tabular]
    if len(row) == len({cell.text for cell in row}) and is_header:
        written.fields = tuple(sorted(cell.text for cell in row))
    elif all(labels) and len(set(labels)) == len(labels):
        written.fields = tuple(sorted(field_label(name) + c.text for c, name in seen if c.text))
    yield written
    key = field_label(labels[0]) + row[0].text if row[0].text else ""
    for label, block in nested:
        inner = Block(block.kind, is_tabular=True, is_bold=False)
        inner.extend(key + BETWEEN_FIELDS * bool(key) + field_label(label), block)
        yield inner
