"""Build the untrained model for a corpus: its vocabulary, its word vectors and its network."""

import logging
from collections import Counter
from typing import Any

import torch

from treewise.data.files import PathLike
from treewise.data.vectors import WordVectors, read_vectors
from treewise.errors import ConfigError
from treewise.model.config import ModelConfig, TokeniserConfig
from treewise.model.network import Network
from treewise.model.predictor import Predictor
from treewise.model.vocabulary import Vocabulary
from treewise.training import pretrained
from treewise.training.corpus import Corpus
from treewise.training.settings import Settings

logger = logging.getLogger(__name__)


def initialise(
    corpus: Corpus, settings: Settings, vectors: PathLike | None, base: Predictor | None
) -> Predictor:
    """`base` is a trained model to start from."""
    if base and base.config.transformer:
        predictor = _build(corpus, settings, base.vocabulary, base.config.transformer)
    elif settings.transformer:
        encoder, config, vocabulary = pretrained.fetch_transformer(settings.transformer)
        predictor = _build(corpus, settings, vocabulary, config)
        predictor.network.get_submodule("transformer.encoder").load_state_dict(encoder.state_dict())
    else:
        counts = Counter(n for e in corpus.train for words in e.texts for n in words.norms)
        table = pretrained.word_vectors_of(base) if base else None
        if vectors is not None:
            table = read_vectors(vectors, wanted=counts, n_common=settings.n_common_words)
        predictor = _over_word_vectors(corpus, settings, counts, table)
    if base:
        pretrained.copy_weights(base, predictor)
    if transformer := predictor.network.transformer:
        transformer.requires_grad_(settings.tune_vectors)
    return predictor


def _over_word_vectors(
    corpus: Corpus, settings: Settings, counts: Counter[str], vectors: WordVectors | None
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
        corpus, settings.model_copy(update={"vector_width": table.shape[1]}), vocabulary
    )
    embedding = predictor.network.embedding
    embedding.set_frozen(table[[rows[word] for word in frozen]])
    known = [word for word in tuned if word in rows]
    with torch.no_grad():
        embedding.tuned[vocabulary.look_up(known)] = table[[rows[word] for word in known]]
    return predictor


def _build(
    corpus: Corpus,
    settings: Settings,
    vocabulary: Vocabulary,
    transformer: dict[str, Any] | None = None,
) -> Predictor:
    width = {"vector_width": transformer["hidden_size"]} if transformer else {}
    config = ModelConfig(
        labels=corpus.classes,
        relabel=settings.relabel,
        tokeniser=TokeniserConfig(max_tokens=settings.max_tokens),
        parser=corpus.parser,
        network=settings.network_config().model_copy(update=width),
        transformer=transformer,
    )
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
