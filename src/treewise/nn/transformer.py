"""Word vectors in context, from a pretrained transformer."""

from collections.abc import Mapping
from typing import Any, NamedTuple, Self

from torch import Tensor, nn

from treewise.errors import ModelError, needing_extra
from treewise.nn.segments import segment_sum

NO_WORD = -1


class Pieces(NamedTuple):
    """Each is `(n_windows, max_pieces)`."""

    ids: Tensor
    mask: Tensor
    words: Tensor  # the token of the batch that each piece is part of, or NO_WORD


class TransformerWords(nn.Module):
    """Each word is the mean of its pieces in the last layer."""

    def __init__(self, config: Mapping[str, Any]) -> None:
        """`config` is the transformer's own. The weights start untrained."""
        super().__init__()
        with needing_extra("transformers", "a model with transformer leaves"):
            from transformers import AutoConfig, AutoModel
        try:
            self.encoder = AutoModel.from_config(
                AutoConfig.for_model(**config), trust_remote_code=False
            )
        except Exception as error:  # a wrong setting can fail anywhere in the library
            cause = " ".join(str(error).split())
            raise ModelError(f"cannot build the transformer: {cause:.200}") from error

    def train(self, mode: bool = True) -> Self:
        """A frozen transformer has no dropout."""
        return super().train(mode and any(p.requires_grad for p in self.parameters()))

    def forward(self, pieces: Pieces, n_tokens: int) -> Tensor:
        """`(n_tokens, width)`."""
        states = self.encoder(input_ids=pieces.ids, attention_mask=pieces.mask).last_hidden_state
        rows = pieces.words.flatten() + 1  # so that what is no word gathers in row 0
        totals = segment_sum(states.flatten(0, 1), rows, n_tokens + 1)
        return totals[1:] / rows.bincount(minlength=n_tokens + 1)[1:, None]
