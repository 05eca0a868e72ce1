"""Gather a document's blocks, which a reader writes in reading order."""

from collections.abc import Callable
from typing import NamedTuple

from treewise.reading import limits
from treewise.reading.blocks import Aside, AsideKind, Block
from treewise.reading.statement import LiteralKind
from treewise.reading.symbols import Script, in_script
from treewise.reading.tables import Cell, Table
from treewise.stopping import stop_if_asked


class Style(NamedTuple):
    """How text is shown.

    Attributes:
        literal: Why it is taken out of its sentence.
        case: May put it in capitals.
        faint: The inherited CSS properties, such as "color", that make it invisible.
    """

    is_bold: bool = False
    script: Script | None = None
    literal: LiteralKind | None = None
    case: Callable[[str], str] = str
    is_on_white: bool = True
    faint: frozenset[str] = frozenset()


PLAIN = Style()


class Outline:
    """`depth`, `quotes`, `footnote` and `in_margin` pass to each block as it ends."""

    def __init__(self) -> None:
        self.block = Block()
        self.depth = 0
        self.quotes: int | None = None
        self.footnote: str | None = None
        self.in_margin = False
        self.notes: list[str] = []
        self._blocks: list[Block] = []
        self._tables: list[Table] = []
        # Raised or struck text is held until it ends, since a file may store it in many pieces.
        self._held: list[tuple[str, int, int]] = []
        self._held_style = PLAIN
        self._n_characters = self._n_blocks = self._n_cells = 0

    @property
    def in_table(self) -> bool:
        return bool(self._tables)

    def has_text_from(self, n_pieces: int) -> bool:
        pieces = self.block.pieces
        return bool(self._held) or any(pieces[n].strip() for n in range(n_pieces, len(pieces)))

    def write(self, text: str, start: int, end: int, style: Style = PLAIN) -> None:
        self._count(len(text := style.case(text)))
        style = style._replace(literal="hidden") if style.faint else style
        held = self._held_style
        if self._held and (style.script, style.literal) != (held.script, held.literal):
            self._release()
        if style.script or style.literal:
            self._held.append((text, start, end))
            self._held_style = style
        else:
            self.block.write(text, start, end)
            self.block.is_bold &= style.is_bold or not any(map(str.isalpha, text))

    def set_aside(self, kind: AsideKind, content: str, start: int, end: int) -> None:
        self._release()
        if content.strip():
            self._count(len(content))
            self.block.asides.append(Aside(kind, content, start, end, len(self.block.starts)))

    def write_formula(self, formula: str, place: int) -> None:
        """Its sentence keeps a gap for it."""
        if self.in_table or any(piece.strip() for piece in reversed(self.block.pieces)):
            self.write("[formula]", place, place)
        self.set_aside("formula", formula, place, place)

    def end_block(self) -> None:
        self._release()
        block = self.block
        if not (block.asides or block.text.strip()):
            self.block = Block(block.kind, level=block.level, marker=block.marker)  # for its text
            return
        self.block = Block()
        block.depth = self.depth
        self._add(block)

    def open_table(self) -> None:
        self.end_block()
        self._tables.append(Table())
        limits.NESTING.check(len(self._tables))

    def open_row(self) -> None:
        self.end_block()
        if self._tables:
            self._tables[-1].rows.append([])

    def open_cell(self, cell: Cell) -> None:
        self.end_block()
        self.block = Block()
        if self._tables:
            self._tables[-1].rows[-1].append(cell)
            self._n_cells += cell.n_columns
            limits.CELLS.check(self._n_cells)

    def close_table(self) -> None:
        self.end_block()
        if self._tables:
            table, group = self._tables.pop(), self._n_blocks
            self._n_characters -= table.n_characters  # its rows are counted, with their labels
            for block in table.blocks():
                self._count(len(block.starts))
                if block.is_tabular:
                    block.depth = self.depth
                self._add(block, group if block.is_tabular else None)

    def finish(self) -> list[Block]:
        while self._tables:
            self.close_table()
        self.end_block()
        return self._blocks

    def _add(self, block: Block, group: int | None = None) -> None:
        stop_if_asked()
        block.group = self._n_blocks if group is None else group
        block.footnote = block.footnote or self.footnote
        block.in_margin, block.quotes = self.in_margin, self.quotes
        self._n_blocks += 1
        if self._tables and self._tables[-1].rows[-1]:
            self._tables[-1].add(block)
        else:
            self._blocks.append(block)
            limits.LINES.check(len(self._blocks))

    def _count(self, n_characters: int) -> None:
        self._n_characters += n_characters
        limits.CHARACTERS.check(self._n_characters)

    def _release(self) -> None:
        if not self._held:
            return
        held, self._held = self._held, []
        text, start, end = "".join(piece for piece, _, _ in held), held[0][1], held[-1][2]
        script, literal = self._held_style.script, self._held_style.literal
        text = in_script(text, script) if script else text
        asides, offset = self.block.asides, len(self.block.starts)
        if not literal:
            self.block.write(text, start, end)
        elif text.strip():
            asides.append(Aside(literal, text, start, end, offset))
