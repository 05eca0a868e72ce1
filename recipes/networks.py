"""Train one run of `networks.toml` in `runs/NAME`, going on from its checkpoint, and score it.

python -m recipes.networks NAME DATA VECTORS
"""

import json
import logging
import tomllib
from pathlib import Path

import typer

import treewise
from recipes.records import record, summarise

RUNS = tomllib.loads(Path(__file__).with_suffix(".toml").read_text())


def main(name: str, data: Path, vectors: str) -> None:
    logging.basicConfig(level=logging.INFO, format="%(message)s")
    options = dict(RUNS[name])
    train, dev, score = (options.pop(key, []) for key in ("train", "dev", "score"))
    output = Path("runs", name)
    model = treewise.train(
        [file if file.startswith("runs/") else data / file for file in train],
        dev=[file if file.startswith("runs/") else data / file for file in dev],
        vectors=vectors,
        output=output,
        resume=True,
        **options,
    )
    epochs = (output / "metrics.jsonl").read_text().splitlines()
    dropped = options.get("drop_labels", ())
    scores = {file: summarise(model.evaluate(data / file, drop_labels=dropped)) for file in score}
    dev_accuracies = [round(100 * json.loads(epoch)["dev_accuracy"], 1) for epoch in epochs]
    record(name, {"dev_accuracy_by_epoch": dev_accuracies, **scores})


if __name__ == "__main__":
    typer.run(main)
