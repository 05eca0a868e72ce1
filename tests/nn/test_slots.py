"""Each flat, padding-free slot against a plain version that takes one sentence."""

import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from torch import nn
from torch.testing import assert_close

from treewise.nn import Composition
from treewise.nn.classifier import match
from treewise.nn.embedding import WordEmbedding
from treewise.nn.leaves import BiLSTMLeaves, GRULeaves, LSTMLeaves
from treewise.nn.pooling import MeanPooling, MultiHopAttention, StructuralAttention

batch_lengths = st.lists(st.integers(1, 7), min_size=1, max_size=5)


def torch_lstm(leaves, sentence):
    """The h and c after each word, from torch's own cell, whose last two gates are swapped."""
    width = leaves.output_width
    cell = nn.LSTMCell(sentence.shape[1], width)
    order = torch.arange(4 * width).view(4, width)[[0, 1, 3, 2]].flatten()
    cell.weight_ih.data = leaves.from_input.weight[order]
    cell.weight_hh.data = leaves.from_hidden.weight[order]
    cell.bias_ih.data = leaves.from_input.bias[order]
    cell.bias_hh.data.zero_()
    steps = [None]
    for word in sentence:
        steps.append(cell(word, steps[-1]))
    return torch.stack([torch.stack(step) for step in steps[1:]], dim=1)


@given(batch_lengths)
def test_lstm_leaves(lengths):
    leaves, vectors = LSTMLeaves(3, 4), torch.randn(sum(lengths), 3)
    result = leaves(vectors, torch.tensor(lengths))
    plain = [torch_lstm(leaves, sentence) for sentence in vectors.split(lengths)]
    assert_close(torch.stack([result.states, result.cells]), torch.cat(plain, dim=1))
    assert_close(result.final_states, torch.stack([states[0, -1] for states in plain]))


@given(batch_lengths)
def test_bilstm_leaves(lengths):
    leaves, vectors = BiLSTMLeaves(3, 5), torch.randn(sum(lengths), 3)
    result = leaves(vectors, torch.tensor(lengths))
    states = torch.stack([result.states, result.cells]).split(lengths, dim=1)
    for index, sentence in enumerate(vectors.split(lengths)):
        rightward = torch_lstm(leaves.rightward, sentence)
        leftward = torch_lstm(leaves.leftward, sentence.flip(0)).flip(1)
        assert_close(states[index], torch.cat([rightward, leftward], dim=2))
        assert_close(result.final_states[index], torch.cat([rightward[0, -1], leftward[0, 0]]))


@pytest.mark.parametrize("kind", [LSTMLeaves, BiLSTMLeaves])
@given(batch_lengths)
def test_leaves_that_project_each_word_once(kind, lengths):
    leaves, vectors, rows = kind(3, 5), torch.randn(4, 3), torch.randint(4, (sum(lengths),))
    once = leaves.from_words(vectors, rows, torch.tensor(lengths))
    assert_close(vars(once), vars(leaves(vectors[rows], torch.tensor(lengths))))


@given(batch_lengths)
def test_gru_leaves(lengths):
    leaves, vectors = GRULeaves(3, 4), torch.randn(sum(lengths), 3)
    plain = torch.cat([leaves.gru(sentence)[0] for sentence in vectors.split(lengths)])
    assert_close(leaves(vectors, torch.tensor(lengths)).states, plain)


def plain_multi_hop(pooling, states):
    hops = pooling.score(states).softmax(0).T @ states
    return torch.cat([(h @ w).tanh() for h, w in zip(hops, pooling.projections, strict=True)])


@pytest.mark.parametrize(
    ("pooling", "plain"),
    [
        (MeanPooling(4), lambda _, states: states.mean(0)),
        (StructuralAttention(4), lambda p, states: p.score(states)[:, 0].softmax(0) @ states),
        (MultiHopAttention(4, n_hops=3, hop_width=2, dropout=0), plain_multi_hop),
    ],
)
@given(lengths=batch_lengths)
def test_pooling(pooling, plain, lengths):
    states = torch.randn(sum(lengths), 4, requires_grad=True)
    nodes = Composition(
        states=states,
        root_states=states[: len(lengths)],
        tree_index=torch.repeat_interleave(torch.tensor(lengths)),
        parents=torch.full((sum(lengths),), -1),
    )
    fast = pooling(nodes).vectors
    expected = torch.stack([plain(pooling, tree) for tree in states.split(lengths)])
    assert_close(fast, expected)
    assert fast.shape[1] == pooling.output_width
    assert_close(*(torch.autograd.grad(x.square().sum(), states) for x in (fast, expected)))


@pytest.mark.parametrize(
    ("matching", "features"),
    [
        ("concatenation", [1, 2, 4, 1, 3, 1, 4, 2]),
        ("symmetric", [5, 3, 3, 1, 4, 2]),
        ("mean-distance", [3, 1, 4, 2, 2]),
    ],
)
def test_matching(matching, features):
    assert match(matching, torch.tensor([[[1.0, 2.0], [4.0, 1.0]]])).tolist() == [features]


def test_frozen_vectors_are_within_half_a_step_and_only_tuned_ones_learn():
    embedding = WordEmbedding(n_tuned=2, n_frozen=3, width=50)
    vectors = torch.randn(3, 50) * torch.tensor([[100.0], [0.01], [0.0]])
    embedding.set_frozen(vectors)
    found = embedding(torch.tensor([2, 3, 4, 1, 1]))
    half_step = vectors.abs().amax(1, keepdim=True) / 254
    assert ((found[:3] - vectors).abs() <= 1.001 * half_step).all()
    found.sum().backward()
    assert embedding.tuned.grad[:, 0].tolist() == [0, 2]
