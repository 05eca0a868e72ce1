"""Real passages, by name, so that what is written about them need not copy them.

A name is `SET/ROW`, for the source in that row of `grounded/train/SET`, or `SET/ROW/START-END` for
a range of its characters.
"""

import gzip
import json
from functools import cache
from pathlib import Path
from typing import Any


@cache
def read_set(data: Path, name: str) -> list[dict[str, Any]]:
    with gzip.open(data / f"grounded/train/{name}.jsonl.gz", "rt", encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


def passage(data: Path, name: str) -> str:
    set_name, row, *characters = name.split("/")
    record = read_set(data, set_name)[int(row)]
    text = record.get("source") or record["premise"]
    return text[slice(*map(int, characters[0].split("-")))] if characters else text
