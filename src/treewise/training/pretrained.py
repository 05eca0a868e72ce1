"""Weights to start from: those of a trained model.

A label keeps its weights if both models have it, or one that means the same. The classifier starts
afresh if its settings change, or if the new model takes single texts.
"""

from collections.abc import Sequence

import torch

from treewise.data.answers import verdict_of
from treewise.data.vectors import WordVectors
from treewise.errors import ConfigError
from treewise.model.config import LOGIC_LABELS, ModelConfig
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


def with_logic_of(base: Predictor, config: ModelConfig) -> ModelConfig:
    """Each task of entailment gets the logic and the calibration of `base`."""
    return config.with_tasks(
        *(
            task.model_copy(update={"logic": base.config.logic})
            if task.labels == LOGIC_LABELS and task.matching != "none"
            else task
            for task in config.tasks
        )
    )


def _copy_task(base: Predictor, model: Predictor) -> None:
    """Copy all but the words' own vectors, and the classifier only if its layers are the same.

    A label that both models have keeps its row of the last layer.
    """
    old, new = base.network.state_dict(), model.network.state_dict()
    last = f"classifier.{len(model.network.classifier) - 1}."
    # The last layer's first dimension is the number of labels, which may differ.
    old_shapes, new_shapes = (
        {n: t.shape[n.startswith(last) :] for n, t in state.items() if n.startswith("classifier.")}
        for state in (old, new)
    )
    has_same_classifier = old_shapes == new_shapes
    found = {
        row: _row_of(label, base.config.labels) for row, label in enumerate(model.config.labels)
    }
    new_rows = [row for row in found if found[row] is not None]
    old_rows = [row for row in found.values() if row is not None]
    n_buckets = min(base.vocabulary.n_buckets, model.vocabulary.n_buckets)
    fresh = ("embedding.", "other_classifiers.", *["classifier."] * (not has_same_classifier))
    for name, tensor in new.items():
        if name == "embedding.tuned":
            tensor[:n_buckets] = old[name][:n_buckets]
        elif name.startswith(last) and has_same_classifier:
            tensor[new_rows] = old[name][old_rows]
        elif name in old and not name.startswith(fresh):
            tensor.copy_(old[name])


def _row_of(label: str, labels: Sequence[str]) -> int | None:
    """The index of `label` among `labels`, or of a synonym, as "entailment" for "supported"."""
    if label in labels:
        return labels.index(label)
    meaning = verdict_of((label,))[:1]
    return next((n for n, x in enumerate(labels) if meaning and verdict_of((x,)) == meaning), None)
