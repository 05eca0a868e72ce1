"""Cut table rows down to the cells that a claim names.

Among many values of one kind, the network is unsure which row and column each belongs to.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from treewise.documents.index import Stems
from treewise.documents.words import content_stems
from treewise.reading.serialising import BETWEEN_FIELDS
from treewise.reading.statement import Statement


def table_rows(statements: Sequence[Statement]) -> set[Statement]:
    """A JSON object counts only if another has its keys, since else its first is no name."""
    rows = {each: _columns(each) for each in statements if each.kind == "row"}
    counts = Counter(rows.values())
    return {row for row, columns in rows.items() if not row.code or counts[columns] > 1}


def named_cells(rows: Iterable[Statement], claim: Stems) -> Iterator[Statement]:
    """The rows whose first cell the claim has, with that cell and those that it speaks of."""
    for row in rows:
        first, *others = row.span.plain.split(BETWEEN_FIELDS)
        key = content_stems(first.rpartition(": ")[2])
        if key and key <= claim and (kept := _spoken_of(others, claim - key)):
            plain = BETWEEN_FIELDS.join([first, *kept])
            yield replace(row, span=replace(row.span, plain=plain))


def _columns(row: Statement) -> tuple[str, ...]:
    return tuple(cell.partition(": ")[0] for cell in row.span.plain.split(BETWEEN_FIELDS)[1:])


def _spoken_of(cells: Sequence[str], claim: Stems) -> list[str]:
    """By their columns' names, and by their values too if the claim has more of those."""
    names = [content_stems(cell.partition(": ")[0]) & claim for cell in cells]
    values = [content_stems(cell.partition(": ")[2]) for cell in cells]
    # "Minimum age" names that column, and not "Maximum age" too.
    by_name = {n for n, name in enumerate(names) if name and not any(name < x for x in names)}
    by_value = {n for n, value in enumerate(values) if value and value <= claim}
    has_more = len({values[n] for n in by_value}) > len(by_name)
    return [cells[n] for n in sorted(by_name | by_value if by_name and has_more else by_name)]
