import pytest
import torch

from treewise.nn import BeamTree
from treewise.syntax.latent import merges_from_parents

WIDTH = 4


def make_layer(beam_size, seed=0):
    torch.manual_seed(seed)
    layer = BeamTree(WIDTH, 6, beam_size=beam_size).double().eval()
    with torch.no_grad():
        layer.scorer.score[-1].weight.mul_(20)  # or the tie-break would rival the scores
    return layer


def make_leaves(lengths):
    return torch.randn(sum(lengths), WIDTH, dtype=torch.float64, requires_grad=True)


def extensions(layer, total, forest, states):
    """Every merge of one forest, recomputing every score."""
    pairs = torch.stack([torch.stack(states[i : i + 2]) for i in range(len(states) - 1)])
    parents = layer.cell(pairs)
    for i, log_probability in enumerate(layer.scorer(pairs).log_softmax(0)):
        merged = (*forest[:i], forest[i : i + 2], *forest[i + 2 :])
        yield total + log_probability, merged, [*states[:i], parents[i], *states[i + 2 :]]


def best_of_each(found):
    """The likeliest way to each forest, likeliest first."""
    best = {}
    for each in sorted(found, key=lambda each: -each[0].item()):
        best.setdefault(each[1], each)
    return list(best.values())


def start(layer, leaves):
    return leaves.new_zeros(()), tuple(range(len(leaves))), list(layer.leaf(leaves))


def exhaustive_search(layer, leaves):
    found = [start(layer, leaves)]
    for _ in leaves[1:]:
        found = [new for each in found for new in extensions(layer, *each)]
    return best_of_each(found)


def plain_beam_search(layer, leaves):
    found = [start(layer, leaves)]
    for _ in leaves[1:]:
        found = best_of_each(new for each in found for new in extensions(layer, *each))
        found = found[: layer.beam_size]
    return found


def mixture(found):
    weights = torch.stack([total for total, _, _ in found]).softmax(0)
    return weights @ torch.stack([root for _, _, (root,) in found])


def trees_of(nodes):
    for index in range(nodes.n_trees):
        own = (nodes.tree_index == index).nonzero()[:, 0]
        built = list(range((len(own) + 1) // 2))
        for left, right in merges_from_parents((nodes.parents[own] - own[0]).tolist()):
            built.append((built[left], built[right]))
        yield built[-1]


def assert_agrees(layer, lengths, search):
    leaves = make_leaves(lengths)
    nodes = layer(leaves, torch.tensor(lengths))
    found = [search(layer, each) for each in leaves.split(lengths)]
    expected = torch.stack([mixture(each) for each in found])
    torch.testing.assert_close(nodes.root_states, expected)
    assert list(trees_of(nodes)) == [each[0][1][0] for each in found]

    probe, inputs = torch.randn_like(expected), [leaves, *layer.parameters()]
    ours, theirs = (torch.autograd.grad(x, inputs, probe) for x in (nodes.root_states, expected))
    torch.testing.assert_close(ours, theirs)
    assert all(gradient.abs().sum() > 1e-6 for gradient in ours)


@pytest.mark.parametrize("training", [False, True])
def test_a_beam_with_room_for_every_forest_is_exhaustive_search(training):
    # Six leaves have 42 trees, and as many forests of two.
    assert_agrees(make_layer(42).train(training), [3, 6, 1, 5, 2, 4], exhaustive_search)


@pytest.mark.parametrize("beam_size", [2, 3, 5])
@pytest.mark.parametrize("seed", range(2))
def test_a_narrow_beam_is_plain_beam_search(beam_size, seed):
    assert_agrees(make_layer(beam_size, seed), [7, 14, 1, 2, 14, 3, 9], plain_beam_search)


def test_the_nodes_are_those_of_the_likeliest_tree_with_their_gradients():
    layer, leaves = make_layer(3), make_leaves([8])
    nodes = layer(leaves, torch.tensor([8]))
    states, scores = list(layer.leaf(leaves)), [0.0] * 8
    for left, right in merges_from_parents(nodes.parents.tolist()):
        children = torch.stack([states[left], states[right]])[None]
        states.append(layer.cell(children)[0])
        scores.append(layer.scorer(children).item())
    expected = torch.stack([*states[:-1], mixture(plain_beam_search(layer, leaves))])
    torch.testing.assert_close(nodes.states, expected)
    assert nodes.merge_scores.tolist() == pytest.approx(scores)
    probe, inputs = torch.randn_like(expected), [leaves, *layer.parameters()]
    torch.testing.assert_close(
        *(torch.autograd.grad(x, inputs, probe) for x in (nodes.states, expected))
    )


def test_inference_and_padding_change_nothing():
    layer, lengths = make_layer(5), [4, 9, 1]
    leaves = make_leaves(lengths)
    expected = layer(leaves, torch.tensor(lengths))
    padded = torch.nn.utils.rnn.pad_sequence(leaves.split(lengths), True, torch.nan)
    with torch.inference_mode():
        found = layer(padded, lengths)
    torch.testing.assert_close(vars(found), vars(expected))


@torch.no_grad()
def test_equal_merges_are_settled_alike_in_any_batch():
    layer, lengths = make_layer(5).float(), [12, 3, 20, 7, 12]
    leaves = torch.randn(2, WIDTH)[torch.arange(sum(lengths)) // 5 % 2]
    together = layer(leaves, lengths)
    alone = [layer(each, [len(each)]) for each in leaves.split(lengths)]
    assert list(trees_of(together)) == [next(trees_of(each)) for each in alone]
    torch.testing.assert_close(together.root_states, torch.cat([x.root_states for x in alone]))


@torch.no_grad()
def test_training_samples_its_trees():
    layer, leaves = BeamTree(WIDTH, 6), torch.randn(12, WIDTH)
    assert len({next(trees_of(layer(leaves, [12]))) for _ in range(5)}) > 1


@torch.no_grad()
def test_the_cell_and_the_scorer_run_a_linear_number_of_times():
    layer, counts = make_layer(3), {}
    for module in (layer.cell, layer.scorer):
        counts[module] = []
        module.register_forward_hook(lambda module, _, output: counts[module].append(len(output)))
    layer(make_leaves([60]), [60])
    assert 59 <= sum(counts[layer.cell]) <= 3 * 59
    assert sum(counts[layer.scorer]) <= (2 * 3 + 1) * 59


@pytest.mark.parametrize("lengths", [[1], [1, 1], [2]])
def test_sequences_with_no_choice_have_a_gradient(lengths):
    leaves = make_leaves(lengths)
    make_layer(3)(leaves, lengths).root_states[:, 0].sum().backward()
    assert leaves.grad.abs().sum(1).min() > 0


@pytest.mark.parametrize("training", [False, True])
@pytest.mark.parametrize("length", [2, 3, 5])
def test_a_leaf_that_is_not_a_number_spoils_its_own_states_only(training, length):
    lengths = [9, length, 4]
    layer, leaves = make_layer(3).train(training), make_leaves(lengths).detach()
    leaves[10] = torch.nan
    nodes = layer(leaves, lengths)
    assert nodes.root_states.isnan().any(1).tolist() == [False, True, False]
    is_root = nodes.parents < 0
    assert nodes.tree_index[is_root].tolist() == [0, 1, 2]
    assert (is_root | (nodes.parents > torch.arange(len(is_root)))).all()
    nodes.root_states.sum().backward()


def test_autocast_leaves_the_search_in_full_precision():
    layer = make_layer(3).float().train()
    with torch.autocast("cpu", torch.bfloat16):
        roots = layer(torch.randn(9, WIDTH), [5, 4]).root_states
    roots[:, 0].sum().backward()
    assert roots.dtype == torch.float32
    assert all(weight.grad.isfinite().all() for weight in layer.parameters())


def test_bad_arguments_are_named():
    with pytest.raises(ValueError, match="beam_size"):
        BeamTree(WIDTH, 6, beam_size=0)
    with pytest.raises(ValueError, match="do not match the lengths"):
        make_layer(2)(make_leaves([3]), [4])
