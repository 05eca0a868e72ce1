"""The networks on a GPU, beside the same peers as on a CPU. It needs no download and no parser.

python -m benchmarks.gpu DATA [--model FOLDER] [--device cuda]
"""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

import torch
import typer

import treewise
from benchmarks import child_sum, gumbel, peers
from benchmarks.harness import (
    EWT_DEV,
    MNLI,
    RATIO_HEADER,
    SNLI_DEV,
    Row,
    compare,
    print_table,
    read_pairs,
    read_sentences,
)
from treewise.api.judging import open_predictor
from treewise.model.devices import choose_device
from treewise.model.inputs import Words

_LARGE_BATCH, _N_ALONE = 256, 30


def network_rows(data: Path, model: str | None, device: str, n_pairs: int) -> Iterator[Row]:
    ours = treewise.load(model, logic=False, device=device)
    peer = peers.untrained_like(open_predictor(model, device, max_tokens=None))
    for name, path in (("SNLI", SNLI_DEV), ("MultiNLI", MNLI)):
        pairs = read_pairs(data / path, n_pairs)
        theirs = {
            f"transformers, batches of {size}": partial(
                peer.predict, peer.sorted_batches(pairs, size)
            )
            for size in (peers.BATCH_SIZE, _LARGE_BATCH)
        }
        yield from compare(
            f"Default network, {name}", n_pairs, partial(ours.predict, pairs), theirs
        )
    alone = [[pair] for pair in pairs[:_N_ALONE]]
    yield from compare(
        "Default network, one pair at a time",
        len(alone),
        lambda: list(map(ours.predict, alone)),
        {"transformers": partial(peer.predict, alone)},
    )


def layer_rows(data: Path, device: torch.device, n_sentences: int) -> Iterator[Row]:
    snli = read_sentences(data / SNLI_DEV, 3 * n_sentences // 2)
    yield from gumbel.inference("Gumbel 300D, SNLI", snli, 300, device)
    yield from gumbel.training("Gumbel 300D, SNLI", snli[: n_sentences // 2], 300, device)
    trees = treewise.read_conllu(data / EWT_DEV)[: n_sentences // 2]
    yield from child_sum.rows("EWT", list(map(Words.of, trees)), device, with_recursion=False)


def main(data: Path, model: str | None = None, device: str = "cuda", n_items: int = 2048) -> None:
    torch.manual_seed(0)
    place = choose_device(device)
    parts = network_rows(data, model, device, n_items), layer_rows(data, place, n_items // 2)
    hardware = torch.cuda.get_device_name(place) if place.type == "cuda" else device
    rows = (row.cells() for part in parts for row in part)
    print_table(f"Sentences or pairs a second on {hardware}", RATIO_HEADER, rows)


if __name__ == "__main__":
    typer.run(main)
