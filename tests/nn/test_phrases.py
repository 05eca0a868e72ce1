import torch
from torch.testing import assert_close

from treewise.nn import GumbelTreeLSTM
from treewise.nn.phrases import NodeHead


def test_a_word_attends_over_just_the_nodes_that_hold_it():
    torch.manual_seed(0)
    lengths, head = torch.tensor([5, 1, 8]), NodeHead(6, 4)
    vectors = torch.randn(int(lengths.sum()), 6)
    nodes = GumbelTreeLSTM(6, 6).eval()(vectors, lengths)
    outputs, parents = head.score_and_label(nodes.states), nodes.parents.tolist()
    expected = []
    for leaf in (row for row in range(len(parents)) if row not in parents):
        path = [leaf]
        while parents[path[-1]] >= 0:
            path.append(parents[path[-1]])
        expected.append(outputs[path, 0].softmax(dim=0) @ outputs[path, 1:])
    assert_close(head(vectors, nodes), torch.stack(expected))
