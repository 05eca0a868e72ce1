"""The beam tree beside the greedy one: the layers alone, equally wide, on the same leaves."""

from collections.abc import Iterator, Sequence
from functools import partial

import torch
from torch import Tensor, nn

from benchmarks.harness import Row, compare, in_batches
from treewise.model.inputs import Words
from treewise.nn import BeamTree, GumbelTreeLSTM

WIDTH, BATCH_SIZE = 100, 128
_LONG = [500] * 16


def run(layer: nn.Module, batches: Sequence[tuple[Tensor, Tensor]], *, training: bool) -> None:
    with torch.set_grad_enabled(training):
        for batch in batches:
            roots = layer.train(training)(*batch).root_states
            if training:
                roots.square().sum().backward()


def rows(sentences: Sequence[Words]) -> Iterator[Row]:
    beam, greedy = BeamTree(WIDTH, WIDTH), GumbelTreeLSTM(WIDTH, WIDTH)
    nn.init.normal_(greedy.query)  # so that the scores, and the trees, vary
    snli = sorted(len(words.norms) for words in sentences)
    for work, lengths, training in [
        ("SNLI, inference", snli, False),
        ("SNLI, training step", snli, True),
        ("500 tokens, inference", _LONG, False),
    ]:
        batches = [
            (torch.randn(sum(each), WIDTH), torch.tensor(each))
            for each in in_batches(lengths, BATCH_SIZE)
        ]
        ours, theirs = (partial(run, layer, batches, training=training) for layer in (beam, greedy))
        theirs()  # compiles its kernels
        yield from compare(f"Beam tree, {work}", len(lengths), ours, {"our Gumbel tree": theirs})
