import pytest
import torch
from hypothesis import example, given
from hypothesis import strategies as st
from torch.testing import assert_close

from tests.reference.child_sum import recursive_states
from treewise.nn import ChildSumTreeLSTM

pytestmark = pytest.mark.usefixtures("path")


@st.composite
def forests(draw):
    n_nodes = draw(st.integers(1, 25))
    order = draw(st.permutations(range(n_nodes)))
    parents = [-1] * n_nodes
    for rank, node in enumerate(order):
        parents[node] = draw(st.sampled_from([-1, *order[:rank]]))
    return parents


@given(parents=forests(), attentive=st.booleans(), seed=st.integers(0, 1000))
@example(parents=[-1], attentive=True, seed=0)
@example(parents=[-1, -1, -1], attentive=False, seed=0)
@example(parents=[*range(1, 20), -1], attentive=True, seed=0)
def test_equals_the_recursive_version(parents, attentive, seed):
    torch.manual_seed(seed)
    layer = ChildSumTreeLSTM(3, 4, context_width=2 if attentive else None).double()
    features = torch.randn(len(parents), 3).double().requires_grad_()
    context = torch.randn(parents.count(-1), 2).double().requires_grad_() if attentive else None

    fast = layer(features, torch.tensor(parents), context=context)
    plain = recursive_states(layer, features, parents, context)

    assert_close(fast.states, plain, atol=1e-12, rtol=0)
    assert_close(fast.root_states, plain[torch.tensor(parents) == -1])
    inputs = [features, *layer.parameters(), *([context] if attentive else [])]
    direction = torch.randn_like(plain)
    fast_grads, plain_grads = (
        torch.autograd.grad(states, inputs, direction, materialize_grads=True)
        for states in (fast.states, plain)
    )
    assert_close(fast_grads, plain_grads, atol=1e-11, rtol=0)


@given(parents=forests(), seed=st.integers(0, 1000))
def test_shared_rows_equal_a_row_for_each_node(parents, seed):
    torch.manual_seed(seed)
    layer = ChildSumTreeLSTM(3, 4).double()
    words, rows = torch.randn(5, 3).double().requires_grad_(), torch.randint(5, (len(parents),))
    shared, plain = layer(words, parents, rows=rows).states, layer(words[rows], parents).states
    assert_close(shared, plain)
    inputs, direction = [words, *layer.parameters()], torch.randn_like(plain)
    assert_close(
        *(
            torch.autograd.grad(x, inputs, direction, materialize_grads=True)
            for x in (shared, plain)
        )
    )


@pytest.mark.parametrize("rows", [[0], [0, 3], [0, -1]])
def test_rows_must_be_one_for_each_node_and_exist(rows):
    with pytest.raises(ValueError, match="rows"):
        ChildSumTreeLSTM(3, 4)(torch.randn(3, 3), [-1, 0], rows=rows)


def test_trees_are_numbered_by_their_roots_and_siblings_share_the_attention():
    layer = ChildSumTreeLSTM(3, 4, context_width=2)
    forest = layer(torch.randn(6, 3), [4, -1, 4, 1, -1, 2], context=torch.randn(2, 2))
    assert forest.tree_index.tolist() == [1, 0, 1, 0, 1, 1]
    assert_close(forest.child_weights[[1, 3, 4, 5]], torch.ones(4))
    assert_close(forest.child_weights[[0, 2]].sum(), torch.tensor(1.0))


def test_a_chain_deeper_than_the_recursion_limit():
    layer = ChildSumTreeLSTM(2, 2)
    features = torch.randn(3000, 2, requires_grad=True)
    forest = layer(features, torch.arange(-1, 2999))
    forest.states.sum().backward()
    assert_close(forest.states[-3:], recursive_states(layer, features[-3:], [-1, 0, 1]))
    assert features.grad.isfinite().all()


@pytest.mark.parametrize(
    ("parents", "message"),
    [
        ([-1, 2, 1], "cycle through node [12]"),
        ([0, -1, 1], "cycle through node 0"),
        ([1, 2, 0], "cycle"),
        ([-1, 3, 0], "node 1 has parent 3"),
        ([-1, -2, 0], "node 1 has parent -2"),
        ([-1, 0], "parents as"),
    ],
)
def test_what_is_not_a_forest_is_refused(parents, message):
    with pytest.raises(ValueError, match=message):
        ChildSumTreeLSTM(2, 2)(torch.randn(3, 2), torch.tensor(parents))
