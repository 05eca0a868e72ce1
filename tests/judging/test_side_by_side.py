"""Logic and the network at the same time, against one after the other."""

import sys
from dataclasses import replace

import pytest
import torch

from tests.tiny_transformers import tiny_transformer
from tests.toy import toy_pairs, train_tiny
from treewise.judging import judge
from treewise.model.config import LogicConfig
from treewise.nn.threads import side_by_side


@pytest.fixture(autouse=True)
def _three_cores():
    n_cores, turn = torch.get_num_threads(), sys.getswitchinterval()
    torch.set_num_threads(3)
    yield
    left = torch.get_num_threads(), sys.getswitchinterval()
    torch.set_num_threads(n_cores)
    assert left == (3, turn)


@pytest.mark.slow
def test_the_answers_are_those_of_one_pair_at_a_time(tmp_path, monkeypatch):
    start = tiny_transformer(tmp_path / "start", kind="deberta-v2", head=False)
    settings = {"transformer": str(start), "dev_fraction": 0}
    trained = train_tiny(toy_pairs(), tmp_path / "model", preset="pair-tree", set=settings)
    own = replace(trained._judge, logic=LogicConfig())
    texts = [
        (row["premise"], hypothesis)
        for row in toy_pairs()[:30]
        for hypothesis in (row["hypothesis"], f"Old banks print blue forms. {row['hypothesis']}")
    ]
    pairs = [tuple(map(own.predictor.read, pair)) for pair in texts]
    n_early = []

    def counting(python_work, torch_work):
        n_early.append(len(torch_work))
        return side_by_side(python_work, torch_work)

    monkeypatch.setattr(judge, "side_by_side", counting)
    monkeypatch.setattr(judge, "_EARLY_TOKENS", 100)
    together, alone = own.predict(pairs), [own.predict([pair])[0] for pair in pairs]
    assert n_early[0] > 2
    assert not any(n_early[1:])
    assert {each.source for each in together} == {"logic", "network"}
    for ours, plain in zip(together, alone, strict=True):
        assert (ours.label, ours.reason) == (plain.label, plain.reason)
        assert ours.probabilities == pytest.approx(plain.probabilities, abs=1e-5)


def test_an_error_on_either_side_is_raised():
    for python_work, torch_work in ((lambda: 1 / 0, int), (int, lambda: 1 / 0)):
        with pytest.raises(ZeroDivisionError):
            side_by_side(python_work, [torch_work, int])
