"""The whole latent-tree encoder against the published recurrence: leaves, tree and attention."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import chain

import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence

from benchmarks.harness import VECTOR_WIDTH, Row, compare, in_batches, matrix_rate, vocabulary_of
from tests.reference.gumbel import published_recurrence
from treewise.model.batching import collate
from treewise.model.config import LOGIC_LABELS, ModelConfig, NetworkConfig
from treewise.model.inputs import Words
from treewise.model.network import Network
from treewise.model.predictor import Predictor
from treewise.nn.merge_choice import gumbel_noise_like

PUBLISHED_BATCH_SIZE = 32
_CHECKED_SHARE = 3
Batches = Sequence[Sequence[Words]]


class Encoders:
    """One set of weights over frozen, random word vectors, run in two ways."""

    def __init__(self, sentences: Sequence[Words], width: int, device: torch.device) -> None:
        vocabulary = vocabulary_of(sentences)
        shape = NetworkConfig(vector_width=VECTOR_WIDTH, hidden_width=width)
        config = ModelConfig(labels=LOGIC_LABELS, network=shape)
        self.network = network = Network(config, vocabulary)
        nn.init.normal_(network.embedding.tuned.requires_grad_(False), std=0.4)  # as GloVe's
        nn.init.normal_(network.composer.tree.query)  # so that the scores, and the trees, vary
        self.predictor, self.device = Predictor(config, vocabulary, network.to(device)), device

        # The authors step torch's own cell, which has the last two gates the other way round.
        self.cell = nn.LSTMCell(shape.vector_width, width, device=device)
        order = torch.arange(4 * width).view(4, width)[[0, 1, 3, 2]].flatten()
        self.cell.weight_ih.data = network.leaves.from_input.weight.data[order]
        self.cell.weight_hh.data = network.leaves.from_hidden.weight.data[order]
        self.cell.bias_ih.data = network.leaves.from_input.bias.data[order]
        self.cell.bias_hh.data.zero_()

    def ours(self, sentences: Sequence[Words], noise: Tensor | None = None) -> Tensor:
        network, batch = self.network, collate(sentences, self.predictor.vocabulary, self.device)
        leaves = network.leaves(network.embedding(batch.word_ids), batch.lengths)
        nodes = network.composer.tree(leaves.states, batch.lengths, cells=leaves.cells, noise=noise)
        return network.pooling(nodes).vectors

    def published(self, sentences: Sequence[Words], noise: Tensor | None = None) -> Tensor:
        network, batch = self.network, collate(sentences, self.predictor.vocabulary, self.device)
        steps = [None]
        for words in pad_sequence(network.embedding(batch.word_ids).split(batch.lengths.tolist())):
            steps.append(self.cell(words, steps[-1]))
        hidden, cells = (torch.stack(part, dim=1) for part in zip(*steps[1:], strict=True))
        trees = published_recurrence(network.composer.tree, hidden, cells, batch.lengths, noise)
        scores = network.pooling.score(trees.states).masked_fill(~trees.mask[..., None], -torch.inf)
        return (scores.softmax(dim=1).mT @ trees.states)[:, 0]

    @torch.no_grad()
    def infer_as_published(self, batches: Batches) -> Tensor:
        return torch.cat([self.published(batch) for batch in batches]).cpu()

    def train(self, encode: Callable[..., Tensor], steps: Sequence[Batches]) -> None:
        for batches in steps:
            self.network.zero_grad()
            self.cell.zero_grad()
            sum(encode(batch).square().sum() for batch in batches).backward()


def inference(name: str, sentences: list[Words], width: int, device: torch.device) -> Iterator[Row]:
    """Without repeated premises, which treewise would encode only once."""
    texts = _distinct(sentences)
    encoders = Encoders(texts, width, device)
    encoders.network.eval()
    file_order, by_length = _published_batches(texts)
    _check_vectors(encoders, by_length[::_CHECKED_SHARE])
    rows = compare(
        f"{name}, inference",
        len(texts),
        partial(encoders.predictor.encode, texts),
        {
            "published": partial(encoders.infer_as_published, file_order),
            "published, length-sorted": partial(encoders.infer_as_published, by_length),
        },
    )
    yield from rows
    limit = len(texts) * matrix_rate(device) / _least_flops(texts, encoders.network.config)
    yield rows[0]._replace(against="the limit", their_rate=limit)


def training(name: str, sentences: list[Words], width: int, device: torch.device) -> list[Row]:
    encoders = Encoders(sentences, width, device)
    steps = in_batches(sentences, 2 * PUBLISHED_BATCH_SIZE)
    _check_gradients(encoders, steps[0])
    file_order, by_length = (in_batches(b, 2) for b in _published_batches(sentences))
    return compare(
        f"{name}, training step",
        len(sentences),
        partial(encoders.train, encoders.ours, [[step] for step in steps]),
        {
            "published": partial(encoders.train, encoders.published, file_order),
            "published, length-sorted": partial(encoders.train, encoders.published, by_length),
        },
    )


def _distinct(sentences: list[Words]) -> list[Words]:
    """One pair for each premise, so that the file's order still alternates."""
    pairs = dict(zip(sentences[::2], sentences[1::2], strict=True))
    return [sentence for pair in pairs.items() for sentence in pair]


def _published_batches(sentences: list[Words]) -> tuple[Batches, Batches]:
    # The authors pad a step's premises apart from its hypotheses, which are shorter.
    steps = in_batches(sentences, 2 * PUBLISHED_BATCH_SIZE)
    longest_first = sorted(sentences, key=lambda words: -len(words.norms))
    return [s[side::2] for s in steps for side in (0, 1)], in_batches(
        longest_first, PUBLISHED_BATCH_SIZE
    )


def _least_flops(sentences: list[Words], config: NetworkConfig) -> int:
    """`docs/performance.md` gives the formula."""
    square, lengths = config.hidden_width**2, [len(words.norms) for words in set(sentences)]
    n_words = len({norm for words in sentences for norm in words.norms})
    each = (8 * (n - 1) + 10 * max(3 * n - 4, 0) + 2 * (2 * n - 1) for n in lengths)
    return 8 * config.vector_width * config.hidden_width * n_words + square * sum(each)


@torch.no_grad()
def _check_vectors(encoders: Encoders, batches: Batches) -> None:
    ours = encoders.ours([*chain(*batches)]).cpu()
    # Rounding can flip a merge whose lead is as small as itself, and then the vectors differ.
    gaps = (ours - encoders.infer_as_published(batches)).abs().amax(dim=1)
    assert (gaps < 1e-4).double().mean() >= 0.98, gaps.max()


def _check_gradients(encoders: Encoders, sentences: Sequence[Words]) -> None:
    longest, network = max(len(words.norms) for words in sentences), encoders.network
    noise = gumbel_noise_like(torch.empty(len(sentences), longest, longest, device=encoders.device))
    shared = [*network.composer.parameters(), *network.pooling.parameters()]
    ours, theirs = (
        torch.autograd.grad(encode(sentences, noise).square().sum(), shared)
        for encode in (encoders.ours, encoders.published)
    )
    for our_grad, their_grad in zip(ours, theirs, strict=True):
        tolerance = 1e-3 * float(their_grad.abs().max())
        torch.testing.assert_close(our_grad, their_grad, atol=tolerance, rtol=0)
