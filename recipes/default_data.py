"""Write the files of the bundled network's run that are not public corpora as they stand.

python -m recipes.default_data DATA
"""

import json
import random
from collections.abc import Iterable
from pathlib import Path

import typer

from treewise.data.reader import read_rows
from treewise.data.source import make_source
from treewise.training.split import choose_dev_rows

FOLDER = Path("runs/data")
# MultiNLI's own dev set is kept for scoring, so calibration takes a part of its training set.
HELD_OUT_SHARE = 0.05
# The corpora only pair texts on one subject, so a network would call unrelated ones contradictory.
N_UNRELATED = {"snli": 1500, "mnli": 3000}

Example = tuple[str, str, str]


def read(path: Path) -> list[Example]:
    return [(*row.texts, *row.label) for row in read_rows(make_source(path), n_texts=2)]


def write(name: str, examples: Iterable[Example]) -> None:
    rows = (dict(zip(("premise", "hypothesis", "label"), e, strict=True)) for e in examples)
    (FOLDER / f"{name}.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))


def main(data: Path) -> None:
    FOLDER.mkdir(parents=True, exist_ok=True)
    snli, mnli = (read(data / name / "train_part.jsonl.gz") for name in ("snli", "mnli"))
    held_out = choose_dev_rows([row[:1] for row in mnli], fraction=HELD_OUT_SHARE, seed=0)
    write("mnli_held_out", (mnli[index] for index in sorted(held_out)))
    mnli = [row for index, row in enumerate(mnli) if index not in held_out]
    write("mnli_rest", mnli)

    rng = random.Random(0)
    unrelated = [
        (rng.choice(rows)[1], rng.choice(rows)[1], "neutral")
        for name, rows in (("snli", snli), ("mnli", mnli))
        for _ in range(N_UNRELATED[name])
    ]
    write("unrelated", unrelated)


if __name__ == "__main__":
    typer.run(main)
