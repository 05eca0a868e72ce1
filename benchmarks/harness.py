"""What the benchmarks share: real sentences, interleaved timing, and the table."""

import os
import platform
import statistics
import time
from collections.abc import Callable, Mapping, Sequence
from itertools import islice
from pathlib import Path

import torch
from rich import box
from rich.console import Console
from rich.table import Table
from torch import Tensor

from treewise.data.reader import read_rows
from treewise.data.source import make_source
from treewise.model.config import DEFAULT_MAX_TOKENS
from treewise.model.folder import BUNDLED_MODEL_FOLDER, load_folder
from treewise.model.inputs import Words, read_text


def read_pairs(path: Path, n_pairs: int) -> list[tuple[str, str]]:
    return [row.texts for row in islice(read_rows(make_source(path), n_texts=2), n_pairs)]


def read_sentences(path: Path, n_pairs: int) -> list[Words]:
    """Premise, hypothesis, premise and so on, in file order. Repeats stay."""
    texts = (text for pair in read_pairs(path, n_pairs) for text in pair)
    return [Words.of(read_text(text, DEFAULT_MAX_TOKENS)) for text in texts]


@torch.no_grad()
def word_vectors(sentences: Sequence[Words]) -> list[Tensor]:
    """A `(n_tokens, 300)` tensor for each sentence, from the bundled model."""
    bundled = load_folder(BUNDLED_MODEL_FOLDER)
    word_ids = (torch.tensor(bundled.vocabulary.look_up(words.norms)) for words in sentences)
    return [bundled.network.embedding(ids) for ids in word_ids]


def in_batches(items: Sequence[Tensor], size: int) -> list[Sequence[Tensor]]:
    return [items[start : start + size] for start in range(0, len(items), size)]


def median_seconds(jobs: Mapping[str, Callable[[], object]], repeats: int) -> dict[str, float]:
    """The jobs take turns, so that a change in the machine's speed falls on all of them."""
    seconds: dict[str, list[float]] = {name: [] for name in jobs}
    for _ in range(repeats):
        for name, job in jobs.items():
            started = time.perf_counter()
            job()
            seconds[name].append(time.perf_counter() - started)
    return {name: statistics.median(times) for name, times in seconds.items()}


def print_table(title: str, header: Sequence[str], rows: Sequence[Sequence[str]]) -> None:
    machine = f"{platform.machine()}, {os.cpu_count()} cores, torch {torch.__version__}"
    table = Table(*header, box=box.MARKDOWN)
    for row in rows:
        table.add_row(*row)
    print(f"{title} ({machine})")
    Console(width=140).print(table)


def print_speeds(title: str, seconds: Mapping[str, Mapping[str, float]], n_sentences: int) -> None:
    """`seconds[work][implementation]`, with treewise among the implementations."""
    rows = [
        [work, name, f"{n_sentences / taken:,.0f}", f"{taken / times['treewise']:.1f}×"]
        for work, times in seconds.items()
        for name, taken in times.items()
    ]
    print_table(title, ["Work", "Implementation", "Sentences a second", "Time ÷ treewise's"], rows)
