"""Data frames, other iterables and hub ids."""

import shutil

import pandas as pd
import pytest
from huggingface_hub import constants

import treewise
from tests.toy import toy_pairs, train_tiny
from treewise.errors import InputError, ModelError

ROWS = toy_pairs()[:6]
PAIRS = [(row["premise"], row["hypothesis"]) for row in ROWS]


@pytest.fixture(scope="module")
def model(tiny_folder):
    return treewise.load(tiny_folder)


def test_examples_come_from_a_frame_or_any_iterable(model):
    frame = pd.DataFrame(ROWS)
    for examples in (
        frame[["label", "hypothesis", "premise"]],
        pd.DataFrame(PAIRS, columns=["old", "new"]),
        frame[["premise", "hypothesis"]].to_numpy(),
        zip(frame.premise, frame.hypothesis, strict=True),
        iter(ROWS),
    ):
        assert model.predict(examples) == model.predict(PAIRS)
    assert (model.encode(frame[["premise"]]) == model.encode(frame.premise)).all()


def test_an_unclear_frame_or_a_gap_is_refused(model):
    with pytest.raises(InputError, match="which of a, b, c hold the premise and hypothesis"):
        model.predict(pd.DataFrame([("x", "y", "z")], columns=list("abc")))
    with pytest.raises(InputError, match="item 1: expected text, not None"):
        model.predict(pd.DataFrame([("x", "y"), ("x", None)]))
    with pytest.raises(InputError, match="item 1: the row has no label"):
        model.evaluate(pd.DataFrame([ROWS[0], ROWS[1] | {"label": None}]))


def test_training_and_scoring_take_what_a_file_would_hold(model, pairs_file, tmp_path):
    frame = pd.DataFrame(toy_pairs())
    assert model.evaluate(frame) == model.evaluate(pairs_file)
    for name, data in [("frame", frame), ("tuples", frame.itertuples(index=False))]:
        assert train_tiny(data, tmp_path / name, epochs=2).predict(PAIRS) == model.predict(PAIRS)


def test_a_hub_id_is_looked_up_unless_it_could_be_a_path(model, tiny_folder, tmp_path, monkeypatch):
    repository, commit = tmp_path / "models--someone--tiny", "0" * 40
    shutil.copytree(tiny_folder, repository / "snapshots" / commit)
    (repository / "refs").mkdir()
    (repository / "refs" / "main").write_text(commit)
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path))
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", True)
    monkeypatch.chdir(tmp_path)

    assert treewise.load("someone/tiny").predict(PAIRS) == model.predict(PAIRS)
    with pytest.raises(ModelError, match="no folder, and the hub did not give it"):
        treewise.load("someone/tiny@v2")
    (tmp_path / "someone").mkdir()
    with pytest.raises(ModelError, match="no such model folder"):
        treewise.load("someone/tiny")
