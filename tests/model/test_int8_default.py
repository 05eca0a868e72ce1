"""The default's own weights in int8, whose states have outliers that random weights lack."""

import json
from pathlib import Path

import numpy as np
import pytest

import treewise
from treewise.nn.compiled import instructions

ROWS = (Path(__file__).parents[1] / "logic" / "working_pairs.jsonl").read_text("utf-8").splitlines()
PAIRS = [(row["premise"], row["hypothesis"]) for row in map(json.loads, ROWS[::12])]


def probabilities(predictions):
    return np.array([list(each.probabilities.values()) for each in predictions])


@pytest.mark.slow
@pytest.mark.skipif(not instructions.available(), reason="this processor takes the plain path")
def test_the_answers_are_near_the_plain_paths_and_ignore_the_batch():
    model = treewise.load(logic=False)
    words = model._predictor.network.transformer
    together = probabilities(model.predict(PAIRS))
    alone = probabilities(model.predict([pair])[0] for pair in PAIRS)
    np.testing.assert_allclose(alone, together, atol=1e-5)
    words.int8 = False
    gaps = np.abs(probabilities(model.predict(PAIRS)) - together).max(axis=1)
    assert 0 < gaps.mean() < 0.02
