"""What the benchmarks share: real sentences, interleaved timing, and the table."""

import os
import platform
import re
import statistics
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple, TypeVar

import torch

from treewise.data.reader import read_rows
from treewise.data.source import make_source
from treewise.documents.words import content_stems
from treewise.model.config import DEFAULT_MAX_TOKENS
from treewise.model.inputs import Words, read_text
from treewise.model.vocabulary import Vocabulary
from treewise.syntax.parser import load_bundled_parser

SNLI_DEV, SNLI_TEST = "snli/snli_1.0_dev.jsonl.gz", "snli/snli_1.0_test.jsonl.gz"
MNLI, EWT_DEV = "mnli/dev_matched.csv.gz", "ud_ewt/en_ewt-ud-dev.conllu.gz"
VECTOR_WIDTH = 300
_PAGE = Path(__file__).parents[1] / "docs" / "performance.md"
RATIO_HEADER = ["Work", "Against", "Our rate", "Ratio"]

Item = TypeVar("Item")
Job = Callable[[], object]
Pair = tuple[str, str]


class Row(NamedTuple):
    """Rates are sentences or pairs a second."""

    work: str
    against: str
    our_rate: float
    their_rate: float

    def cells(self) -> list[str]:
        ratio = self.our_rate / self.their_rate
        shown = f"{ratio:.0%}" if self.against == "the limit" else f"{ratio:.1f}×"
        rate = f"{self.our_rate:,.0f}" if self.our_rate >= 10 else f"{self.our_rate:.2g}"
        return [self.work, self.against, rate, shown]


def read_pairs(path: Path, n_pairs: int) -> list[Pair]:
    return [row.texts for row in islice(read_rows(make_source(path), n_texts=2), n_pairs)]


def read_sentences(path: Path, n_pairs: int) -> list[Words]:
    """Premise, hypothesis, premise and so on, in file order. Repeats stay."""
    texts = (text for pair in read_pairs(path, n_pairs) for text in pair)
    return [Words.of(read_text(text, DEFAULT_MAX_TOKENS)) for text in texts]


def vocabulary_of(sentences: Iterable[Words]) -> Vocabulary:
    return Vocabulary(tuned=tuple(sorted({w for s in sentences for w in s.norms})), frozen=())


def in_batches(items: Sequence[Item], size: int) -> list[Sequence[Item]]:
    return [items[start : start + size] for start in range(0, len(items), size)]


def forget_texts() -> None:
    """So that a turn gains nothing from the turn before, which read the same texts."""
    content_stems.cache_clear()
    load_bundled_parser.cache_clear()
    load_bundled_parser()


def seconds(job: Job) -> float:
    started = time.perf_counter()
    job()
    if torch.cuda.is_initialized():
        torch.cuda.synchronize()
    return time.perf_counter() - started


def median_seconds(jobs: Mapping[str, Job], repeats: int = 3) -> dict[str, float]:
    """The jobs take turns, so that a change in the machine's speed falls on all of them."""
    rounds = [[seconds(job) for job in jobs.values()] for _ in range(repeats)]
    return dict(zip(jobs, map(statistics.median, zip(*rounds, strict=True)), strict=True))


def compare(
    work: str, n_items: int, ours: Job, theirs: Mapping[str, Job], repeats: int = 3
) -> list[Row]:
    taken = median_seconds({"treewise": ours, **theirs}, repeats)
    return [Row(work, name, n_items / taken["treewise"], n_items / taken[name]) for name in theirs]


def matrix_rate(device: torch.device, size: int = 2048) -> float:
    """Floating-point operations a second in a large float32 product."""
    a, b, out = torch.randn(3, size, size, device=device)
    return 2 * size**3 / median_seconds({"": lambda: torch.mm(a, b, out=out)}, 15)[""]


def print_table(title: str, header: Sequence[str], rows: Iterable[Sequence[str]]) -> list[str]:
    """In Markdown, a row at a time as each is measured. Returns the lines."""
    machine = f"{platform.machine()}, {os.cpu_count()} cores, torch {torch.__version__}"
    print(f"\n{title} ({machine})\n")
    lines = []
    for cells in chain([header, ["---"] * len(header)], rows):
        lines.append(f"| {' | '.join(cells)} |")
        print(lines[-1], flush=True)
    return lines


def write_table(name: str, lines: Sequence[str]) -> None:
    """Replace the table that follows the manual's comment `benchmark: NAME`."""
    place = re.compile(rf"(<!-- benchmark: {name} -->\n)(?:\|.*\n)*")
    table = "".join(f"{line}\n" for line in lines)
    _PAGE.write_text(place.sub(lambda match: match[1] + table, _PAGE.read_text("utf-8")), "utf-8")
