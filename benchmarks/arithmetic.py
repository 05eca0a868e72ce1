"""The default's encoder alone, against the processor's greatest rate at its arithmetic."""

from collections.abc import Callable, Iterator
from functools import partial

import torch

from benchmarks.harness import Row, median_seconds, seconds
from treewise.api.judging import open_predictor
from treewise.nn.compiled import instructions
from treewise.nn.compiled.deberta import token_states
from treewise.nn.compiled.instructions import Instructions
from treewise.nn.compiled.tracing import Array, Number, Program, Variable, loop, multiply_add
from treewise.nn.deberta import Deberta
from treewise.nn.threads import map_on_cores

_N_SUMS, _N_ROUNDS = 12, 20_000_000
_TOKENS_OF_A_BATCH = 2048


def rows(model: str | None) -> Iterator[Row]:
    """In sequences a second."""
    if not (chosen := next(iter(instructions.available()), None)):
        return
    encoder = open_predictor(model, "cpu", max_tokens=None).network.transformer.encoder
    byte_rate = instructions.BYTES_PER_LANE * _rate(chosen, chosen.add_products, torch.int32)
    float_rate = _rate(chosen, lambda total, a, b: multiply_add(a, b, total), torch.float32)
    for length in (128, 1024):
        lengths = [length] * (_TOKENS_OF_A_BATCH // length)
        ids = torch.randint(encoder.sizes.vocab_size, (torch.get_num_threads(), sum(lengths)))
        job = partial(map_on_cores, partial(token_states, encoder, lengths=lengths), list(ids))
        rate = len(ids) * len(lengths) / median_seconds({"": job})[""]
        n_bytes, n_floats = _least_products(encoder, length)
        limit = 1 / (n_bytes / byte_rate + n_floats / float_rate)
        yield Row(f"The encoder, {length:,} tokens", "the limit", rate, limit)


def _least_products(encoder: Deberta, length: int) -> tuple[int, int]:
    """Of bytes, as each token meets each weight; and of floats, in attention.

    There a token meets each key and value and, as query and as key, each distance that it has.
    """
    n_weights = sum(weight.numel() for weight in encoder.layers.parameters() if weight.dim() == 2)
    places = torch.arange(length)
    n_distances = sum(len(row.unique()) for row in encoder.bucket_of(places[:, None] - places))
    depth = len(encoder.layers) * encoder.sizes.hidden_size
    return length * n_weights, 2 * depth * (length**2 + n_distances)


def _rate(chosen: Instructions, add: Callable[..., Number], dtype: torch.dtype) -> float:
    """Lanes a second, on all the cores, with every number already in a register."""

    def multiply(table: Array) -> None:
        sums = [Variable(table.load(row, lanes=chosen.lanes)) for row in range(_N_SUMS)]
        weights = table.load(_N_SUMS, lanes=chosen.lanes)
        for _ in loop(0, _N_ROUNDS):
            for total in sums:  # as a term too, or the compiler would take the product only once
                total.set(add(total.get(), total.get(), weights))
        for row, total in enumerate(sums):
            table.store(total.get(), row)

    tables = torch.zeros(torch.get_num_threads(), _N_SUMS + 1, 16, dtype=dtype)
    program = Program(multiply, (tables[0],), chosen.features.split())
    taken = min(seconds(partial(map_on_cores, program, list(tables))) for _ in range(5))
    return len(tables) * _N_ROUNDS * _N_SUMS * chosen.lanes / taken
