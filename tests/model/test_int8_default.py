"""The default's own weights in int8, whose states have outliers that random weights lack."""

import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import torch

import treewise
from treewise.model.batching import collate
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


@pytest.mark.slow
@pytest.mark.skipif(not instructions.available(), reason="this processor takes the plain path")
def test_frozen_layers_in_int8_give_the_plain_paths_gradient():
    predictor = treewise.load()._predictor
    words = predictor.network.transformer
    words.freeze_layers(10)
    texts = [predictor.words(predictor.read(text)) for pair in PAIRS[:4] for text in pair]
    batch, gradients = collate(texts, predictor.vocabulary, n_together=2), []
    for int8 in (True, False):
        words.int8 = int8
        total = words.train()(batch.pieces, len(batch.word_ids))[:, :8].sum()
        gradients += torch.autograd.grad(total, words.encoder.layers[10].widen.weight)
    assert not gradients[0].equal(gradients[1])
    assert torch.cosine_similarity(*(each.flatten() for each in gradients), dim=0) > 0.95


# What systemd's MemoryDenyWriteExecute asks of Linux 6.3 and later.
HARDENED = """
import ctypes, sys
if ctypes.CDLL(None).prctl(65, 1, 0, 0, 0):
    sys.exit(77)
import treewise
pairs = [("A man plays a guitar at the fair.", "Somebody makes music.")] * 40
print(*(treewise.load(name).predict(pairs)[0].label for name in ("default", "fast")))
"""


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="only Linux has this switch")
def test_a_process_that_may_not_run_new_code_still_answers():
    done = subprocess.run([sys.executable, "-c", HARDENED], capture_output=True, text=True)
    if done.returncode == 77:
        pytest.skip("this kernel cannot deny executable memory")
    assert (done.returncode, done.stdout.split()[:1]) == (0, ["entailment"]), done.stderr
