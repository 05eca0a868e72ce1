"""Table V of Sahay et al.: do acceptable paraphrases lie closer to a sentence than the others?

python -m recipes.similarity TABLE DATA VECTORS

TABLE is a text that holds the paper's table, with a tab between its cells.
"""

import re
from itertools import product
from pathlib import Path
from statistics import fmean

import typer

import treewise
from recipes import networks
from recipes.records import record

RUNS = ("latent-snli", "gumbel-snli", "mean-snli")


def read_groups(table: Path) -> dict[str, list[tuple[str, str]]]:
    """For each main sentence, the others with their mark: A for acceptable, or N."""
    groups: dict[str, list[tuple[str, str]]] = {}
    for line in table.read_text("utf-8").splitlines():
        if main := re.match(r"Main ?: *([^\t]+)", line):
            others = groups.setdefault(main[1], [])
        elif groups and (other := re.match(r"([^\t]+)\t([AN])\t", line)):
            others.append((other[1], other[2]))
    return groups


def scores(model: treewise.Model, groups: dict[str, list[tuple[str, str]]]) -> dict[str, object]:
    cosines = [
        {
            mark: [model.similarity(main, text) for text, own in others if own == mark]
            for mark in "AN"
        }
        for main, others in groups.items()
    ]
    in_order = [a > n for group in cosines for a, n in product(group["A"], group["N"])]
    means = {mark: round(fmean(c for group in cosines for c in group[mark]), 2) for mark in "AN"}
    return means | {"in_order": sum(in_order), "pairs": len(in_order)}


def main(table: Path, data: Path, vectors: str) -> None:
    for name in RUNS:
        if not Path("runs", name).exists():
            networks.run(name, data, vectors)
    record(
        "similarity", {n: scores(treewise.load(Path("runs", n)), read_groups(table)) for n in RUNS}
    )


if __name__ == "__main__":
    typer.run(main)
