"""Build the untrained model for a corpus: its vocabulary, its word vectors and its network."""

import logging
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import torch

from treewise.data.files import PathLike
from treewise.data.vectors import WordVectors, read_vectors
from treewise.errors import ConfigError
from treewise.model.config import ModelConfig, TaskConfig, TokeniserConfig
from treewise.model.network import Network
from treewise.model.predictor import Predictor
from treewise.model.vocabulary import Vocabulary
from treewise.training import pretrained
from treewise.training.corpus import Corpus
from treewise.training.settings import Settings
from treewise.training.transformers import Encoder

logger = logging.getLogger(__name__)


def initialise(
    corpora: Sequence[Corpus],
    settings: Settings,
    vectors: PathLike | None,
    base: Predictor | None,
    encoder: Encoder | None,
) -> Predictor:
    """`base` is a trained model to start from, and `encoder` a pretrained transformer."""
    if base and base.config.transformer:
        config = base.config
        predictor = _build(corpora, settings, base.vocabulary, config.transformer, config.tasks)
        calibrated = predictor.config.model_copy(update={"support": config.support})
        predictor = replace(predictor, config=calibrated)
    elif encoder:
        predictor = _build(corpora, settings, encoder.vocabulary, encoder.config)
        predictor.network.get_submodule("transformer.encoder").load_state_dict(encoder.weights)
    else:
        texts = (words for corpus in corpora for example in corpus.train for words in example.texts)
        counts = Counter(norm for words in texts for norm in words.norms)
        table = pretrained.word_vectors_of(base) if base else None
        if vectors is not None:
            table = read_vectors(vectors, wanted=counts, n_common=settings.n_common_words)
        predictor = _over_word_vectors(corpora, settings, counts, table)
    if base:
        pretrained.copy_weights(base, predictor)
    if transformer := predictor.network.transformer:
        transformer.requires_grad_(settings.tune_vectors)
        if settings.reading == "together":  # or pieces that the data lacks would be left behind
            transformer.encoder.get_input_embeddings().requires_grad_(False)
        if settings.tune_vectors and settings.frozen_layers:
            transformer.freeze_layers(settings.frozen_layers)
    return predictor


def _over_word_vectors(
    corpora: Sequence[Corpus], settings: Settings, counts: Counter[str], vectors: WordVectors | None
) -> Predictor:
    rows: dict[str, int] = {}
    table = torch.empty(0, settings.vector_width)
    if vectors is not None:
        rows = {word: row for row, word in enumerate(vectors.words)}
        table = torch.from_numpy(vectors.table)
        _report_coverage(counts, rows, table.shape[1])

    # A word without a vector earns a row by recurring. Rarer ones train the unknown-word buckets.
    tuned = [
        word
        for word, count in counts.most_common()
        if (settings.tune_vectors if word in rows else count >= settings.min_count)
    ]
    frozen = [word for word in rows if not (settings.tune_vectors and word in counts)]
    vocabulary = Vocabulary(tuned=tuple(tuned), frozen=tuple(frozen))
    predictor = _build(
        corpora, settings.model_copy(update={"vector_width": table.shape[1]}), vocabulary
    )
    embedding = predictor.network.embedding
    embedding.set_frozen(table[[rows[word] for word in frozen]])
    known = [word for word in tuned if word in rows]
    with torch.no_grad():
        embedding.tuned[vocabulary.look_up(known)] = table[[rows[word] for word in known]]
    return predictor


def _build(
    corpora: Sequence[Corpus],
    settings: Settings,
    vocabulary: Vocabulary,
    transformer: dict[str, Any] | None = None,
    inherited: Sequence[TaskConfig] = (),
) -> Predictor:
    """With answers alone to learn from, the model has the `inherited` tasks."""
    width = {"vector_width": transformer["hidden_size"]} if transformer else {}
    tasks = [
        TaskConfig(
            name=corpus.task,
            labels=corpus.classes,
            matching=settings.matching if corpus.n_texts == 2 else "none",
        )
        for corpus in corpora
        if not corpus.has_answers
    ] or list(inherited)
    if not tasks:
        raise ConfigError("answers alone cannot train a new model; add --init-from default")
    config = ModelConfig(
        labels=tasks[0].labels,
        relabel=settings.relabel,
        tokeniser=TokeniserConfig(max_tokens=settings.max_tokens),
        parser=corpora[0].parser,
        network=settings.network_config().model_copy(update=width),
        transformer=transformer,
    ).with_tasks(*tasks)
    torch.manual_seed(settings.seed)
    try:
        return Predictor(config, vocabulary, Network(config, vocabulary))
    except RuntimeError as error:  # how torch says that it cannot allocate
        raise ConfigError(f"cannot build a network of these widths: {error!s:.200}") from error


def _report_coverage(counts: Counter[str], rows: dict[str, int], width: int) -> None:
    covered = [count for word, count in counts.items() if word in rows]
    share = sum(covered) / counts.total()
    logger.log(
        logging.INFO if share >= 0.5 else logging.WARNING,
        f"The {width}-wide vectors cover {share:.1%} of the training tokens, and "
        f"{len(covered):,} of {len(counts):,} distinct words",
    )
