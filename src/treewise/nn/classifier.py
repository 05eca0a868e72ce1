"""From sentence vectors to label scores: the matching features and the MLP."""

from collections.abc import Callable, Sequence

import torch
from torch import Tensor, nn

# Each takes one `(n_examples, width)` tensor for each text of an example.
MATCHINGS: dict[str, Callable[..., list[Tensor]]] = {
    "none": lambda u: [u],
    "concatenation": lambda u, v: [u, v, (u - v).abs(), u * v],
    "mean-distance": lambda u, v: [(u - v).abs(), u * v, (u - v).abs().mean(1, keepdim=True)],
    "symmetric": lambda u, v: [u + v, (u - v).abs(), u * v],
}
ACTIVATIONS = {"relu": nn.ReLU, "sigmoid": nn.Sigmoid, "tanh": nn.Tanh}


def match(matching: str, vectors: Tensor) -> Tensor:
    """`(n_examples, n_texts, width)` to `(n_examples, n_features)`."""
    return torch.cat(MATCHINGS[matching](*vectors.unbind(1)), dim=1)


def build_mlp(
    *,
    input_width: int,
    hidden_width: int,
    activations: Sequence[str],
    n_labels: int,
    dropout: float,
    batch_norm: bool,
) -> nn.Sequential:
    """One hidden layer for each activation, with batch norm before the first and after the last."""
    layers: list[nn.Module] = [nn.BatchNorm1d(input_width)] if batch_norm else []
    width = input_width
    for activation in activations:
        layers += [nn.Dropout(dropout), nn.Linear(width, hidden_width), ACTIVATIONS[activation]()]
        width = hidden_width
    if batch_norm and activations:
        layers.append(nn.BatchNorm1d(width))
    return nn.Sequential(*layers, nn.Dropout(dropout), nn.Linear(width, n_labels))
