"""Every speed that is a ratio to another implementation. Run it on an idle machine.

python -m benchmarks DATA [--only PART] [--write]
"""

from collections.abc import Iterator
from pathlib import Path

import torch
import typer

from benchmarks import answers, arithmetic, beam, child_sum, gumbel, pipeline, workers
from benchmarks.harness import (
    MNLI,
    RATIO_HEADER,
    SNLI_DEV,
    SNLI_TEST,
    Row,
    print_table,
    read_pairs,
    read_sentences,
    write_table,
)

CPU = torch.device("cpu")


def gumbel_rows(data: Path) -> Iterator[Row]:
    snli = read_sentences(data / SNLI_DEV, 768)
    yield from gumbel.inference("Gumbel 300D", snli, 300, CPU)
    yield from gumbel.training("Gumbel 300D", snli[:512], 300, CPU)


def main(
    data: Path,
    only: list[str] | None = None,
    model: str | None = None,
    n_pairs: int = 3000,
    write: bool = False,
) -> None:
    """--write puts the rows in docs/performance.md. --model stands in for the default."""
    torch.manual_seed(0)
    parts = {
        "check": lambda: answers.rows(data, model),
        "default": lambda: pipeline.rows(data, model, n_pairs),
        "encoder": lambda: arithmetic.rows(model),
        "start": lambda: pipeline.cold_start(model),
        "gumbel": lambda: gumbel_rows(data),
        "beam": lambda: beam.rows(read_sentences(data / SNLI_DEV, 512)),
        "child-sum": lambda: child_sum.rows("MultiNLI", read_sentences(data / MNLI, 512), CPU),
        "workers": lambda: workers.rows(model, read_pairs(data / SNLI_TEST, 2 * n_pairs // 3)),
    }
    if unknown := set(only or ()) - parts.keys():
        raise typer.BadParameter(f"--only takes {', '.join(parts)}, not {', '.join(unknown)}")
    rows = (row.cells() for name in only or parts for row in parts[name]())
    table = print_table("Sentences or pairs a second", RATIO_HEADER, rows)
    if write:
        write_table("cpu", table)


if __name__ == "__main__":
    typer.run(main)
