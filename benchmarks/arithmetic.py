"""The least arithmetic of the default's encoder, and the processor's greatest rate at it."""

from collections.abc import Sequence
from functools import partial

import torch

from benchmarks.harness import Pair, seconds
from treewise.model.batching import size_of
from treewise.model.predictor import Predictor
from treewise.nn.compiled import instructions
from treewise.nn.compiled.tracing import Array, Program, Variable, loop
from treewise.nn.threads import map_on_cores

_N_SUMS, _N_ROUNDS = 12, 20_000_000


def least_products(predictor: Predictor, pairs: Sequence[Pair]) -> int:
    """Each piece of each pair meets each weight of the layers' matrices once."""
    layers = predictor.network.transformer.encoder.layers
    n_weights = sum(weight.numel() for weight in layers.parameters() if weight.dim() == 2)
    groups = (tuple(predictor.words(predictor.read(text)) for text in pair) for pair in pairs)
    return n_weights * sum(size_of(group) + len(group) + 1 for group in groups)


def int8_rate() -> float | None:
    """Products of bytes a second, on all the cores, with every number already in a register."""
    if not (chosen := next(iter(instructions.available()), None)):
        return None

    def multiply(table: Array) -> None:
        sums = [Variable(table.load(row, lanes=chosen.lanes)) for row in range(_N_SUMS)]
        weights = table.load(_N_SUMS, lanes=chosen.lanes)
        for _ in loop(0, _N_ROUNDS):
            for total in sums:  # as a term too, or the compiler would take the product only once
                total.set(chosen.add_products(total.get(), total.get(), weights))
        for row, total in enumerate(sums):
            table.store(total.get(), row)

    tables = torch.randint(2**31, (torch.get_num_threads(), _N_SUMS + 1, 16), dtype=torch.int32)
    program = Program(multiply, (tables[0],), chosen.features.split())
    taken = min(seconds(partial(map_on_cores, program, list(tables))) for _ in range(5))
    return len(tables) * _N_ROUNDS * _N_SUMS * chosen.lanes * instructions.BYTES_PER_LANE / taken
