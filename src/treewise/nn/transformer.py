"""Word vectors in context, from a pretrained transformer."""

from collections.abc import Mapping
from typing import Any, NamedTuple, Self

import torch
from torch import Tensor, nn

from treewise.errors import ConfigError, ModelError, needing_extra
from treewise.nn import compiled
from treewise.nn.deberta import Deberta, DebertaSizes
from treewise.nn.segments import segment_sum

# The `model_type` of the one encoder that is built here, and not by the transformers library.
OWN_DEBERTA = "deberta-v3"


class Pieces(NamedTuple):
    """Rows of word pieces, and links that each join a piece to a word that it is part of."""

    ids: Tensor  # (n_rows, max_pieces)
    mask: Tensor  # (n_rows, max_pieces), false for padding
    types: Tensor | None  # (n_rows, max_pieces), where a tokeniser tells a pair's texts apart
    places: Tensor  # (n_links,) in the flattened rows
    words: Tensor  # (n_links,) among the tokens of the batch


class TransformerWords(nn.Module):
    """Each word is the mean of its pieces in the last layer."""

    def __init__(self, config: Mapping[str, Any], *, int8: bool = False) -> None:
        """`config` is the transformer's own, and `int8` lets evaluation use int8 products."""
        super().__init__()
        self.int8 = compiled.may_run_new_code() and int8
        try:
            self.encoder = _build_encoder(**config)
        except ConfigError:
            raise
        except Exception as error:  # a wrong setting can fail anywhere in the library
            cause = " ".join(str(error).split())
            raise ModelError(f"cannot build the transformer: {cause:.200}") from error
        self._has_types = config.get("type_vocab_size", 0) > 1

    def train(self, mode: bool = True) -> Self:
        """A frozen transformer has no dropout."""
        return super().train(mode and any(p.requires_grad for p in self.parameters()))

    def forward(self, pieces: Pieces, n_tokens: int) -> Tensor:
        """`(n_tokens, width)`."""
        if self.runs_in_int8():
            states = self._in_int8(pieces)
            places = pieces.mask.flatten().cumsum(0)[pieces.places] - 1
        else:
            states, places = self._piece_states(pieces).flatten(0, 1), pieces.places
        counts = pieces.words.bincount(minlength=n_tokens)
        return segment_sum(states.index_select(0, places), pieces.words, n_tokens) / counts[:, None]

    def freeze_layers(self, n_layers: int) -> None:
        """Leave the lowest layers, and the tables under them, out of training."""
        if not isinstance(self.encoder, Deberta) or n_layers > len(self.encoder.layers):
            raise ConfigError(f"frozen_layers needs a DeBERTa-v3 of at least {n_layers} layers")
        self.encoder.requires_grad_(False)
        self.encoder.layers[n_layers:].requires_grad_(True)

    def runs_in_int8(self) -> bool:
        """Never by a batch's size, since that would let an answer depend on its batch."""
        return not (self.training or torch.is_grad_enabled()) and self._has_kernels()

    def _has_kernels(self) -> bool:
        if not self.int8 or not isinstance(self.encoder, Deberta):
            return False
        table = self.encoder.pieces.weight
        if table.dtype != torch.float32 or not compiled.suits(table, min_rows=0):
            return False
        from treewise.nn.compiled.deberta import can_encode

        return can_encode(self.encoder.sizes)

    def _in_int8(self, pieces: Pieces, n_layers: int | None = None) -> Tensor:
        """`(n_pieces, width)`, without padding."""
        from treewise.nn.compiled.deberta import token_states

        lengths = pieces.mask.sum(1).tolist()
        return token_states(self.encoder, pieces.ids[pieces.mask], lengths, n_layers)

    def _piece_states(self, pieces: Pieces) -> Tensor:
        """`(n_rows, max_pieces, width)`."""
        if isinstance(self.encoder, Deberta):
            # Frozen layers need no gradient, so even in training they can run as they will in use.
            if self.training and self._has_kernels() and (first := self.encoder.n_frozen_layers):
                below = self._in_int8(pieces, first)
                states = below.new_zeros(*pieces.ids.shape, below.shape[1])
                states[pieces.mask] = below
                return self.encoder.from_layer(first, states, pieces.mask)
            return self.encoder(pieces.ids, pieces.mask)
        inputs = {"input_ids": pieces.ids, "attention_mask": pieces.mask.long()}
        if self._has_types and pieces.types is not None:
            inputs["token_type_ids"] = pieces.types
        return self.encoder(**inputs).last_hidden_state


def _build_encoder(model_type: str, **settings: Any) -> Any:
    if model_type == OWN_DEBERTA:
        return Deberta(DebertaSizes(**settings))
    with needing_extra("transformers", "a model with transformer leaves"):
        from transformers import AutoConfig, AutoModel
    config = AutoConfig.for_model(model_type, **settings)
    return AutoModel.from_config(config, trust_remote_code=False)
