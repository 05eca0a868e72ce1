import math

import pytest
import torch
from hypothesis import example, given
from hypothesis import strategies as st
from torch.testing import assert_close
from torch.utils.flop_counter import FlopCounterMode

from tests.reference.gumbel import published_recurrence
from treewise.nn import GumbelTreeLSTM
from treewise.nn.gumbel.guide import guide_loss
from treewise.nn.merge_choice import gumbel_noise_like

WIDTH = 5

pytestmark = pytest.mark.usefixtures("path")


def make_layer(width=WIDTH, **options):
    layer = GumbelTreeLSTM(width, width, **options)
    torch.nn.init.normal_(layer.query)
    return layer


def parents_from_choices(choices, lengths):
    parents = []
    for row, length in zip(choices.tolist(), lengths, strict=True):
        start = len(parents)
        parents += [-1] * (2 * length - 1)
        nodes = list(range(start, start + length))
        for new, position in enumerate(row[: length - 1], start=start + length):
            parents[nodes[position]] = parents[nodes[position + 1]] = new
            nodes[position : position + 2] = [new]
    return parents


@given(
    lengths=st.lists(st.integers(1, 12), min_size=1, max_size=6),
    seed=st.integers(0, 1000),
    training=st.booleans(),
    temperature=st.sampled_from([0.5, 1.0, 2.0]),
    scale_scores=st.booleans(),
)
@example(lengths=[1], seed=0, training=True, temperature=1.0, scale_scores=True)
@example(lengths=[2], seed=0, training=True, temperature=1.0, scale_scores=True)
@example(lengths=[1, 30, 2, 3, 1], seed=0, training=True, temperature=0.5, scale_scores=False)
def test_equals_the_published_recurrence(lengths, seed, training, temperature, scale_scores):
    torch.manual_seed(seed)
    layer = make_layer(leaves_have_cells=True, temperature=temperature, scale_scores=scale_scores)
    layer.double().train(training)
    n, longest = len(lengths), max(lengths)
    hidden, cells = (torch.randn(n, longest, WIDTH).double().requires_grad_() for _ in range(2))
    noise = gumbel_noise_like(torch.empty(n, longest - 1, longest - 1).double())

    fast = layer(hidden, torch.tensor(lengths), cells=cells, noise=noise)
    plain = published_recurrence(layer, hidden, cells, torch.tensor(lengths), noise)

    assert fast.parents.tolist() == parents_from_choices(plain.choices, lengths)
    assert_close(fast.states, plain.states[plain.mask], atol=1e-11, rtol=0)
    assert_close(fast.root_states, fast.states[fast.parents == -1])
    inputs, direction = [hidden, cells, *layer.parameters()], torch.randn_like(fast.states)
    fast_grads, plain_grads = (
        torch.autograd.grad(states, inputs, direction, materialize_grads=True)
        for states in (fast.states, plain.states[plain.mask])
    )
    assert_close(fast_grads, plain_grads, atol=1e-10, rtol=1e-10)


@pytest.mark.parametrize("training", [True, False])
def test_matrix_arithmetic_is_linear_in_length(training):
    width, length = 32, 200
    layer = make_layer(width, leaves_have_cells=True).train(training)
    leaves = torch.randn(length, width, requires_grad=True)
    with FlopCounterMode(display=False) as counter, torch.set_grad_enabled(training):
        states = layer(leaves, torch.tensor([length]), cells=leaves).states
        if training:
            states.sum().backward()
    cell_evaluations = counter.get_total_flops() / (2 * layer.gates.weight.numel())
    # Training adds two products for each candidate and one for each merge.
    assert length < cell_evaluations < (10 if training else 3) * length


def test_padded_and_flat_leaves_agree():
    layer = GumbelTreeLSTM(3, WIDTH).eval()
    padded, lengths = torch.randn(2, 6, 3), torch.tensor([2, 4])
    flat = torch.cat([padded[0, :2], padded[1, :4]])
    assert_close(layer(padded, lengths).states, layer(flat, lengths).states)


def test_equal_candidates_merge_leftmost_first_in_any_batch():
    torch.manual_seed(0)
    layer = make_layer(100).eval()
    repeated = torch.randn(1, 100).expand(23, 100)
    alone = layer(repeated, torch.tensor([23])).parents
    assert alone[:2].tolist() == [23, 23]
    for extra in range(1, 12):
        batch = torch.cat([repeated, torch.randn(extra, 100)])
        assert layer(batch, torch.tensor([23, extra])).parents[:45].equal(alone)


def test_training_samples_merges_by_their_softmax():
    torch.manual_seed(2)
    layer = make_layer(leaves_have_cells=True, scale_scores=False)
    leaves, n = 2 * torch.randn(3, WIDTH), 4000
    pairs = torch.cat([leaves[:2], leaves[1:]])
    scores = layer(pairs, torch.tensor([2, 2]), cells=pairs).merge_scores[[2, 5]]
    layer.query.data /= scores[0] - scores[1]  # the left merge now leads by exactly 1
    batch = leaves.repeat(n, 1)
    parents = layer(batch, torch.full((n,), 3), cells=batch).parents.view(n, 5)
    left_first = (parents[:, 0] == parents[:, 1]).float().mean()
    assert left_first == pytest.approx(1 / (1 + math.exp(-1)), abs=0.025)


def test_backward_can_run_twice():
    layer = make_layer()
    loss = layer(torch.randn(7, WIDTH), torch.tensor([4, 3])).states.square().sum()
    first = torch.autograd.grad(loss, layer.gates.weight, retain_graph=True)
    assert_close(first, torch.autograd.grad(loss, layer.gates.weight))


def test_a_diverged_layer_returns_nan_rather_than_failing():
    layer = make_layer()
    leaves = torch.full((7, WIDTH), torch.nan)
    assert layer(leaves, torch.tensor([5, 2])).root_states.isnan().all()


@pytest.mark.parametrize(
    ("shape", "lengths"), [((4, WIDTH), [4, 0]), ((4, WIDTH), [5]), ((2, 3, WIDTH), [4, 1])]
)
def test_lengths_must_match_the_leaves(shape, lengths):
    with pytest.raises(ValueError, match="lengths"):
        make_layer()(torch.randn(shape), torch.tensor(lengths))


@given(lengths=st.lists(st.integers(1, 9), min_size=1, max_size=4), seed=st.integers(0, 1000))
def test_a_loss_on_the_offer_scores_gets_the_published_gradient(lengths, seed):
    torch.manual_seed(seed)
    layer, n, longest = make_layer(leaves_have_cells=True).double(), len(lengths), max(lengths)
    leaves = torch.randn(n, longest, WIDTH).double().requires_grad_()
    noise = gumbel_noise_like(torch.empty(n, longest - 1, longest - 1).double())
    fast = layer(leaves, lengths, cells=leaves, noise=noise, with_offer_scores=True).offer_scores
    layers = published_recurrence(layer, leaves, leaves, torch.tensor(lengths), noise).scores
    rows = (layers[d][s, : m - 1 - d] for s, m in enumerate(lengths) for d in range(m - 1))
    plain = torch.cat([leaves.flatten()[:0], *rows])
    assert_close(fast, plain)
    inputs, direction = [leaves, *layer.parameters()], torch.randn_like(plain)
    assert_close(
        *(torch.autograd.grad(x, inputs, direction, materialize_grads=True) for x in (fast, plain))
    )


def test_the_guide_counts_the_probability_of_every_right_merge():
    layer = make_layer()
    layer.query.data.zero_()  # so that all candidates are equally likely
    leftmost = -torch.arange(3.0).expand(2, 3, 3)
    trees = layer(torch.randn(7, WIDTH), [3, 4], noise=leftmost, with_offer_scores=True)
    # Of ((a b) (c d)), two merges in three are right, then one in two, then the only one.
    assert guide_loss(trees, [(), (2, 1, 2)]).item() == pytest.approx(-math.log(2 / 3 * 1 / 2))
