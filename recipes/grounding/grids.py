"""Tables whose columns hold the same kind of value, so that both row and column must match."""

import json
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from random import Random

from recipes.grounding.phrasing import chatty, phrasing
from recipes.grounding.rows import CONTRADICTED, SUPPORTED, Row, Segment, joined, make_row
from recipes.teaching.templates import Filling
from recipes.teaching.trees import tidy
from recipes.teaching.words import entries

Cells = Mapping[tuple[str, str], str]


def grids(data: Path, rng: Random, *, aside: bool) -> Iterator[Row]:
    """Without end. A wrong claim has the value of another column or row."""
    while True:
        corner, keys, columns, values, frames = rng.choice(entries(phrasing()["grids"])).split(
            " // "
        )
        names = sorted({Filling(rng).fill(keys) for _ in range(rng.randint(1, 4))})
        heads = sorted({Filling(rng).fill(columns) for _ in range(rng.randint(3, 4))})
        if len(heads) < 2:
            continue
        rng.shuffle(names)
        rng.shuffle(heads)
        cells = {(name, head): Filling(rng).fill(values) for name in names for head in heads}
        claims = [
            _claim(Filling(rng).fill(frames), cell, cells, rng)
            for cell in rng.sample(sorted(cells), rng.randint(1, min(4, len(cells))))
        ]
        yield make_row(
            [_source(corner, names, heads, cells, rng)], chatty(joined(claims, rng), rng)
        )


def _claim(frame: str, cell: tuple[str, str], cells: Cells, rng: Random) -> list[Segment]:
    name, head = cell
    if "VALUE" not in frame:  # the cells say yes or no
        before, after = tidy(frame.replace("KEY", name)).split("NAME")
        label = SUPPORTED if (cells[cell] == "Yes") != (" not " in frame) else CONTRADICTED
        return [Segment(before), Segment(head, label), Segment(after)]
    beside = [value for other, value in cells.items() if other[0] == name and other != cell]
    below = [value for other, value in cells.items() if other[1] == head]
    said = rng.choice(rng.choice([[cells[cell]], [cells[cell]], beside, beside, below]))
    before, after = tidy(frame.replace("KEY", name).replace("NAME", head)).split("VALUE")
    label = SUPPORTED if said == cells[cell] else CONTRADICTED
    return [Segment(before), Segment(said, label), Segment(after)]


def _source(
    corner: str, names: Sequence[str], heads: Sequence[str], cells: Cells, rng: Random
) -> str:
    """As Markdown, as JSON or as comma-separated lines."""
    header = [corner, *(head[0].upper() + head[1:] for head in heads)]
    rows = [[name, *(cells[name, head] for head in heads)] for name in names]
    if (chance := rng.random()) < 0.25:
        keys = [key.lower().replace(" ", "_") for key in header]
        return json.dumps({"data": [dict(zip(keys, row, strict=True)) for row in rows]})
    if chance < 0.35:
        return "\n".join(map(",".join, [header, *rows]))
    return "\n".join(f"| {' | '.join(row)} |" for row in [header, ["---"] * len(header), *rows])
