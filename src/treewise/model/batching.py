"""Texts as flat tensors, with no padding."""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import islice
from typing import NamedTuple, TypeVar

import torch
from torch import Tensor

from treewise.model.inputs import Words
from treewise.model.pieces import n_pieces
from treewise.model.vocabulary import Vocabulary
from treewise.nn.transformer import Pieces
from treewise.syntax.dependency import ROOT

# Large enough for efficient matrix products, small enough to stay in the processor's cache.
TOKENS_PER_BATCH = 2048
TOKENS_PER_GPU_BATCH = 32_768
# Long texts would otherwise leave a batch too few rows in each layer of its trees.
_FEWEST_TEXTS, _MOST_TOKENS = 48, 16_384
# How many rows of a stream are in memory at once.
ROWS_PER_CHUNK = 2048

Item = TypeVar("Item")
Group = tuple[Words, ...]  # texts that are read together, or one alone


class Batch(NamedTuple):
    word_ids: Tensor  # (n_tokens,)
    lengths: Tensor  # (n_texts,)
    parents: Tensor  # (n_tokens,) rows, -1 for each text's root; meaningless unless all are parsed
    polarities: Tensor  # (n_tokens,), or empty
    pieces: Pieces | None
    wants_offer_scores: bool = False


def collate(
    texts: Sequence[Words],
    vocabulary: Vocabulary,
    device: torch.device | None = None,
    n_together: int = 1,
) -> Batch:
    """Join texts into a batch. A transformer reads every `n_together` of them as one sequence."""
    word_ids: list[int] = []
    parents: list[int] = []
    for norms, heads, *_ in texts:
        if heads:
            # Later sentences hang from the first one's root, so that each text is one tree.
            start, root = len(word_ids), heads.index(ROOT)
            parents += [start + (root if head == ROOT else head) for head in heads]
            parents[root - len(heads)] = ROOT
        word_ids += vocabulary.look_up(norms)
    lengths = [len(words.norms) for words in texts]
    tensor = partial(torch.tensor, dtype=torch.long, device=device)
    polarities = [polarity for words in texts for polarity in words.polarities]
    pieces = None
    if cutter := vocabulary.pieces and vocabulary.pieces.cutter:
        cuts = [words.pieces or cutter.cut_norms(words.norms) for words in texts]
        pieces = cutter.lay_out(list(in_chunks(cuts, n_together)), device)
    return Batch(tensor(word_ids), tensor(lengths), tensor(parents), tensor(polarities), pieces)


def inference_batches(groups: Sequence[Group], device: torch.device) -> Iterator[list[Group]]:
    """The distinct groups, longest first, in batches that do not depend on the order given."""
    batch: list[Group] = []
    n_tokens = 0
    usual = TOKENS_PER_BATCH if device.type == "cpu" else TOKENS_PER_GPU_BATCH
    for group in sorted(set(groups), key=lambda group: (-size_of(group), group)):
        size = size_of(group)
        is_short_of_rows = len(batch) < _FEWEST_TEXTS and not group[0].pieces
        if batch and n_tokens + size > max(usual, _MOST_TOKENS * is_short_of_rows):
            yield batch
            batch, n_tokens = [], 0
        batch.append(group)
        n_tokens += size
    if batch:
        yield batch


def size_of(group: Group) -> int:
    """In word pieces if the texts have them, and else in words."""
    return sum(n_pieces(words.pieces) or len(words.norms) for words in group)


def in_chunks(items: Iterable[Item], size: int | None = None) -> Iterator[list[Item]]:
    remaining = iter(items)
    while chunk := list(islice(remaining, size or ROWS_PER_CHUNK)):
        yield chunk
