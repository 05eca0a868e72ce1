"""Gather a document's blocks of text from tags, which every format is first turned into."""

import re
from array import array
from dataclasses import dataclass, field

from treewise.reading.serialising import BETWEEN_FIELDS, field_label
from treewise.reading.statement import Kind

_HEADINGS = frozenset("h1 h2 h3 h4 h5 h6 caption summary".split())
_LISTS = frozenset("ul ol dl".split())
_CELLS = frozenset(("td", "th"))
_BLOCKS = frozenset(
    "p div li dt dd hr blockquote section article main aside header footer address figure "
    "figcaption details form fieldset center body".split()
)
_NOT_PROSE = frozenset(
    "script style pre template svg noscript nav title select textarea s del strike".split()
)
_LONGEST_COLUMN_NAME = 60
_SPACES = re.compile(r"\s+")


@dataclass
class Block:
    """A paragraph, heading, list item or table row.

    Attributes:
        depth: The number of lists around it.
        group: The rows of a table share one.
        starts, ends: Where each character of the text lies in the source.
    """

    kind: Kind = "sentence"
    depth: int = 0
    group: int = 0
    pieces: list[str] = field(default_factory=list)
    starts: "array[int]" = field(default_factory=lambda: array("i"))
    ends: "array[int]" = field(default_factory=lambda: array("i"))

    @property
    def text(self) -> str:
        return "".join(self.pieces)

    def write(self, text: str, start: int, end: int) -> None:
        """Text as long as its source maps onto it. Any other, such as an entity, spans it all."""
        is_verbatim = len(text) == end - start
        self.pieces.append(text)
        self.starts.extend(range(start, end) if is_verbatim else [start] * len(text))
        self.ends.extend(range(start + 1, end + 1) if is_verbatim else [end] * len(text))

    def extend(self, before: str, other: "Block") -> None:
        self.write(before, other.starts[0], other.starts[0])
        self.pieces += other.pieces
        self.starts += other.starts
        self.ends += other.ends


@dataclass
class _Table:
    group: int
    header: list[str] | None = None
    cells: list[Block] = field(default_factory=list)
    has_named_columns: bool = True  # while each cell of the row is a `th`


class Outline:
    """Takes tags and text in order. End tags may be missing, as HTML allows."""

    def __init__(self) -> None:
        self._blocks: list[Block] = []
        self._block = Block()
        self._depth = 0
        self._tables: list[_Table] = []
        self._hidden: list[str] = []

    def open(self, tag: str) -> None:
        if tag in _NOT_PROSE:
            self._hidden.append(tag)
        elif self._hidden:
            return
        elif tag == "table":
            self._end_row()
            self._end_block()
            self._tables.append(_Table(group=len(self._blocks)))
        elif tag == "tr":
            self._end_row()
        elif tag in _CELLS and self._tables:
            self._end_block()
            self._tables[-1].cells.append(Block())
            self._tables[-1].has_named_columns &= tag == "th"
        else:
            self._mark_boundary(tag, 1)
            if tag in _HEADINGS:
                self._block.kind = "heading"

    def close(self, tag: str) -> None:
        if self._hidden:
            self._hidden = self._hidden[:-1] if tag == self._hidden[-1] else self._hidden
        elif tag in ("tr", "table"):
            self._end_row()
            self._tables = self._tables[:-1] if tag == "table" else self._tables
        else:
            self._mark_boundary(tag, -1)

    def write(self, text: str, start: int, end: int) -> None:
        if not self._hidden:
            (self._cell or self._block).write(text, start, end)

    def finish(self) -> list[Block]:
        self._end_row()
        self._end_block()
        return self._blocks

    @property
    def _cell(self) -> Block | None:
        return self._tables[-1].cells[-1] if self._tables and self._tables[-1].cells else None

    def _mark_boundary(self, tag: str, step: int) -> None:
        if tag not in _BLOCKS and tag not in _HEADINGS and tag not in _LISTS:
            return
        if (cell := self._cell) is None:
            self._end_block()
            self._depth = max(0, self._depth + step * (tag in _LISTS))
        elif cell.ends:
            cell.write(" ", cell.ends[-1], cell.ends[-1])

    def _end_block(self) -> None:
        block, self._block = self._block, Block()
        if block.text.strip():
            block.depth, block.group = self._depth, len(self._blocks)
            block.kind = "item" if block.kind == "sentence" and self._depth else block.kind
            self._blocks.append(block)

    def _end_row(self) -> None:
        """A row reads "Plan: Team; Price: $4". A table that only lays out prose has no header."""
        if self._cell is None:
            return
        table = self._tables[-1]
        cells, table.cells = table.cells, []
        names = [_SPACES.sub(" ", cell.text).strip() for cell in cells]
        row = Block("row", self._depth, table.group)
        if table.header is None:
            are_names = len(names) > 1 and all(
                len(name) <= _LONGEST_COLUMN_NAME and not name.endswith(".") for name in names
            )
            is_header = table.has_named_columns or are_names
            table.header, labels = names if is_header else [], []
            row.kind = "heading" if is_header else "row"
        else:
            labels = table.header
        for column, cell in enumerate(cells):
            if names[column]:
                label = field_label("".join(labels[column : column + 1]))
                row.extend(BETWEEN_FIELDS * bool(row.pieces) + label, cell)
        if row.pieces:
            self._blocks.append(row)
