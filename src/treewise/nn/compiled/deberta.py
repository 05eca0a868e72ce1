"""The twin of `treewise.nn.deberta.Deberta` in evaluation, with int8 products and no padding."""

import logging
from collections.abc import Sequence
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
    scratch = _scratch(sizes, min(len(ids), _TOKENS_AT_ONCE + max(lengths)), max(lengths))
    with _preparing:
        assert chosen
        program, weights = _program(sizes, chosen), _weights_of(encoder, chosen, n_layers)
    assert program
    program(states, _sequences(encoder, lengths, n_layers), weights, scratch)
    return states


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
    )
    try:
        return Program(partial(encode, sizes, chosen), examples, chosen.features.split())
    except RuntimeError as error:
        cause = str(error).partition("\n")[0]
        logger.warning(f"the encoder runs in plain torch, which is slower: LLVM says {cause:.100}")
        return None


def _sequences(encoder: Deberta, lengths: list[int], n_layers: int) -> Sequences[Tensor]:
    starts, groups, longest = list(accumulate(lengths, initial=0)), [0], max(lengths)
    for index, start in enumerate(starts):
        if start - starts[groups[-1]] >= _TOKENS_AT_ONCE or index == len(lengths):
            groups.append(index)
    return Sequences(
        sizes=torch.tensor([len(groups) - 1, longest, n_layers]),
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
