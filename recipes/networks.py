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
from recipes.default.sets import MED, read_set
from recipes.records import is_recorded, percent, record, summarise, summarise_trees

PARSED = "mnli/dev_matched_parsed.jsonl.gz"
RUNS = tomllib.loads(Path(__file__).with_suffix(".toml").read_text())
_GROUPED_BY = {MED: "part", "runs/data/listops/": "length"}


def options_of(name: str) -> dict[str, Any]:
    options = dict(RUNS[name])
    return (options_of(options.pop("like")) if "like" in options else {}) | options


def run(name: str, data: Path, vectors: str | None) -> None:
    options, output = options_of(name), Path("runs", name)
    files = {key: options.pop(key, []) for key in ("train", "dev", "score", "trees")}
    stops = options.pop("score_after", [])
    if (start := Path(options.get("init_from", ""))).parent == output.parent:
        run(start.name, data, vectors)
    has_own_vectors = "init_from" in options or "transformer" in options.get("set", {})
    if not options.pop("vectors", True) or has_own_vectors:
        vectors = None

    def path(file: str) -> Path:
        return Path(file) if file.startswith("runs/") else data / file

    def train(**overrides: Any) -> treewise.Model:
        return treewise.train(
            list(map(path, files["train"])),
            dev=list(map(path, files["dev"])),
            vectors=vectors,
            output=output,
            resume=True,
            **options | overrides,
        )

    def score(folder: Path) -> dict[str, object]:
        scores = {}
        for entry in files["score"]:
            file, _, task = entry.partition("::task=")
            model = treewise.load(folder, task=task or None)
            rows = read_set(data, MED) if file == MED else path(file)
            report = model.evaluate(
                rows,
                by=[column for start, column in _GROUPED_BY.items() if file.startswith(start)],
                drop_labels=options.get("drop_labels", ()),
            )
            scores[file.partition("::")[0]] = summarise(report)
        return scores

    early = {epochs: Path(f"{output}-after-{epochs}") for epochs in stops}
    for epochs, folder in early.items():
        if not folder.exists():
            train(epochs=epochs).save(folder)
    train()
    metrics = map(json.loads, (output / "metrics.jsonl").read_text().splitlines())
    dev = [percent(epoch["dev_accuracy"]) for epoch in metrics if epoch["dev_accuracy"]]
    figures = {"dev_accuracy_by_epoch": dev, **score(output)}
    figures |= {f"after {epochs}": score(folder) for epochs, folder in early.items()}
    for file in files["trees"]:
        figures[file] = summarise_trees(treewise.evaluate_trees(path(file), models=output))
    record(name, figures)


def main(data: Path, vectors: str, names: list[str], again: bool = False) -> None:
    logging.basicConfig(level=logging.INFO, format="%(message)s")
    for name in names:
        if again or not is_recorded(name):
            run(name, data, vectors)


if __name__ == "__main__":
    typer.run(main)
