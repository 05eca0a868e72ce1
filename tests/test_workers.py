"""A model in other processes."""

import copy
import pickle
import shutil
from pathlib import Path

import pandas as pd
import pytest

import treewise
from benchmarks.workers import local_cluster
from tests.toy import toy_pairs

PAIRS = [(row["premise"], row["hypothesis"]) for row in toy_pairs()[:12]]


def test_a_pickled_model_needs_no_folder(tiny_folder, tmp_path):
    model = treewise.load(shutil.copytree(tiny_folder, tmp_path / "model"), max_tokens=20)
    expected, sent = model.predict(PAIRS), pickle.dumps(model)
    shutil.rmtree(tmp_path / "model")
    received = pickle.loads(sent)
    assert received.predict(PAIRS) == expected
    assert received.max_tokens == copy.copy(model).max_tokens == 20
    assert copy.deepcopy(model).predict(PAIRS) == expected


@pytest.mark.slow
def test_a_pickled_model_keeps_its_facts_and_options():
    pairs = [*PAIRS, ("Ann has a zorb.", "Ann has a laptop.")]
    model = treewise.load(facts=["a zorb is a kind of laptop"], min_confidence=0.8)
    expected = model.predict(pairs)
    assert (expected[-1].label, expected[-1].source) == ("entailment", "logic")
    assert pickle.loads(pickle.dumps(model)).predict(pairs) == expected


@pytest.mark.slow
def test_a_pickled_model_keeps_its_task():
    model = treewise.load(
        Path(__file__).with_name("compatibility") / "format-2/pair-tree", task="mood"
    )
    received = pickle.loads(pickle.dumps(model))
    texts = [premise for premise, _ in PAIRS]
    assert (received.tasks, received.predict(texts)) == (("mood", "nli"), model.predict(texts))


@pytest.mark.slow
def test_ray_workers_give_the_answers_of_one_process(tmp_path, monkeypatch):
    rows = pd.DataFrame(PAIRS, columns=["premise", "hypothesis"])
    rows = rows.assign(source=rows["premise"], claim=rows["hypothesis"]).reset_index()
    rows.to_parquet(tmp_path / "rows.parquet")
    with local_cluster():
        from examples import ray_data

        monkeypatch.setattr(ray_data, "ROWS_AT_ONCE", 4)
        for job, n_workers in (("predict", 2), ("check", 1)):
            ray_data.main(job, tmp_path / "rows.parquet", tmp_path / job, "fast", n_workers)

    model = treewise.load("fast")
    predicted, checked = (
        pd.read_parquet(tmp_path / job).sort_values("index") for job in ("predict", "check")
    )
    predictions, checks = model.predict(PAIRS), [model.check(*pair) for pair in PAIRS]
    assert list(predicted["prediction"]) == [each.label for each in predictions]
    assert list(checked["verdict"]) == [each.verdict for each in checks]
    assert list(predicted["confidence"]) == pytest.approx(
        [each.confidence for each in predictions], abs=1e-5
    )
