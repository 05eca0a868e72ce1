"""Run a network over texts that are already tokenised: vectors, trees and predictions."""

import logging
from collections.abc import Callable, Iterable, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, replace
from functools import cache, cached_property
from itertools import chain, islice, pairwise, starmap
from typing import NamedTuple, TypeVar

import numpy as np
import torch
from torch import Tensor

from treewise.data.labels import ENTAILMENT
from treewise.data.row import Text
from treewise.errors import ConfigError, InputError
from treewise.model.answers import AnswerLayout
from treewise.model.batching import Batch, Group, collate, in_chunks, inference_batches
from treewise.model.config import SUPPLIED_TREES, ModelConfig
from treewise.model.coverage import Coverage
from treewise.model.devices import mixed_precision
from treewise.model.inputs import Words, read_text, with_heads
from treewise.model.network import Network
from treewise.model.phrases import most_informative, wrong_spans
from treewise.model.pieces import PieceCutter
from treewise.model.vocabulary import Vocabulary
from treewise.model.windows import join_windows, windows
from treewise.nn.segments import segment_starts
from treewise.nn.threads import map_on_cores, on_one_core
from treewise.results import Phrase, Prediction
from treewise.syntax.dependency import DependencyTree
from treewise.syntax.latent import LatentTree, merges_from_parents
from treewise.syntax.parser import BUNDLED_PARSER
from treewise.syntax.sentence import Sentence

logger = logging.getLogger(__name__)

Result = TypeVar("Result")

_FEW_EXAMPLES, _FEW_BATCHES = 8, 4
_MAX_QUOTED_CHARACTERS = 50


class Encoding(NamedTuple):
    vector: Tensor  # (width,)
    parents: list[int]  # for each node; negative where there is none
    attention: list[float] | None  # for each node, the mean of the hops
    word_labels: Tensor | None  # (n_words, n_phrase_labels) probabilities


@dataclass(frozen=True)
class Predictor:
    """All that a model folder holds. The network must be in evaluation mode."""

    config: ModelConfig
    vocabulary: Vocabulary
    network: Network
    card: str = ""
    licence: str = ""

    @cached_property
    def coverage(self) -> Coverage:
        if (pieces := self.vocabulary.pieces) is None:
            return Coverage(self.vocabulary.rows)
        # Pieces can spell anything. Only the default's are known to be whole English words.
        return Coverage(pieces.cutter.whole_words() if self.config.texts_alone else None)

    def for_task(self, name: str) -> "Predictor":
        """The same weights, answering another of their tasks."""
        tasks = list(self.config.tasks)
        names = [task.name for task in tasks]
        if name not in names:
            raise ConfigError(f"this model has no task {name!r}; it has {', '.join(names)}")
        config = self.config.with_tasks(tasks.pop(names.index(name)), *tasks)
        network = self.network.for_task(config.network, names.index(name))
        return replace(self, config=config, network=network)

    @property
    def cutter(self) -> PieceCutter | None:
        """Only for a network that reads together, which takes its texts as they are written."""
        pieces = self.vocabulary.pieces
        return pieces.cutter if pieces and self.config.network.reading == "together" else None

    @cached_property
    def answer_layout(self) -> AnswerLayout:
        assert self.cutter
        return AnswerLayout(self.cutter, self.config.network.answer_window)

    @property
    def marks_phrases(self) -> bool:
        return self.config.network.phrases != "none"

    def read(self, text: Text) -> Sentence:
        """Tokenise a text, and check that this model can take it."""
        sentence = read_text(text, self.config.tokeniser.max_tokens)
        if self.config.parser and not isinstance(sentence, DependencyTree):
            _check_parser(self.config.parser)
        return sentence

    def words(self, sentence: Sentence) -> Words:
        return Words.of(sentence, polarity=self.config.network.polarity, cutter=self.cutter)

    @property
    def device(self) -> torch.device:
        return self.network.embedding.tuned.device

    @property
    def in_int8(self) -> bool:
        return self.config.network.int8 and self.device.type == "cpu"

    def encode(self, texts: Sequence[Words], n_together: int = 1) -> list[Encoding]:
        """Each `n_together` texts in turn are read as one. The vectors are on the CPU."""
        return self._in_batches(self._encode_batch, texts, n_together)

    def word_labels(self, texts: Sequence[Words]) -> list[Tensor]:
        """For each second text of two read as one, `(n_words, n_phrase_labels)` probabilities."""
        return self._in_batches(self._label_batch, texts, 2)[1::2]

    def _in_batches(
        self, run: Callable[[Batch], Sequence[Result]], texts: Sequence[Words], n_together: int
    ) -> list[Result]:
        @torch.no_grad()
        def by_group(batch: list[Group]) -> Iterable[tuple[Group, list[Result]]]:
            inputs = collate(list(chain(*batch)), self.vocabulary, self.device, n_together)
            return zip(batch, in_chunks(run(inputs), n_together), strict=True)

        if self.config.parser:
            texts = with_heads(texts, polarity=self.config.network.polarity)
        groups = list(map(tuple, in_chunks(texts, n_together)))
        batches = list(inference_batches(groups, self.device))
        # A few batches would leave a core idle, so the int8 encoder shares out each of them.
        is_shared = self.in_int8 and len(batches) < _FEW_BATCHES
        each = map_on_cores if self.device.type == "cpu" and not is_shared else map
        results = dict(chain.from_iterable(each(by_group, batches)))
        return [result for group in groups for result in results[group]]

    def _label_batch(self, inputs: Batch) -> Sequence[Tensor]:
        with mixed_precision(self.device):
            return _by_text(self.network.label_words(inputs), inputs)

    def _encode_batch(self, inputs: Batch) -> list[Encoding]:
        with mixed_precision(self.device):
            nodes, pooled, word_logits = self.network.encode_and_label(inputs)
        sizes = nodes.tree_index.bincount()
        parents = (nodes.parents - segment_starts(sizes)[nodes.tree_index]).tolist()
        attention = None if pooled.attention is None else pooled.attention.mean(1).tolist()
        dtype = self.network.embedding.tuned.dtype
        spans = starmap(slice, pairwise([0, *sizes.cumsum(0).tolist()]))
        by_text = [None] * len(sizes) if word_logits is None else _by_text(word_logits, inputs)
        return [
            Encoding(vector, parents[span], attention and attention[span], labels)
            for vector, span, labels in zip(
                pooled.vectors.to("cpu", dtype), spans, by_text, strict=True
            )
        ]

    @torch.no_grad()
    def probabilities(self, encodings: Sequence[Encoding]) -> Tensor:
        """From each example's texts in turn to `(n_examples, n_labels)`."""
        vectors = torch.stack([encoding.vector for encoding in encodings])
        return self.network.classify(vectors.to(self.device)).cpu().double().softmax(dim=1)

    def predict(self, examples: Sequence[tuple[Sentence, ...]]) -> list[Prediction]:
        is_light = len(examples) <= _FEW_EXAMPLES and not self.config.transformer
        with on_one_core() if is_light else nullcontext():
            return (
                self._predict_together(examples) if self._reads_pairs else self._predict(examples)
            )

    @property
    def _reads_pairs(self) -> bool:
        return self.config.network.n_together > 1

    def _predict(self, examples: Sequence[tuple[Sentence, ...]]) -> list[Prediction]:
        sentences = list(chain.from_iterable(examples))
        encodings = self.encode(list(map(self.words, sentences)))
        rows = self.probabilities(encodings).tolist()
        if self.config.network.n_texts > 1:
            return list(map(self._prediction, rows))
        return list(map(self._prediction, rows, map(self._focus, sentences, encodings)))

    def _predict_together(self, examples: Sequence[tuple[Sentence, ...]]) -> list[Prediction]:
        cuts = list(map(self._windows, examples))
        texts = [words for parts in cuts for part in parts for pair in part for words in pair]
        sizes = [len(part) for parts in cuts for part in parts]
        encodings = self.encode(texts, 2)
        by_part, hypotheses = (
            iter(self.probabilities(encodings).split(sizes)),
            iter(encodings[1::2]),
        )
        predictions = []
        for (_, hypothesis), parts in zip(examples, cuts, strict=True):
            if (n_windows := sum(map(len, parts))) == 1:
                prediction = self._prediction(next(by_part)[0].tolist())
            else:
                row = join_windows([next(by_part) for _ in parts], self.config.labels).tolist()
                prediction = self._prediction(row, f"read the texts in {n_windows} windows")
            read = [list(islice(hypotheses, len(part))) for part in parts]
            predictions.append(replace(prediction, phrases=self._phrases(hypothesis, read)))
        return predictions

    def _phrases(self, hypothesis: Sentence, parts: list[list[Encoding]]) -> list[Phrase]:
        """The words that are most likely wrong, given each part's encoding in each window."""
        if not self.marks_phrases or ENTAILMENT not in self.config.labels:
            return []
        labels = [
            [e.word_labels.numpy() for e in part if e.word_labels is not None] for part in parts
        ]
        spans = wrong_spans(hypothesis.tokens, np.concatenate(list(map(most_informative, labels))))
        return [
            Phrase(text=hypothesis.text[start:end], start=start, end=end) for start, end in spans
        ]

    def _windows(self, pair: Sequence[Sentence]) -> list[list[Group]]:
        assert self.cutter
        return windows(tuple(map(self.words, pair)), self.cutter.room(2))

    def _prediction(self, row: list[float], detail: str | None = None) -> Prediction:
        labels = self.config.labels
        caveat = ": a judgement, not a proof" * (ENTAILMENT in labels)
        return Prediction(
            label=labels[row.index(max(row))],
            probabilities=dict(zip(labels, row, strict=True)),
            source="network",
            reason=f"Estimated by the network{f', which {detail}' if detail else ''}{caveat}.",
        )

    def n_together(self, example: Sequence[Sentence]) -> int:
        """How many of an example's texts the leaves can read at once, and whole."""
        fits = self._reads_pairs and sum(map(len, self._windows(example))) == 1
        return 2 if fits else 1

    def latent_trees(self, sentences: Sequence[Sentence], n_together: int = 1) -> list[LatentTree]:
        encodings = self.encode(list(map(self.words, sentences)), n_together)
        return list(map(_latent_tree, sentences, encodings))

    def _focus(self, sentence: Sentence, encoding: Encoding) -> str | None:
        """Names the words under the node with the most attention."""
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
        return f'attended most to "{phrase}"'


def _latent_tree(sentence: Sentence, encoding: Encoding) -> LatentTree:
    return LatentTree(
        sentence.text,
        sentence.tokens,
        merges=merges_from_parents(encoding.parents),
        attention=None if encoding.attention is None else tuple(encoding.attention),
    )


def _by_text(word_logits: Tensor, inputs: Batch) -> Sequence[Tensor]:
    return word_logits.cpu().double().softmax(dim=1).split(inputs.lengths.tolist())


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
