"""The whole latent-tree encoder against the published recurrence, on SNLI sentences.

python -m benchmarks.gumbel DATA
"""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

import torch
import typer
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence

from benchmarks.harness import (
    in_batches,
    median_seconds,
    print_speeds,
    read_sentences,
    word_vectors,
)
from treewise.model.batching import TOKENS_PER_BATCH
from treewise.nn import GumbelTreeLSTM
from treewise.nn.gumbel.choice import gumbel_noise_like
from treewise.nn.gumbel.published import published_recurrence
from treewise.nn.leaves import LSTMLeaves
from treewise.nn.pooling import StructuralAttention

PUBLISHED_BATCH_SIZE = 32
Batches = Sequence[Sequence[Tensor]]


class Encoder(nn.Module):
    """LSTM leaves, tree and attention: one set of weights, run in two ways."""

    def __init__(self, input_width: int, width: int) -> None:
        super().__init__()
        self.leaves = LSTMLeaves(input_width, width)
        self.tree = GumbelTreeLSTM(width, width, leaves_have_cells=True, scale_scores=False)
        self.pooling = StructuralAttention(width)
        nn.init.normal_(self.tree.query)  # so that the scores, and the trees, vary
        # The authors step torch's own cell, which has the last two gates the other way round.
        self.cell = nn.LSTMCell(input_width, width)
        order = torch.arange(4 * width).view(4, width)[[0, 1, 3, 2]].flatten()
        self.cell.weight_ih.data = self.leaves.from_input.weight.data[order]
        self.cell.weight_hh.data = self.leaves.from_hidden.weight.data[order]
        self.cell.bias_ih.data = self.leaves.from_input.bias.data[order]
        self.cell.bias_hh.data.zero_()

    def linear(self, sentences: Sequence[Tensor], noise: Tensor | None = None) -> Tensor:
        lengths = torch.tensor([len(sentence) for sentence in sentences])
        leaves = self.leaves(torch.cat(list(sentences)), lengths)
        nodes = self.tree(leaves.states, lengths, cells=leaves.cells, noise=noise)
        return self.pooling(nodes).vectors

    def published(self, sentences: Sequence[Tensor], noise: Tensor | None = None) -> Tensor:
        lengths = torch.tensor([len(sentence) for sentence in sentences])
        steps = [None]
        for words in pad_sequence(list(sentences)):
            steps.append(self.cell(words, steps[-1]))
        hidden, cells = (torch.stack(part, dim=1) for part in zip(*steps[1:], strict=True))
        trees = published_recurrence(self.tree, hidden, cells, lengths, noise)
        scores = self.pooling.score(trees.states).masked_fill(~trees.mask[:, :, None], -torch.inf)
        return (scores.softmax(dim=1).mT @ trees.states)[:, 0]


@torch.no_grad()
def infer(encode: Callable[..., Tensor], batches: Batches) -> Tensor:
    return torch.cat([encode(batch) for batch in batches])


def train(encoder: Encoder, encode: Callable[..., Tensor], batches: Batches, per_step: int) -> None:
    for start in range(0, len(batches), per_step):
        encoder.zero_grad()
        sum(encode(batch).square().sum() for batch in batches[start : start + per_step]).backward()


def check_equal(encoder: Encoder, by_length: Batches, pairs: Sequence[Tensor]) -> None:
    encoder.eval()
    ours, theirs = (infer(encode, by_length) for encode in (encoder.linear, encoder.published))
    torch.testing.assert_close(ours, theirs, atol=1e-4, rtol=0)

    encoder.train()
    longest = max(map(len, pairs))
    noise = gumbel_noise_like(torch.empty(len(pairs), longest, longest))
    shared = [*encoder.tree.parameters(), *encoder.pooling.parameters()]
    our_grads, their_grads = (
        torch.autograd.grad(encode(pairs, noise).square().sum(), shared)
        for encode in (encoder.linear, encoder.published)
    )
    for our_grad, their_grad in zip(our_grads, their_grads, strict=True):
        tolerance = 1e-3 * float(their_grad.abs().max())
        torch.testing.assert_close(our_grad, their_grad, atol=tolerance, rtol=0)


def main(data: Path, width: int = 300, n_pairs: int = 512, repeats: int = 3) -> None:
    torch.manual_seed(0)
    sentences = word_vectors(read_sentences(data / "snli/snli_1.0_dev.jsonl.gz", n_pairs))
    encoder = Encoder(sentences[0].shape[1], width)

    steps = in_batches(sentences, 2 * PUBLISHED_BATCH_SIZE)
    # The authors pad a step's premises apart from its hypotheses, which are shorter.
    file_order = [step[side::2] for step in steps for side in (0, 1)]
    longest_first = sorted(sentences, key=len, reverse=True)
    by_length = in_batches(longest_first, PUBLISHED_BATCH_SIZE)
    large = in_batches(longest_first, TOKENS_PER_BATCH * len(sentences) // sum(map(len, sentences)))
    check_equal(encoder, by_length, steps[0])

    encoder.eval()
    inference = {
        "treewise": partial(infer, encoder.linear, large),
        "published": partial(infer, encoder.published, file_order),
        "published, length-sorted": partial(infer, encoder.published, by_length),
    }
    seconds = {"inference": median_seconds(inference, repeats)}
    encoder.train()
    training = {
        "treewise": partial(train, encoder, encoder.linear, steps, 1),
        "published": partial(train, encoder, encoder.published, file_order, 2),
        "published, length-sorted": partial(train, encoder, encoder.published, by_length, 2),
    }
    seconds["training step"] = median_seconds(training, repeats)
    print_speeds(f"Gumbel encoder, {width} wide, equal outputs checked", seconds, len(sentences))


if __name__ == "__main__":
    typer.run(main)
