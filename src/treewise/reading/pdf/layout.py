"""Arrange a page's lines into paragraphs and tables.

Programs draw text in reading order: column by column, and cell by cell. So that order is kept,
and positions only say where a paragraph, a cell or a row ends.
"""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import pairwise

from treewise.reading.pdf.lines import Line

_PARAGRAPH_GAP = 1.15  # of the usual leading


@dataclass(eq=False)
class Paragraph:
    """Lines one under another. It may be a table's cell."""

    lines: list[Line] = field(default_factory=list)

    @property
    def left(self) -> float:
        return min(line.left for line in self.lines)

    @property
    def right(self) -> float:
        return max(line.right for line in self.lines)

    @property
    def top(self) -> float:
        return self.lines[0].baseline - self.lines[0].size

    @property
    def bottom(self) -> float:
        return self.lines[-1].baseline


@dataclass
class Grid:
    """A table, with a cell for each column of each row."""

    rows: list[list[Paragraph]]


def usual_leading(pages: Iterable[list[Line]]) -> float:
    """In ems, as measured where a sentence runs on to the next line."""
    steps = Counter(
        round((below.baseline - above.baseline) / above.size, 1)
        for lines in pages
        for above, below in pairwise(lines)
        if below.words[0].text[:1].islower() and below.left < above.right
    )
    return next((step for step, _ in steps.most_common() if 0.9 <= step <= 2.5), 1.3)


def arrange(lines: list[Line], leading: float) -> Iterator[Paragraph | Grid]:
    table: list[list[Paragraph]] = []
    for row in _rows(list(_paragraphs(lines, leading))):
        if table and not _continues(table, row):
            yield from _settle(table)
            table = []
        if table or len(row) > 1:
            table.append(row)
        else:
            yield row[0]
    yield from _settle(table)


def _paragraphs(lines: list[Line], leading: float) -> Iterator[Paragraph]:
    paragraph, wall = Paragraph(), 0.0  # where the cell to its left ends
    for number, line in enumerate(lines):
        if paragraph.lines:
            last = paragraph.lines[-1]
            step = (line.baseline - last.baseline) / line.size
            # The first cell of a row may come right under a paragraph that is as wide as the row.
            beside = [x for x in lines[number + 1 : number + 2] if x.is_beside(line)]
            opens_row = any(x.left < last.right or len(paragraph.lines) == 1 for x in beside)
            is_under = 0.5 < step <= _PARAGRAPH_GAP * leading + 0.05 and line.left < last.right
            is_alike = abs(line.size - last.size) < 0.6 and (
                line.is_bold or not _is_title(paragraph)
            )
            if (
                not (
                    is_under
                    and is_alike
                    and line.left >= wall
                    and line.right > last.left - 4 * line.size
                )
                or opens_row
            ):
                yield paragraph
                is_cell = line.left > last.right and line.baseline < last.baseline + 2 * line.size
                paragraph, wall = Paragraph(), last.right if is_cell else 0.0
        paragraph.lines.append(line)
    if paragraph.lines:
        yield paragraph


def _is_title(paragraph: Paragraph) -> bool:
    return len(paragraph.lines) == 1 and paragraph.lines[0].is_bold


def _rows(paragraphs: list[Paragraph]) -> Iterator[list[Paragraph]]:
    """Paragraphs that follow each other from left to right, at one height."""
    row: list[Paragraph] = []
    top = bottom = 0.0
    for paragraph in paragraphs:
        is_level = paragraph.top < bottom and paragraph.bottom > top
        if row and not (is_level and paragraph.left >= row[-1].right):
            yield row
            row = []
        top = min(top, paragraph.top) if row else paragraph.top
        bottom = max(bottom, paragraph.bottom) if row else paragraph.bottom
        row.append(paragraph)
    if row:
        yield row


def _continues(table: list[list[Paragraph]], row: list[Paragraph]) -> bool:
    above, size = table[-1], row[0].lines[0].size
    gap = min(cell.top for cell in row) - max(cell.bottom for cell in above)
    if not -size < gap < 3 * size:
        return False
    if len(row) > 1:
        return True
    # Alone in its row, a cell lies under one other than the first.
    return row[0].left >= table[0][0].right and (
        sum(row[0].left < cell.right and row[0].right > cell.left for cell in table[0]) <= 1
    )


def _settle(rows: list[list[Paragraph]]) -> Iterator[Paragraph | Grid]:
    if not rows:
        return
    if len(rows) == 1:
        cells = rows[0]
        if all(len(cell.lines) == 1 for cell in cells) and not _runs_on(cells):
            yield Grid(rows) if len(cells) > 2 else _one_line(cells)
        else:
            yield from cells
        return
    starts = _column_starts(rows)
    grid = [[Paragraph() for _ in starts] for _ in rows]
    for row, cells in zip(grid, rows, strict=True):
        for cell in cells:
            column = max(0, sum(start < cell.left + 1 for start in starts) - 1)
            row[column].lines += cell.lines
    is_crowded = any(sum(bool(cell.lines) for cell in row) < len(rows[0]) for row in grid)
    if is_crowded and all(len(row) == len(rows[0]) for row in rows):
        grid = rows  # cells that only spaces set apart need not line up
    columns = [[row[at] for row in grid if row[at].lines] for at in range(len(grid[0]))]
    if all(map(_runs_on, columns)):  # columns of prose, drawn line by line across the page
        yield from (Paragraph([x for cell in column for x in cell.lines]) for column in columns)
    else:
        yield Grid(with_wrapped_cells_joined(grid))


def _one_line(cells: list[Paragraph]) -> Paragraph:
    first, *others = (cell.lines[0] for cell in cells)
    for line in others:
        line.words[0].is_spaced = True
        first.words += line.words
    return Paragraph([first])


def _column_starts(rows: list[list[Paragraph]]) -> list[float]:
    """Only the fullest rows count, since others may have cells that span columns."""
    width = max(map(len, rows))
    spans = sorted((c.left, c.right) for row in rows if len(row) == width for c in row)
    columns: list[list[float]] = []
    for left, right in spans:
        if columns and left < columns[-1][1]:
            columns[-1][1] = max(columns[-1][1], right)
        else:
            columns.append([left, right])
    for cell in (cell for row in rows if len(row) < width for cell in row):
        if not any(cell.left < right and cell.right > left for left, right in columns):
            columns.append([cell.left, cell.right])
    columns.sort()
    # A cell belongs to the first column that it reaches.
    return [float("-inf"), *(right + 1 for _, right in columns[:-1])]


def _runs_on(cells: list[Paragraph]) -> bool:
    """Whether they read as one text: long lines, many of them in mid-sentence."""
    texts = [line.text for cell in cells for line in cell.lines]
    if not texts or sum(len(text.split()) for text in texts) < 3.5 * len(texts):
        return False
    joints = [
        a.lines[-1].text[-1:] != "." and b.lines[0].text[:1].islower() for a, b in pairwise(cells)
    ]
    return 3 * sum(joints) >= len(joints) and any(text.endswith(".") for text in texts)


def with_wrapped_cells_joined(grid: list[list[Paragraph]]) -> list[list[Paragraph]]:
    """The rest of a cell looks like a row if a page cuts it, or the file draws line by line."""
    rows = grid[:1]
    for row in grid[1:]:
        filled = [(above, cell) for above, cell in zip(rows[-1], row, strict=True) if cell.lines]
        is_rest = len(filled) < len(row) and all(
            above.lines and cell.lines[0].text[:1].islower() and len(above.lines[-1].words) > 1
            for above, cell in filled
        )
        if is_rest:
            for above, cell in filled:
                above.lines += cell.lines
        else:
            rows.append(row)
    return rows
