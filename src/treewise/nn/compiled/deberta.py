"""The twin of `treewise.nn.deberta.Deberta` in evaluation, with int8 products and no padding."""

import logging
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache, partial
from itertools import accumulate
from threading import Lock
from typing import cast
from weakref import WeakKeyDictionary

import torch
from torch import Tensor, nn

from treewise.nn.compiled import instructions
from treewise.nn.compiled.deberta_kernels import (
    FLOAT_ROWS,
    STAGES,
    Linear,
    Scratch,
    Sequences,
    Weights,
    encode,
)
from treewise.nn.compiled.instructions import BYTES_PER_LANE, Instructions
from treewise.nn.compiled.tracing import Program
from treewise.nn.deberta import Deberta, DebertaLayer, DebertaSizes
from treewise.nn.int8 import quantise

logger = logging.getLogger(__name__)

# Enough tokens to pay for fetching the weights, and few enough to stay in the core's own cache.
_TOKENS_AT_ONCE = 128
_FEWEST_TOKENS_OF_A_THREAD = 16  # fewer would not pay for waking it
_MOST_LANES = 16
_SAMPLE_OF_A_WEIGHT = 16

_packed: WeakKeyDictionary[Deberta, tuple[object, Weights[Tensor]]] = WeakKeyDictionary()
_preparing = Lock()


def can_encode(sizes: DebertaSizes) -> bool:
    with _preparing:
        return bool((chosen := _instructions_for(sizes)) and _program(sizes, chosen))


def _instructions_for(sizes: DebertaSizes) -> Instructions | None:
    """The fastest on this processor whose tiles fit the encoder."""
    head_width = sizes.hidden_size / sizes.num_attention_heads
    buckets_rise = 0 < sizes.position_buckets // 2 < sizes.max_position_embeddings - 1
    for each in instructions.available() if buckets_rise and sizes.num_hidden_layers > 0 else ():
        widths = sizes.hidden_size, sizes.intermediate_size
        if all(n > 0 == n % each.tile_columns for n in widths) and head_width % each.lanes == 0:
            return each
    return None


@torch.no_grad()
def token_states(
    encoder: Deberta, ids: Tensor, lengths: list[int], n_layers: int | None = None
) -> Tensor:
    """`(n_tokens,)` pieces of one sequence after another, to `(n_tokens, width)`.

    They go through the first `n_layers`, or through all.
    """
    n_layers = n_layers or len(encoder.layers)
    sizes, chosen = encoder.sizes, _instructions_for(encoder.sizes)
    states = encoder.piece_norm(encoder.pieces(ids))
    with _preparing:
        assert chosen
        program, weights = _program(sizes, chosen), _weights_of(encoder, chosen, n_layers)
    assert program
    most = min(sizes.num_attention_heads, len(ids) // _FEWEST_TOKENS_OF_A_THREAD)
    n_threads = max(min(torch.get_num_threads(), most), 1)
    at_once = _TOKENS_AT_ONCE * n_threads**2  # each step then outlasts the wait for all
    sequences = _sequences(encoder, lengths, n_layers, at_once)
    n_tokens = min(len(ids), at_once + max(lengths))
    first, *others = (_scratch(sizes, n_tokens, max(lengths)) for _ in range(n_threads))
    scratches = [first, *(x._replace(wide=first.wide, narrow=first.narrow) for x in others)]

    def run(steps: range, part: int) -> None:
        task = torch.tensor([steps.start, steps.stop, part, n_threads])
        program(states, sequences, weights, scratches[part], task)

    _in_step(run, (len(sequences.groups) - 1) * n_layers * len(STAGES), n_threads)
    return states


def _in_step(run: Callable[[range, int], None], n_steps: int, n_threads: int) -> None:
    """No thread starts its part of a step until all have ended the one before."""
    if n_threads == 1:
        run(range(n_steps), 0)
        return
    with ThreadPoolExecutor(n_threads - 1) as pool:
        for step in (range(n, n + 1) for n in range(n_steps)):
            others = [pool.submit(run, step, part) for part in range(1, n_threads)]
            run(step, 0)
            for other in others:
                other.result()


@cache
def _program(sizes: DebertaSizes, chosen: Instructions) -> Program | None:
    """None if LLVM cannot compile it."""

    def of_rank(rank: int, dtype: torch.dtype = torch.float32) -> Tensor:
        return torch.empty([0] * rank, dtype=dtype)

    linear, numbers = Linear(of_rank(4, torch.int32), of_rank(3)), of_rank(1, torch.int64)
    examples = (
        of_rank(2),
        Sequences(numbers, numbers, numbers, numbers),
        Weights(linear, linear, linear, linear, of_rank(4), of_rank(4)),
        _scratch(sizes, 0, 0),
        numbers,
    )
    try:
        return Program(partial(encode, sizes, chosen), examples, chosen.features.split())
    except RuntimeError as error:
        cause = str(error).partition("\n")[0]
        logger.warning(f"the encoder runs in plain torch, which is slower: LLVM says {cause:.100}")
        return None


def _sequences(
    encoder: Deberta, lengths: list[int], n_layers: int, at_once: int
) -> Sequences[Tensor]:
    starts, groups, longest = list(accumulate(lengths, initial=0)), [0], max(lengths)
    for index, start in enumerate(starts):
        if start - starts[groups[-1]] >= at_once or index == len(lengths):
            groups.append(index)
    return Sequences(
        sizes=torch.tensor([longest, n_layers]),
        groups=torch.tensor(groups),
        starts=torch.tensor(starts),
        buckets=encoder.bucket_of(torch.arange(longest - 1, -longest, -1)),
    )


def _scratch(sizes: DebertaSizes, n_tokens: int, longest: int) -> Scratch[Tensor]:
    def table(n_rows: int, n_columns: int, dtype: torch.dtype = torch.float32) -> Tensor:
        # An odd number of cache lines to a row spreads a column over the whole cache.
        return torch.zeros(n_rows, (-(-n_columns // _MOST_LANES) | 1) * _MOST_LANES, dtype=dtype)

    width, n_rows = sizes.hidden_size, n_tokens + FLOAT_ROWS
    widest, n_buckets = max(3 * width, sizes.intermediate_size), 2 * sizes.position_buckets
    return Scratch(
        codes=table(n_rows, widest // BYTES_PER_LANE, torch.int32),
        levels=table(n_rows, 2),
        wide=table(n_rows, widest),
        narrow=table(n_rows, width),
        keys=table(width // sizes.num_attention_heads, longest),
        values=table(longest, width // sizes.num_attention_heads),
        scores=table(FLOAT_ROWS, longest),
        by_query=table(FLOAT_ROWS, n_buckets + _MOST_LANES),
        by_key=table(longest + FLOAT_ROWS, n_buckets + _MOST_LANES),
    )


def _weights_of(encoder: Deberta, chosen: Instructions, n_layers: int) -> Weights[Tensor]:
    """Packed once, and again whenever the encoder's own have changed."""
    used = nn.ModuleList([encoder.distances, encoder.distance_norm, *encoder.layers[:n_layers]])
    # Training or loading changes a weight throughout, so its first numbers tell.
    state = [w.flatten()[:_SAMPLE_OF_A_WEIGHT].tolist() for w in used.parameters()]
    if encoder not in _packed or _packed[encoder][0] != (chosen, state):
        _packed[encoder] = (chosen, state), _pack(encoder, chosen.tile_columns, n_layers)
    return _packed[encoder][1]


def _pack(encoder: Deberta, panel_width: int, n_layers: int) -> Weights[Tensor]:
    layers = cast(list[DebertaLayer], list(encoder.layers[:n_layers]))
    width = encoder.sizes.hidden_size
    rows = encoder.distance_norm(encoder.distances.weight)
    rows = nn.functional.pad(rows, (0, 0, 0, _MOST_LANES))
    distances = rows.new_empty(len(layers), 2 * width, len(rows))
    norms = rows.new_empty(len(layers), 2, 2, width)
    for index, layer in enumerate(layers):
        weight, bias = (tensor[: 2 * width] for tensor in layer.project.parameters())
        torch.addmm(bias[:, None], weight, rows.T, out=distances[index])
        for place, norm in enumerate((layer.attention_norm, layer.output_norm)):
            norms[index, place] = torch.stack([norm.weight, norm.bias])
    project, merge, widen, narrow = (
        _pack_linears([getattr(layer, name) for layer in layers], panel_width)
        for name in ("project", "merge", "widen", "narrow")
    )
    return Weights(project, merge, widen, narrow, norms, distances.unflatten(1, (2, width)))


def _pack_linears(linears: Sequence[nn.Linear], panel_width: int) -> Linear[Tensor]:
    n_outputs, n_inputs = linears[0].weight.shape
    n_panels, depth = n_outputs // panel_width, n_inputs // BYTES_PER_LANE
    panels = torch.empty(len(linears), n_panels, depth, panel_width, dtype=torch.int32)
    terms = torch.empty(len(linears), 3, n_outputs, dtype=torch.float32)
    for index, layer in enumerate(linears):
        codes, scales = quantise(layer.weight.contiguous())
        panels[index] = codes.view(torch.int32).view(n_panels, panel_width, depth).mT
        terms[index] = torch.stack([scales[:, 0], scales[:, 0] * codes.float().sum(1), layer.bias])
    return Linear(panels, terms)
