"""The compiled path against the portable one. Each is also held to its oracle, through `path`."""

import numpy as np
import pytest
import torch
from torch.testing import assert_close

from treewise.nn import ChildSumTreeLSTM, GumbelTreeLSTM, compiled
from treewise.nn.compiled.arithmetic import activate
from treewise.nn.leaves import LSTMLeaves
from treewise.nn.merge_choice import gumbel_noise_like

LENGTHS = torch.tensor([9, 1, 40, 2, 9, 17])
WIDTH = 37  # not a whole number of vector registers


def run_lstm(features):
    layer = LSTMLeaves(WIDTH, WIDTH).to(features.dtype)
    leaves = layer(features, LENGTHS)
    return layer, [leaves.states, leaves.cells]


def run_gumbel(features):
    layer = GumbelTreeLSTM(WIDTH, WIDTH, temperature=0.7).to(features.dtype)
    torch.nn.init.normal_(layer.query)
    trees = layer(features, LENGTHS, noise=gumbel_noise_like(features.new_empty(6, 39, 39)))
    return layer, [trees.states, trees.merge_scores, trees.parents.to(features.dtype)]


def run_child_sum(features):
    layer = ChildSumTreeLSTM(WIDTH, WIDTH, context_width=WIDTH).to(features.dtype)
    parents = (torch.arange(len(features)) - 1).div(3, rounding_mode="floor")
    forest = layer(features, parents, context=features[:1])
    return layer, [forest.states, forest.child_weights]


@pytest.mark.parametrize("run", [run_lstm, run_gumbel, run_child_sum])
@pytest.mark.parametrize(("dtype", "tolerance"), [(torch.float32, 2e-4), (torch.float64, 1e-10)])
@pytest.mark.slow
def test_outputs_and_gradients_agree(run, dtype, tolerance, monkeypatch):
    results = []
    for min_rows in (0, 10**9):
        monkeypatch.setattr(compiled, "MIN_ROWS", min_rows)
        torch.manual_seed(0)
        features = torch.randn(int(LENGTHS.sum()), WIDTH, dtype=dtype, requires_grad=True)
        layer, outputs = run(features)
        loss = sum((output * torch.randn(output.shape, dtype=dtype)).sum() for output in outputs)
        results.append([*outputs, *torch.autograd.grad(loss, [features, *layer.parameters()])])
    assert_close(*results, atol=tolerance, rtol=tolerance)


def test_the_child_sum_layer_keeps_second_derivatives_and_transforms(monkeypatch):
    monkeypatch.setattr(compiled, "MIN_ROWS", 0)
    layer = ChildSumTreeLSTM(2, 3, context_width=2).double()
    features = torch.randn(4, 2, dtype=torch.float64, requires_grad=True)

    def total(features):
        return layer(features, [-1, 0, 0, 2], context=features[:1]).states.square().sum()

    assert torch.autograd.gradgradcheck(total, features)
    assert_close(
        torch.func.grad(total)(features), torch.autograd.grad(total(features), features)[0]
    )


def test_the_fraction_for_tanh_is_close_and_passes_on_nan():
    x = np.array([*np.linspace(-12, 12, 100_001), np.inf, -1e30, np.nan], np.float32)
    activate(found := x.copy(), 0)
    np.testing.assert_allclose(found, np.tanh(x.astype(float)), atol=5e-7, rtol=0)


def test_the_portable_tree_never_reads_a_value_from_its_device():
    """A tensor on the meta device has no values, so any such read would raise."""
    layer = GumbelTreeLSTM(4, 4).to("meta")
    leaves = torch.empty(int(LENGTHS.sum()), 4, device="meta")
    layer(leaves, LENGTHS).states.sum().backward()
    assert layer.query.grad.shape == (4,)
