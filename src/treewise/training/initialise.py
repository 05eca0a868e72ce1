"""Build the untrained model for a corpus: its vocabulary, its word vectors and its network."""

import logging
from collections import Counter

import torch

from treewise.data.files import PathLike
from treewise.data.vectors import read_vectors
from treewise.model.config import ModelConfig, TokeniserConfig
from treewise.model.network import Network
from treewise.model.predictor import Predictor
from treewise.model.vocabulary import Vocabulary
from treewise.training.corpus import Corpus
from treewise.training.settings import Settings

logger = logging.getLogger(__name__)


def initialise(corpus: Corpus, settings: Settings, vectors_source: PathLike | None) -> Predictor:
    counts = Counter(n for example in corpus.train for words in example.texts for n in words.norms)
    rows: dict[str, int] = {}
    table = torch.empty(0, settings.vector_width)
    if vectors_source is not None:
        vectors = read_vectors(vectors_source, wanted=counts, n_common=settings.n_common_words)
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
    config = ModelConfig(
        labels=corpus.classes,
        relabel=settings.relabel,
        tokeniser=TokeniserConfig(max_tokens=settings.max_tokens),
        parser=corpus.parser,
        network=settings.network_config().model_copy(update={"vector_width": table.shape[1]}),
    )

    torch.manual_seed(settings.seed)
    network = Network(config, vocabulary)
    network.embedding.set_frozen(table[[rows[word] for word in frozen]])
    pretrained = [word for word in tuned if word in rows]
    with torch.no_grad():
        network.embedding.tuned[vocabulary.look_up(pretrained)] = table[
            [rows[w] for w in pretrained]
        ]
    return Predictor(config, vocabulary, network)


def _report_coverage(counts: Counter[str], rows: dict[str, int], width: int) -> None:
    covered = [count for word, count in counts.items() if word in rows]
    share = sum(covered) / counts.total()
    logger.log(
        logging.INFO if share >= 0.5 else logging.WARNING,
        f"The {width}-wide vectors cover {share:.1%} of the training tokens, and "
        f"{len(covered):,} of {len(counts):,} distinct words",
    )
