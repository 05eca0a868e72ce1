"""Every speed that is a ratio to another implementation. Run it on an idle machine.

python -m benchmarks DATA [--only gumbel|child-sum|default] [--device cuda]
"""

from collections.abc import Iterator
from pathlib import Path

import torch
import typer

from benchmarks import child_sum, gumbel, pipeline
from benchmarks.harness import (
    MNLI,
    SNLI_DEV,
    SNLI_TEST,
    Row,
    print_table,
    read_pairs,
    read_sentences,
)
from treewise.model.devices import choose_device


def gumbel_rows(data: Path, device: torch.device) -> Iterator[Row]:
    snli, mnli = read_sentences(data / SNLI_DEV, 1536), read_sentences(data / MNLI, 1024)
    yield from gumbel.inference("Gumbel 300D, SNLI", snli, 300, device)
    yield from gumbel.training("Gumbel 300D, SNLI", snli[:768], 300, device)
    yield from gumbel.training("Gumbel 100D, SNLI", snli[:1536], 100, device)
    yield from gumbel.inference("Gumbel 300D, MultiNLI", mnli[:1024], 300, device)
    yield from gumbel.training("Gumbel 300D, MultiNLI", mnli[:384], 300, device)


def main(data: Path, only: str | None = None, device: str = "cpu") -> None:
    torch.manual_seed(0)
    place = choose_device(device)
    parts = {
        "gumbel": lambda: gumbel_rows(data, place),
        "child-sum": lambda: child_sum.rows("MultiNLI", read_sentences(data / MNLI, 256), place),
        "default": lambda: pipeline.rows(
            read_pairs(data / SNLI_TEST, 10_000), read_pairs(data / SNLI_DEV, 1000), device
        ),
    }
    hardware = torch.cuda.get_device_name(place) if place.type == "cuda" else "the CPU"
    print_table(
        f"Sentences or pairs a second on {hardware}",
        ["Work", "Against", "treewise", "The other", "Ratio"],
        (row.cells() for name in ([only] if only else parts) for row in parts[name]()),
    )


if __name__ == "__main__":
    typer.run(main)
