"""Train the default with and without its trees, on a part of its data, and score both networks.

python -m recipes.default.ablate DATA [--scale 0.08]
"""

from pathlib import Path

import typer

import treewise
from recipes.default import train
from recipes.default.sets import read_set
from recipes.records import record, summarise

SETS = ("mnli/dev_matched.csv.gz", "sick/SICK_test_annotated.txt.gz", "eval/hans.jsonl.gz")


def main(data: Path, scale: float = 0.08) -> None:
    for trees in (True, False):
        train.main(data, trees, scale)
        model = treewise.load(train.output(trees, scale))
        parts = {name: [r for r in read_set(data, name) if r["part"] == "aside"] for name in SETS}
        scores = {name: summarise(model.evaluate(rows)) for name, rows in parts.items()}
        record("with-trees" if trees else "without-trees", scores)


if __name__ == "__main__":
    typer.run(main)
