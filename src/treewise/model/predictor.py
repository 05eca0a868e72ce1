"""Run a network over texts that are already tokenised: vectors, trees and predictions."""

import logging
from collections.abc import Sequence
from contextlib import nullcontext
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import chain, pairwise, starmap
from typing import NamedTuple

import torch
from torch import Tensor

from treewise.data.row import Text
from treewise.errors import InputError
from treewise.model.batching import collate, inference_batches
from treewise.model.config import SUPPLIED_TREES, ModelConfig
from treewise.model.coverage import Coverage
from treewise.model.devices import mixed_precision
from treewise.model.inputs import Words, read_text, with_heads
from treewise.model.network import Network
from treewise.model.threads import map_on_cores, on_one_core
from treewise.model.vocabulary import Vocabulary
from treewise.nn.segments import segment_starts
from treewise.results import Prediction
from treewise.syntax.dependency import DependencyTree
from treewise.syntax.latent import LatentTree, merges_from_parents
from treewise.syntax.parser import BUNDLED_PARSER
from treewise.syntax.sentence import Sentence

logger = logging.getLogger(__name__)

_FEW_EXAMPLES = 8
_MAX_QUOTED_CHARACTERS = 50


class Encoding(NamedTuple):
    vector: Tensor  # (width,)
    parents: list[int]  # for each node; negative where there is none
    attention: list[float] | None  # for each node, the mean of the hops


@dataclass(frozen=True)
class Predictor:
    """All that a model folder holds. The network must be in evaluation mode."""

    config: ModelConfig
    vocabulary: Vocabulary
    network: Network
    card: str = ""

    @cached_property
    def coverage(self) -> Coverage:
        return Coverage(self.vocabulary)

    def read(self, text: Text) -> Sentence:
        """Tokenise a text, and check that this model can take it."""
        sentence = read_text(text, self.config.tokeniser.max_tokens)
        if self.config.parser and not isinstance(sentence, DependencyTree):
            _check_parser(self.config.parser)
        return sentence

    def words(self, sentence: Sentence) -> Words:
        return Words.of(sentence, polarity=self.config.network.polarity)

    @property
    def device(self) -> torch.device:
        return self.network.embedding.tuned.device

    def encode(self, texts: Sequence[Words]) -> list[Encoding]:
        """The vectors are on the CPU."""
        if self.config.parser:
            texts = with_heads(texts, polarity=self.config.network.polarity)
        batches = list(inference_batches(texts, self.device))
        run = map_on_cores if self.device.type == "cpu" else map
        encodings = dict(chain.from_iterable(run(self._encode_batch, batches)))
        return [encodings[words] for words in texts]

    @torch.no_grad()
    def _encode_batch(self, batch: list[Words]) -> list[tuple[Words, Encoding]]:
        with mixed_precision(self.device):
            nodes, pooled = self.network.encode(collate(batch, self.vocabulary, self.device))
        sizes = nodes.tree_index.bincount()
        parents = (nodes.parents - segment_starts(sizes)[nodes.tree_index]).tolist()
        attention = None if pooled.attention is None else pooled.attention.mean(1).tolist()
        dtype = self.network.embedding.tuned.dtype
        spans = starmap(slice, pairwise([0, *sizes.cumsum(0).tolist()]))
        return [
            (words, Encoding(vector, parents[span], attention and attention[span]))
            for words, vector, span in zip(
                batch, pooled.vectors.to("cpu", dtype), spans, strict=True
            )
        ]

    @torch.no_grad()
    def probabilities(self, encodings: Sequence[Encoding]) -> Tensor:
        """From each example's texts in turn to `(n_examples, n_labels)`."""
        vectors = torch.stack([encoding.vector for encoding in encodings])
        return self.network.classify(vectors.to(self.device)).cpu().double().softmax(dim=1)

    def predict(self, examples: Sequence[tuple[Sentence, ...]]) -> list[Prediction]:
        with on_one_core() if len(examples) <= _FEW_EXAMPLES else nullcontext():
            return self._predict(examples)

    def _predict(self, examples: Sequence[tuple[Sentence, ...]]) -> list[Prediction]:
        sentences = list(chain.from_iterable(examples))
        encodings = self.encode(list(map(self.words, sentences)))
        focuses = map(self._focus, sentences, encodings)
        labels, predictions = self.config.labels, []
        for example, row in zip(examples, self.probabilities(encodings).tolist(), strict=True):
            quoted = " and ".join(filter(None, [next(focuses) for _ in example]))
            detail = f", which attended most to {quoted}" if quoted else ""
            predictions.append(
                Prediction(
                    label=labels[row.index(max(row))],
                    probabilities=dict(zip(labels, row, strict=True)),
                    source="network",
                    reason=f"Estimated by the network{detail}.",
                )
            )
        return predictions

    def latent_trees(self, sentences: Sequence[Sentence]) -> list[LatentTree]:
        encodings = self.encode(list(map(self.words, sentences)))
        return list(map(_latent_tree, sentences, encodings))

    def _focus(self, sentence: Sentence, encoding: Encoding) -> str | None:
        """The words under the node with the most attention, in quotes."""
        if encoding.attention is None:
            return None
        # Rounded, so that the batch's own rounding does not choose between equal nodes.
        weights = [round(weight, 4) for weight in encoding.attention]
        node = weights.index(max(weights))
        is_word = node < len(sentence.tokens)
        span = (node, node + 1) if is_word else _latent_tree(sentence, encoding).spans[node]
        phrase = " ".join(sentence.phrase(*span).split())
        if len(phrase) > _MAX_QUOTED_CHARACTERS:
            phrase = phrase[: _MAX_QUOTED_CHARACTERS - 3].rsplit(" ", 1)[0] + "..."
        return f'"{phrase}"'


def _latent_tree(sentence: Sentence, encoding: Encoding) -> LatentTree:
    return LatentTree(
        sentence.text,
        sentence.tokens,
        merges=merges_from_parents(encoding.parents),
        attention=None if encoding.attention is None else tuple(encoding.attention),
    )


@cache
def _check_parser(trained_with: str) -> None:
    """Cached, so that the warning is given once."""
    if trained_with == SUPPLIED_TREES:
        raise InputError(
            "this model was trained on another parser's trees, so it needs them for every text; "
            "give CoNLL-U as the input or with --trees"
        )
    if trained_with != BUNDLED_PARSER:
        logger.warning(f"this model was trained with parser {trained_with}, not {BUNDLED_PARSER}")
