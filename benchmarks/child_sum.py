"""The child-sum layer against per-node recursion and `pytorch-tree-lstm`, on MultiNLI trees.

python -m benchmarks.child_sum DATA
"""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

import torch
import treelstm
import typer
from torch import Tensor, nn

from benchmarks.harness import median_seconds, print_speeds, read_sentences, word_vectors
from treewise.model.batching import collate
from treewise.model.inputs import Words, with_heads
from treewise.model.vocabulary import Vocabulary
from treewise.nn import ChildSumTreeLSTM
from treewise.nn.child_sum_recursive import recursive_states

BATCH_SIZE = 64


class Forest(NamedTuple):
    features: Tensor
    parents: Tensor
    context: Tensor
    # What `pytorch-tree-lstm` wants instead of parents. Working it out is not timed.
    schedule: tuple[Tensor, Tensor, Tensor]


def make_forest(sentences: Sequence[Words], vectors: Sequence[Tensor], width: int) -> Forest:
    parents = collate(sentences, Vocabulary(tuned=(), frozen=())).parents
    edges = sorted((parent, node) for node, parent in enumerate(parents.tolist()) if parent >= 0)
    node_order, edge_order = treelstm.calculate_evaluation_orders(edges, len(parents))
    schedule = torch.tensor(node_order), torch.tensor(edges), torch.tensor(edge_order)
    return Forest(torch.cat(list(vectors)), parents, torch.randn(len(sentences), width), schedule)


def run(states_of: Callable[[Forest], Tensor], forests: Sequence[Forest], training: bool) -> None:
    with torch.set_grad_enabled(training):
        for forest in forests:
            states = states_of(forest)
            if training:
                states.square().sum().backward()


def implementations(input_width: int, width: int) -> dict[str, dict[str, Callable[..., Tensor]]]:
    plain = ChildSumTreeLSTM(input_width, width)
    attentive = ChildSumTreeLSTM(input_width, width, context_width=width)
    package: nn.Module = treelstm.TreeLSTM(input_width, width)
    package.W_iou, package.U_iou = plain.gates_from_input, plain.gates_from_children
    package.W_f, package.U_f = plain.forget_from_input, plain.forget_from_child
    return {
        "child-sum": {
            "treewise": lambda f: plain(f.features, f.parents).states,
            "pytorch-tree-lstm": lambda f: package(f.features, *f.schedule)[0],
            "recursion": lambda f: recursive_states(plain, f.features, f.parents.tolist()),
        },
        "attentive": {
            "treewise": lambda f: attentive(f.features, f.parents, context=f.context).states,
            "recursion": lambda f: recursive_states(
                attentive, f.features, f.parents.tolist(), f.context
            ),
        },
    }


def main(data: Path, width: int = 150, n_pairs: int = 128, repeats: int = 3) -> None:
    torch.manual_seed(0)
    sentences = with_heads(read_sentences(data / "mnli/dev_matched.csv.gz", n_pairs))
    vectors = word_vectors(sentences)
    cuts = [slice(start, start + BATCH_SIZE) for start in range(0, len(sentences), BATCH_SIZE)]
    forests = [make_forest(sentences[cut], vectors[cut], width) for cut in cuts]

    seconds = {}
    for layer, ways in implementations(vectors[0].shape[1], width).items():
        with torch.no_grad():
            for forest in forests:
                ours, *others = (states_of(forest) for states_of in ways.values())
                torch.testing.assert_close([ours] * len(others), others, atol=1e-4, rtol=0)
        for work, training in (("inference", False), ("training step", True)):
            jobs = {name: partial(run, way, forests, training) for name, way in ways.items()}
            seconds[f"{layer}, {work}"] = median_seconds(jobs, repeats)
    print_speeds(f"Child-sum layer, {width} wide, equal outputs checked", seconds, len(sentences))


if __name__ == "__main__":
    typer.run(main)
