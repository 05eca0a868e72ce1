"""Write the files of the bundled network's run that are not public corpora as they stand.

python -m recipes.fast_data DATA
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

Record = dict[str, str]


def read(path: Path) -> list[Record]:
    names = ("premise", "hypothesis", "label", "premise_parse", "hypothesis_parse")
    rows = read_rows(make_source(path), n_texts=2)
    cells = (zip(names, (*row.texts, *row.label, *row.parses), strict=False) for row in rows)
    return [{name: value for name, value in row if value} for row in cells]


def write(name: str, records: Iterable[Record]) -> None:
    (FOLDER / f"{name}.jsonl").write_text("".join(json.dumps(row) + "\n" for row in records))


def main(data: Path) -> None:
    FOLDER.mkdir(parents=True, exist_ok=True)
    snli, mnli = (read(data / name / "train_part.jsonl.gz") for name in ("snli", "mnli"))
    held_out = choose_dev_rows([[row["premise"]] for row in mnli], fraction=HELD_OUT_SHARE, seed=0)
    write("mnli_held_out", (mnli[index] for index in sorted(held_out)))
    mnli = [row for index, row in enumerate(mnli) if index not in held_out]
    write("mnli_parsed", (row for row in mnli if "premise_parse" in row))
    write("mnli_rest", (row for row in mnli if "premise_parse" not in row))

    rng = random.Random(0)
    unrelated = [
        {side: rng.choice(rows)["hypothesis"] for side in ("premise", "hypothesis")}
        | {"label": "neutral"}
        for name, rows in (("snli", snli), ("mnli", mnli))
        for _ in range(N_UNRELATED[name])
    ]
    write("unrelated", unrelated)


if __name__ == "__main__":
    typer.run(main)
