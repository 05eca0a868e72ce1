"""How time and peak memory grow, each measured in a process of its own, and the cold start.

python -m benchmarks.growth DATA [--vectors VECTORS] [--only start|length|rows|training]
"""

import json
import random
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterable, Iterator
from itertools import cycle, islice
from pathlib import Path
from statistics import median

import typer

from benchmarks.harness import MNLI, print_table, read_pairs, read_sentences
from treewise.data.reader import read_rows
from treewise.data.source import make_source

TREEWISE = [sys.executable, "-m", "treewise"]
_TOKENS_AT_EACH_LENGTH = 20_000


def measure(*command: object) -> tuple[float, float]:
    """Seconds, and the peak resident memory in GB."""
    # Started from a small process, since Linux counts a parent's memory in its child's peak.
    launcher = "import resource, subprocess, sys; subprocess.run(sys.argv[1:], check=True, "
    launcher += "stdout=subprocess.DEVNULL); print(resource.getrusage(-1).ru_maxrss)"
    started = time.perf_counter()
    peak = subprocess.check_output([sys.executable, "-S", "-c", launcher, *map(str, command)])
    return time.perf_counter() - started, int(peak) * (
        1 if sys.platform == "darwin" else 1024
    ) / 1e9


def row(name: str, *command: object, repeats: int = 1) -> list[str]:
    seconds, peak = map(median, zip(*(measure(*command) for _ in range(repeats)), strict=True))
    return [name, f"{seconds:,.1f}", f"{peak:.2f}"]


def write_rows(path: Path, rows: Iterable[tuple[str, ...]]) -> Path:
    with path.open("w") as file:
        for cells in rows:
            record = dict(zip(("premise", "hypothesis", "label"), cells, strict=False))
            file.write(json.dumps(record) + "\n")
    return path


def cold_start() -> Iterator[list[str]]:
    yield row("Importing torch and spaCy", sys.executable, "-c", "import torch, spacy", repeats=5)
    for name, hypothesis in (("a proof", "No small dogs bark."), ("the network", "It is quiet.")):
        yield row(
            f"`predict`, by {name}", *TREEWISE, "predict", "No dogs bark.", hypothesis, repeats=5
        )
    yield row("`--help`", *TREEWISE, "--help", repeats=5)


def by_length(data: Path, folder: Path) -> Iterator[list[str]]:
    """Running text, cut into pieces. Every fourth hypothesis is its premise less one word."""
    words = [w for text in read_sentences(data / MNLI, 6000) for w in text.norms if w.isalpha()]
    for length in (10, 100, 1000):
        pieces = [words[i : i + length - 2] for i in range(0, _TOKENS_AT_EACH_LENGTH, length)]
        pairs = [
            (" ".join(premise), " ".join(other if index % 4 else premise[:3] + premise[4:]))
            for index, (premise, other) in enumerate(zip(pieces[::2], pieces[1::2], strict=True))
        ]
        path = write_rows(folder / "long.jsonl", pairs)
        name = f"`predict`, {len(pairs):,} pairs of {length:,} tokens"
        yield row(name, *TREEWISE, "predict", "--input", path)


def by_rows(data: Path, folder: Path) -> Iterator[list[str]]:
    """No row repeats, so that nothing is gained by remembering. One in fifty has a proof."""
    rng = random.Random(0)
    words = sorted(
        {
            w
            for p in read_pairs(data / MNLI, 3000)
            for w in p[1].split()
            if w.isalpha() and w.islower()
        }
    )

    def pair(index: int) -> tuple[str, str]:
        a, b, c, d = rng.sample(words, 4)
        return f"a {a} is {b}", f"a {c} is {d}" if index % 50 else f"a {a} is not {b}"

    for n_rows in (4000, 40_000):
        path = write_rows(folder / "many.jsonl", map(pair, range(n_rows)))
        yield row(f"`predict`, {n_rows:,} short rows", *TREEWISE, "predict", "--input", path)


def training(data: Path, vectors: str, folder: Path) -> Iterator[list[str]]:
    """SNLI's part, over and over. A new word on each pass keeps every text distinct."""
    part = list(read_rows(make_source(data / "snli/train_part.jsonl.gz"), n_texts=2))
    rows = (
        (*(f"{index // len(part)} {text}" for text in each.texts), *each.label)
        for index, each in enumerate(islice(cycle(part), 550_000))
    )
    path, output = write_rows(folder / "large.jsonl", rows), folder / "model"
    options = ["--train", path, "--vectors", vectors, "--epochs", 1, "--output", output]
    yield row("`train`, one epoch of 550,000 pairs", *TREEWISE, "train", *options)


def main(data: Path, vectors: str = "en_core_web_lg", only: str | None = None) -> None:
    with tempfile.TemporaryDirectory() as name:
        parts = {
            "start": cold_start(),
            "length": by_length(data, Path(name)),
            "rows": by_rows(data, Path(name)),
            "training": training(data, vectors, Path(name)),
        }
        rows = (cells for part in ([only] if only else parts) for cells in parts[part])
        print_table("Whole commands", ["Work", "Seconds", "Peak memory, GB"], rows)


if __name__ == "__main__":
    typer.run(main)
