"""Weights to start from: those of a trained model."""

import torch

from treewise.data.vectors import WordVectors
from treewise.errors import ConfigError
from treewise.model.predictor import Predictor
from treewise.training.settings import Settings

# What shapes the encoder. The classifier's settings may change, and it then starts afresh.
_ENCODER_SETTINGS = (
    "reading leaves composer pooling polarity vector_width hidden_width n_hops hop_width".split()
)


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
    """Each task starts from the task of its name, or else from the first."""
    names = [task.name for task in base.config.tasks]
    for task in model.config.tasks:
        _copy_task(
            base.for_task(task.name) if task.name in names else base, model.for_task(task.name)
        )


def _copy_task(base: Predictor, model: Predictor) -> None:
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
    fresh = ("embedding.", "other_classifiers.", *["classifier."] * (not has_same_classifier))
    for name, tensor in new.items():
        if name == "embedding.tuned":
            tensor[:n_buckets] = old[name][:n_buckets]
        elif name.startswith(last) and has_same_classifier:
            tensor[new_rows] = old[name][old_rows]
        elif not name.startswith(fresh):
            tensor.copy_(old[name])
