"""Read a set, and score its parts. Every third row, from the third, is held aside."""

import gzip
import json
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from treewise.documents.words import words_of

PARTS = {"tuning": (0, 1), "held_aside": (2,)}  # by a row's index modulo 3
Row = dict[str, Any]
Figures = dict[str, Any]


def read_rows(path: Path) -> list[Row]:
    with (gzip.open if path.suffix == ".gz" else open)(path, "rt", encoding="utf-8") as lines:
        return [json.loads(line) | {"index": index} for index, line in enumerate(lines)]


def by_part(rows: Sequence[Row], score: Callable[[list[Row]], Figures]) -> Figures:
    return {
        name: score([row for row in rows if row["index"] % 3 in remainders])
        for name, remainders in PARTS.items()
    }


def plain_words(text: str) -> list[str]:
    return [word.norm for word in words_of(text)]
