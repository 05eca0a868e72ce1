"""Operations on ragged batches, stored as flat rows with a segment number for each row."""

import torch
from torch import Tensor


def segment_starts(lengths: Tensor) -> Tensor:
    """The first row of each of `(n_segments,)` consecutive segments."""
    return lengths.cumsum(0) - lengths


def segment_layout(lengths: Tensor) -> tuple[Tensor, Tensor]:
    """For each row of consecutive segments: its segment and its position there, `(n_rows,)`."""
    segments = torch.repeat_interleave(lengths)
    rows = torch.arange(len(segments), device=lengths.device)
    return segments, rows - segment_starts(lengths)[segments]


def segment_sum(values: Tensor, segments: Tensor, n_segments: int) -> Tensor:
    """`(n_rows, ...)` to `(n_segments, ...)`."""
    return values.new_zeros(n_segments, *values.shape[1:]).index_add_(0, segments, values)


def segment_softmax(scores: Tensor, segments: Tensor, n_segments: int) -> Tensor:
    """Softmax of `(n_rows, n_columns)` scores down each column, within each segment."""
    peaks = scores.new_zeros(n_segments, scores.shape[1]).scatter_reduce_(
        0, segments[:, None].expand_as(scores), scores.detach(), "amax", include_self=False
    )
    weights = (scores - peaks.index_select(0, segments)).exp()
    return weights / segment_sum(weights, segments, n_segments).index_select(0, segments)
