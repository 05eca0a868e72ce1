"""Train runs of `networks.toml` in `runs/`, going on from their checkpoints, and score them.

python -m recipes.networks DATA VECTORS NAME...

A run whose result is recorded is skipped, unless `--again` is given.
"""

import json
import logging
import tomllib
from pathlib import Path
from typing import Any

import typer

import treewise
from recipes.records import is_recorded, percent, record, summarise, summarise_trees

PARSED = "mnli/dev_matched_parsed.jsonl.gz"
RUNS = tomllib.loads(Path(__file__).with_suffix(".toml").read_text())


def options_of(name: str) -> dict[str, Any]:
    options = dict(RUNS[name])
    return (options_of(options.pop("like")) if "like" in options else {}) | options


def run(name: str, data: Path, vectors: str) -> None:
    options, output = options_of(name), Path("runs", name)
    train, dev, score = (options.pop(key, []) for key in ("train", "dev", "score"))
    has_trees = options.pop("trees", False)
    has_own_vectors = "init_from" in options or "transformer" in options.get("set", {})
    model = treewise.train(
        [file if file.startswith("runs/") else data / file for file in train],
        dev=[file if file.startswith("runs/") else data / file for file in dev],
        vectors=None if has_own_vectors else vectors,
        output=output,
        resume=True,
        **options,
    )
    epochs = map(json.loads, (output / "metrics.jsonl").read_text().splitlines())
    dropped = options.get("drop_labels", ())
    scores = {file: summarise(model.evaluate(data / file, drop_labels=dropped)) for file in score}
    if has_trees:
        scores[PARSED] = summarise_trees(treewise.evaluate_trees(data / PARSED, models=output))
    record(name, {"dev_accuracy_by_epoch": [percent(e["dev_accuracy"]) for e in epochs], **scores})


def main(data: Path, vectors: str, names: list[str], again: bool = False) -> None:
    logging.basicConfig(level=logging.INFO, format="%(message)s")
    for name in names:
        if again or not is_recorded(name):
            run(name, data, vectors)


if __name__ == "__main__":
    typer.run(main)
