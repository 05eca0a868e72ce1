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
_SCORING_KEYS = ("score", "score_after", "trees")
_GROUPED_BY = {MED: "part", "runs/data/listops/": "length"}


def options_of(name: str) -> dict[str, Any]:
    options = dict(RUNS[name])
    return (options_of(options.pop("like")) if "like" in options else {}) | options


def locate(file: str, data: Path) -> Path:
    return Path(file) if file.startswith("runs/") else data / file


def train(name: str, data: Path, vectors: str, **overrides: Any) -> treewise.Model:
    """A run that starts from another one finishes that first."""
    options, output = options_of(name), Path("runs", name)
    if (start := Path(options.get("init_from", ""))).parent == output.parent:
        train(start.name, data, vectors)
    has_own_vectors = "init_from" in options or "transformer" in options.get("set", {})
    wants_vectors = options.pop("vectors", not has_own_vectors)
    files = {key: [locate(f, data) for f in options.pop(key, [])] for key in ("train", "dev")}
    options = {key: value for key, value in options.items() if key not in _SCORING_KEYS}
    return treewise.train(
        vectors=vectors if wants_vectors else None,
        output=output,
        resume=True,
        **files | options | overrides,
    )


def score(folder: Path, data: Path, options: dict[str, Any]) -> dict[str, object]:
    scores = {}
    for entry in options.get("score", ()):
        file, _, task = entry.partition("::task=")
        report = treewise.load(folder, task=task or None).evaluate(
            read_set(data, MED) if file == MED else locate(file, data),
            by=[column for start, column in _GROUPED_BY.items() if file.startswith(start)],
            drop_labels=options.get("drop_labels", ()),
        )
        scores[file.partition("::")[0]] = summarise(report)
    for file in options.get("trees", ()):
        scores[file] = summarise_trees(treewise.evaluate_trees(locate(file, data), models=folder))
    return scores


def run(name: str, data: Path, vectors: str) -> None:
    options, output = options_of(name), Path("runs", name)
    early = {n: Path(f"{output}-after-{n}") for n in options.get("score_after", ())}
    for epochs, folder in early.items():
        if not folder.exists():
            train(name, data, vectors, epochs=epochs).save(folder)
    train(name, data, vectors)
    metrics = map(json.loads, (output / "metrics.jsonl").read_text().splitlines())
    dev = [percent(epoch["dev_accuracy"]) for epoch in metrics if epoch["dev_accuracy"]]
    figures = {"dev_accuracy_by_epoch": dev, **score(output, data, options)}
    record(name, figures | {f"after {n}": score(f, data, options) for n, f in early.items()})


def main(data: Path, vectors: str, names: list[str], again: bool = False) -> None:
    logging.basicConfig(level=logging.INFO, format="%(message)s")
    for name in names:
        if again or not is_recorded(name):
            run(name, data, vectors)


if __name__ == "__main__":
    typer.run(main)
