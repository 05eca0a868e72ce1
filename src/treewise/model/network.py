"""The one network: tokens -> leaves -> composer -> pooling -> matching -> classifier."""

from collections.abc import Callable
from copy import copy
from typing import NamedTuple, Self

import torch
from torch import Tensor, nn

from treewise.data.answers import PHRASE_LABELS
from treewise.model.batching import Batch
from treewise.model.composers import (
    BeamComposer,
    Composer,
    DependencyComposer,
    LatentComposer,
    NoComposer,
)
from treewise.model.config import ModelConfig, NetworkConfig, TaskConfig
from treewise.model.vocabulary import Vocabulary
from treewise.nn import Composition
from treewise.nn.classifier import build_mlp, match
from treewise.nn.embedding import WordEmbedding
from treewise.nn.leaves import BiLSTMLeaves, GRULeaves, LeafStates, Leaves, LSTMLeaves, WordLeaves
from treewise.nn.phrases import NodeHead, WordHead
from treewise.nn.pooling import (
    MeanPooling,
    MultiHopAttention,
    Pooled,
    Pooling,
    RootPooling,
    StructuralAttention,
)
from treewise.nn.transformer import TransformerWords

_N_POLARITIES = 3
_LEAVES: dict[str, Callable[[int, int], Leaves]] = {
    "identity": lambda input_width, _: WordLeaves(input_width),
    "affine": WordLeaves,
    "lstm": LSTMLeaves,
    "bilstm": BiLSTMLeaves,
    "gru": GRULeaves,
}
_COMPOSERS: dict[str, Callable[[Leaves, NetworkConfig], Composer]] = {
    "none": NoComposer,
    "gumbel": LatentComposer,
    "beam": BeamComposer,
    "child-sum": DependencyComposer,
    "attentive-child-sum": DependencyComposer,
}
_POOLINGS: dict[str, Callable[[int, NetworkConfig], Pooling]] = {
    "root": lambda width, _: RootPooling(width),
    "mean": lambda width, _: MeanPooling(width),
    "structural-attention": lambda width, _: StructuralAttention(width),
    "multi-hop": lambda width, config: MultiHopAttention(
        width, n_hops=config.n_hops, hop_width=config.hop_width, dropout=config.dropout
    ),
}
_PHRASE_HEADS: dict[str, Callable[[NetworkConfig], nn.Module | None]] = {
    "none": lambda _: None,
    "words": lambda config: WordHead(config.vector_width, len(PHRASE_LABELS)),
    "nodes": lambda config: NodeHead(config.hidden_width, len(PHRASE_LABELS)),
}


class Encoded(NamedTuple):
    nodes: Composition
    pooled: Pooled
    word_logits: Tensor | None  # (n_tokens, n_phrase_labels), if there is a phrase head


class Network(nn.Module):
    def __init__(self, model_config: ModelConfig, vocabulary: Vocabulary) -> None:
        super().__init__()
        self.config = config = model_config.network
        self.embedding = WordEmbedding(
            n_tuned=vocabulary.n_buckets + len(vocabulary.tuned),
            n_frozen=len(vocabulary.frozen),
            width=config.vector_width,
        )
        self.input_dropout = nn.Dropout(config.input_dropout)
        self.transformer = (
            TransformerWords(model_config.transformer, int8=config.int8)
            if model_config.transformer
            else None
        )
        input_width = 2 * config.vector_width + 1 if config.polarity else config.vector_width
        self.leaves = _LEAVES[config.leaves](input_width, config.hidden_width)
        self.composer = _COMPOSERS[config.composer](self.leaves, config)
        self.pooling = _POOLINGS[config.pooling](self.composer.output_width, config)
        self.classifier, *others = map(self._build_classifier, model_config.tasks)
        self.other_classifiers = nn.ModuleList(others)
        self.phrase_head = _PHRASE_HEADS[config.phrases](config)

    def _build_classifier(self, task: TaskConfig) -> nn.Sequential:
        n_texts = 1 if task.matching == "none" else 2
        no_vectors = torch.empty(0, n_texts, self.pooling.output_width, device="cpu")
        return build_mlp(
            input_width=match(task.matching, no_vectors).shape[1],
            hidden_width=self.config.mlp_width,
            activations=self.config.mlp_activations,
            n_labels=len(task.labels),
            dropout=self.config.dropout,
            batch_norm=self.config.batch_norm,
        )

    def for_task(self, config: NetworkConfig, index: int) -> Self:
        """A view on the same weights, with the classifier of the task at `index` moved first."""
        view, classifiers = copy(self), [self.classifier, *self.other_classifiers]
        view._modules = dict(self._modules)
        view.add_module("classifier", classifiers.pop(index))
        view.config, view.other_classifiers = config, nn.ModuleList(classifiers)
        return view

    def encode(self, batch: Batch) -> tuple[Composition, Pooled]:
        """Each text's nodes, and its `(n_texts, width)` vector."""
        return self.encode_and_label(batch)[:2]

    def encode_and_label(self, batch: Batch) -> Encoded:
        vectors = self.transformer(batch.pieces, len(batch.word_ids)) if self.transformer else None
        nodes = self.composer(self._read_leaves(batch, vectors), batch)
        word_logits = self.phrase_head(vectors, nodes) if self.phrase_head else None
        return Encoded(nodes, self.pooling(nodes), word_logits)

    def label_words(self, batch: Batch) -> Tensor:
        """`(n_tokens, n_phrase_labels)` logits. No tree is built unless the head reads one."""
        if isinstance(self.phrase_head, WordHead) and self.transformer:
            return self.phrase_head(self.transformer(batch.pieces, len(batch.word_ids)))
        logits = self.encode_and_label(batch).word_logits
        assert logits is not None
        return logits

    def _read_leaves(self, batch: Batch, vectors: Tensor | None) -> LeafStates:
        """`vectors` are a transformer's, `(n_tokens, width)`, or None to use the embedding."""
        if vectors is None and self.training and self.config.input_dropout:
            vectors = self.embedding(batch.word_ids)
        if vectors is not None:
            vectors = self._with_polarity(self.input_dropout(vectors), batch.polarities)
            return self.leaves(vectors, batch.lengths)
        # A word of one polarity is the same wherever it stands, so it is projected once.
        offsets = batch.polarities + 1 if self.config.polarity else 0
        keys, rows = (_N_POLARITIES * batch.word_ids + offsets).unique(return_inverse=True)
        word_ids, polarities = keys // _N_POLARITIES, keys % _N_POLARITIES - 1
        vectors = self._with_polarity(self.embedding(word_ids), polarities)
        return self.leaves.from_words(vectors, rows, batch.lengths)

    def _with_polarity(self, vectors: Tensor, polarities: Tensor) -> Tensor:
        """`[v, p * v, p]`, so that one linear map can treat a word oppositely by its polarity."""
        if not self.config.polarity:
            return vectors
        signs = polarities[:, None].to(vectors.dtype)
        return torch.cat([vectors, signs * vectors, signs], dim=1)

    def classify(self, vectors: Tensor) -> Tensor:
        """`(n_texts, width)`, each example's texts in turn, to `(n_examples, n_labels)` logits."""
        by_example = vectors.unflatten(0, (-1, self.config.n_texts))
        return self.classifier(match(self.config.matching, by_example))

    def forward(self, batch: Batch) -> Tensor:
        return self.classify(self.encode(batch)[1].vectors)
