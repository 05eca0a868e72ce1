"""A Hugging Face encoder to start from, in the form that a model folder keeps.

A word's vector is the mean of its pieces in the encoder's last layer. Read apart, words are lower
case and keep 16 pieces at most. Text longer than the window is read in several, and training
leaves such a pair out, with a warning.
"""

import json
from dataclasses import fields
from typing import Any, NamedTuple

import torch
from torch import Tensor

from treewise.errors import ModelError
from treewise.model.config import POINTS_OUTSIDE
from treewise.model.hugging_face import load_transformer
from treewise.model.vocabulary import Vocabulary, WordPieces
from treewise.nn.deberta import DebertaSizes
from treewise.nn.transformer import OWN_DEBERTA

_MOST_PIECES = 512
# What makes a `deberta-v2` config one of DeBERTa-v3, which is all that `nn.deberta` builds.
_V3 = {
    "model_type": "deberta-v2",
    "hidden_act": "gelu",
    "norm_rel_ebd": "layer_norm",
    "relative_attention": True,
    "share_att_key": True,
    "position_biased_input": False,
    "max_relative_positions": -1,
    "type_vocab_size": 0,
}
_V2_ONLY = ("conv_kernel_size", "embedding_size")
_OUR_NAMES = {
    "embeddings.word_embeddings": "pieces",
    "embeddings.LayerNorm": "piece_norm",
    "encoder.rel_embeddings": "distances",
    "encoder.LayerNorm": "distance_norm",
    "encoder.layer": "layers",
    "attention.self.query_proj": "project",
    "attention.output.dense": "merge",
    "attention.output.LayerNorm": "attention_norm",
    "intermediate.dense": "widen",
    "output.dense": "narrow",
    "output.LayerNorm": "output_norm",
}


class Encoder(NamedTuple):
    config: dict[str, Any]
    weights: dict[str, Tensor]
    vocabulary: Vocabulary


def fetch_transformer(name: str, *, together: bool) -> Encoder:
    """With `together`, a DeBERTa-v3 is converted to `nn.deberta`, which needs no extra."""
    network, tokeniser, window = load_transformer(name, "AutoModel", "the transformer")
    if not hasattr(tokeniser, "backend_tokenizer"):
        raise ModelError(f"{name} has no tokeniser that can be saved as a tokenizer.json")
    if network.config.is_encoder_decoder:
        raise ModelError(f"{name} has a decoder; choose an encoder, such as a BERT")
    config, weights = _self_contained(network.config.to_dict()), network.state_dict()
    config["hidden_size"] = network.config.hidden_size
    if together and _is_deberta_v3(config):
        sizes = {field.name: config[field.name] for field in fields(DebertaSizes)}
        config, weights = {"model_type": OWN_DEBERTA, **sizes}, _deberta_weights(weights)
    pieces = WordPieces(
        tokeniser=tokeniser.backend_tokenizer.to_str(),
        max_pieces=min(window or _MOST_PIECES, _MOST_PIECES),
    )
    vocabulary = Vocabulary(n_buckets=1, tuned=(), frozen=(), pieces=pieces)
    return Encoder(json.loads(json.dumps(config)), weights, vocabulary)


def _self_contained(config: dict[Any, Any]) -> dict[Any, Any]:
    return {
        key: _self_contained(value) if isinstance(value, dict) else value
        for key, value in config.items()
        if not POINTS_OUTSIDE.search(str(key))
    }


def _is_deberta_v3(config: dict[str, Any]) -> bool:
    return (
        all(config.get(key) == value for key, value in _V3.items())
        and not any(map(config.get, _V2_ONLY))
        and sorted(config["pos_att_type"] or ()) == ["c2p", "p2c"]
        and config.get("position_buckets", 0) > 0
    )


def _deberta_weights(theirs: dict[str, Tensor]) -> dict[str, Tensor]:
    ours = {}
    for name, tensor in theirs.items():
        if "query_proj" in name:
            tensor = torch.cat(
                [theirs[name.replace("query", x)] for x in ("query", "key", "value")]
            )
        elif "attention.self" in name:
            continue
        for old, new in _OUR_NAMES.items():
            name = name.replace(old, new)
        ours[name] = tensor
    return ours
