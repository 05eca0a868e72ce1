"""Weights to start from: those of a trained model, or of a Hugging Face transformer."""

import json
from typing import Any

import torch
from torch import nn

from treewise.data.vectors import WordVectors
from treewise.errors import ConfigError, ModelError
from treewise.model.config import POINTS_OUTSIDE
from treewise.model.hugging_face import load_transformer
from treewise.model.predictor import Predictor
from treewise.model.vocabulary import Vocabulary, WordPieces
from treewise.training.settings import Settings

# What shapes the encoder. The classifier's settings may change, and it then starts afresh.
_ENCODER_SETTINGS = (
    "leaves composer pooling polarity vector_width hidden_width n_hops hop_width".split()
)
_MOST_PIECES = 512


def check_fits(base: Predictor, settings: Settings) -> None:
    for name in _ENCODER_SETTINGS:
        if (wanted := getattr(settings, name)) != (found := getattr(base.config.network, name)):
            raise ConfigError(f"the model to start from has {name} = {found}, not {wanted}")
    if settings.transformer:
        raise ConfigError("--init-from brings its own word vectors, so leave out transformer")


@torch.no_grad()
def word_vectors_of(model: Predictor) -> WordVectors:
    words = list(model.vocabulary.rows)
    rows = torch.tensor(model.vocabulary.look_up(words), dtype=torch.long)
    return WordVectors(words, model.network.embedding(rows).numpy())


def copy_weights(base: Predictor, model: Predictor) -> None:
    """All but the words' own vectors. A label that both have keeps its row of the last layer."""
    old, new = base.network.state_dict(), model.network.state_dict()
    last = f"classifier.{len(model.network.classifier) - 1}."
    shapes = (
        {n: t.shape[n.startswith(last) :] for n, t in state.items() if n.startswith("classifier.")}
        for state in (old, new)
    )
    has_same_classifier = next(shapes) == next(shapes)
    shared = [label for label in model.config.labels if label in base.config.labels]
    old_rows, new_rows = ([m.config.labels.index(label) for label in shared] for m in (base, model))
    n_buckets = min(base.vocabulary.n_buckets, model.vocabulary.n_buckets)
    for name, tensor in new.items():
        if name == "embedding.tuned":
            tensor[:n_buckets] = old[name][:n_buckets]
        elif name.startswith(last) and has_same_classifier:
            tensor[new_rows] = old[name][old_rows]
        elif not name.startswith(("embedding.", *["classifier."] * (not has_same_classifier))):
            tensor.copy_(old[name])


def fetch_transformer(name: str) -> tuple[nn.Module, dict[str, Any], Vocabulary]:
    """The encoder, its config, and a vocabulary of its word pieces."""
    encoder, tokeniser, window = load_transformer(name, "AutoModel", "the transformer")
    if not hasattr(tokeniser, "backend_tokenizer"):
        raise ModelError(f"{name} has no tokeniser that can be saved as a tokenizer.json")
    if encoder.config.is_encoder_decoder:
        raise ModelError(f"{name} has a decoder; choose an encoder, such as a BERT")
    config = _self_contained(encoder.config.to_dict())
    config["hidden_size"] = encoder.config.hidden_size
    pieces = WordPieces(
        tokeniser=tokeniser.backend_tokenizer.to_str(),
        max_pieces=min(window or _MOST_PIECES, _MOST_PIECES),
    )
    return (
        encoder,
        json.loads(json.dumps(config)),
        Vocabulary(n_buckets=1, tuned=(), frozen=(), pieces=pieces),
    )


def _self_contained(config: dict[Any, Any]) -> dict[Any, Any]:
    return {
        key: _self_contained(value) if isinstance(value, dict) else value
        for key, value in config.items()
        if not POINTS_OUTSIDE.search(str(key))
    }
