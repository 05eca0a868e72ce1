"""The child-sum layer against per-node recursion and `pytorch-tree-lstm`."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

import torch
import treelstm
from torch import Tensor, nn
from torch.utils._pytree import tree_map

from benchmarks.harness import VECTOR_WIDTH, Row, compare, in_batches, vocabulary_of
from tests.reference.child_sum import recursive_states
from treewise.model.batching import collate
from treewise.model.inputs import Words, with_heads
from treewise.nn import ChildSumTreeLSTM

BATCH_SIZE, WIDTH = 64, 150
WORK = {"inference": False, "training step": True}


class Forest(NamedTuple):
    features: Tensor
    parents: Tensor
    context: Tensor
    # What `pytorch-tree-lstm` wants instead of parents. Working it out is not timed.
    schedule: tuple[Tensor, Tensor, Tensor]


def _make_forest(sentences: Sequence[Words]) -> Forest:
    parents = collate(sentences, vocabulary_of(sentences)).parents
    edges = sorted((parent, node) for node, parent in enumerate(parents.tolist()) if parent >= 0)
    node_order, edge_order = treelstm.calculate_evaluation_orders(edges, len(parents))
    schedule = torch.tensor(node_order), torch.tensor(edges), torch.tensor(edge_order)
    features = 0.4 * torch.randn(len(parents), VECTOR_WIDTH)
    return Forest(features, parents, torch.randn(len(sentences), WIDTH), schedule)


def make_forests(sentences: list[Words]) -> list[Forest]:
    return list(map(_make_forest, in_batches(with_heads(sentences), BATCH_SIZE)))


def run(states_of: Callable[[Forest], Tensor], forests: Sequence[Forest], training: bool) -> None:
    with torch.set_grad_enabled(training):
        for forest in forests:
            states = states_of(forest)
            if training:
                states.square().sum().backward()


def implementations(
    input_width: int, device: torch.device
) -> dict[str, dict[str, Callable[..., Tensor]]]:
    plain = ChildSumTreeLSTM(input_width, WIDTH).to(device)
    attentive = ChildSumTreeLSTM(input_width, WIDTH, context_width=WIDTH).to(device)
    package: nn.Module = treelstm.TreeLSTM(input_width, WIDTH)
    package.W_iou, package.U_iou = plain.gates_from_input, plain.gates_from_children
    package.W_f, package.U_f = plain.forget_from_input, plain.forget_from_child
    return {
        "Child-sum": {
            "treewise": lambda f: plain(f.features, f.parents).states,
            "pytorch-tree-lstm": lambda f: package(f.features, *f.schedule)[0],
            "recursion": lambda f: recursive_states(plain, f.features, f.parents.tolist()),
        },
        "Attentive child-sum": {
            "treewise": lambda f: attentive(f.features, f.parents, context=f.context).states,
            "recursion": lambda f: recursive_states(
                attentive, f.features, f.parents.tolist(), f.context
            ),
        },
    }


def rows(
    corpus: str, sentences: list[Words], device: torch.device, *, with_recursion: bool = True
) -> Iterator[Row]:
    forests = tree_map(lambda tensor: tensor.to(device), make_forests(sentences))
    for layer, ways in implementations(VECTOR_WIDTH, device).items():
        with torch.no_grad():
            ours, *others = (states_of(forests[0]) for states_of in ways.values())
            torch.testing.assert_close([ours] * len(others), others, atol=1e-4, rtol=0)
        for work, training in WORK.items():
            run(ways["treewise"], forests, training)  # loads the kernels
            for peer in sorted(ways.keys() - {"treewise"}):
                if peer == "recursion" and not with_recursion:
                    continue
                some = forests[:1] if peer == "recursion" else forests  # it is that slow
                job, theirs = (partial(run, ways[w], some, training) for w in ("treewise", peer))
                n_trees = sum(len(forest.context) for forest in some)
                yield from compare(f"{layer}, {corpus}, {work}", n_trees, job, {peer: theirs})
