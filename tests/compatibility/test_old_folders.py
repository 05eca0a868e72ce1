"""Folders that a release saved, with the answers that it gave. Never make these again."""

import json
import shutil
from pathlib import Path

import pytest
import torch

import treewise

FORMAT_1, FORMAT_2 = (Path(__file__).with_name(f"format-{number}") for number in (1, 2))
EXPECTED = json.loads((FORMAT_1 / "expected.json").read_text("utf-8"))
PAIRS, MODELS = EXPECTED["pairs"], EXPECTED["models"]


@pytest.mark.parametrize("name", MODELS)
def test_a_folder_gives_the_answers_that_it_gave(name):
    model, expected = treewise.load(FORMAT_1 / name, logic=False), MODELS[name]
    for prediction, probabilities in zip(
        model.predict(PAIRS), expected["probabilities"], strict=True
    ):
        assert prediction.probabilities == pytest.approx(probabilities, abs=1e-4)
    assert model.encode([PAIRS[1][0]])[0].tolist() == pytest.approx(expected["vector"], abs=1e-5)
    trees = model.parse([premise for premise, _ in PAIRS])
    assert [tree.to_brackets() for tree in trees] == expected["trees"]


def test_a_folder_keeps_its_calibration():
    (prediction,) = treewise.load(FORMAT_1 / "latent").predict(PAIRS[:1])
    assert prediction.source == "logic"
    assert prediction.probabilities == pytest.approx(MODELS["latent"]["proved"])


@pytest.mark.skipif(
    not torch.backends.cpu.get_cpu_capability().startswith("AVX"),
    reason="these checkpoints resume only on the kind of processor that made them",
)
@pytest.mark.parametrize("name", MODELS)
def test_a_checkpoint_resumes(name, tmp_path):
    folder = shutil.copytree(FORMAT_1 / name, tmp_path / name)
    before = (folder / "metrics.jsonl").read_text().splitlines()
    options = MODELS[name]["training"]
    treewise.train(FORMAT_1 / "pairs.jsonl", output=folder, epochs=3, resume=True, **options)
    assert (folder / "metrics.jsonl").read_text().splitlines()[:-1] == before


@pytest.mark.parametrize(("task", "examples"), [("nli", PAIRS), ("mood", [p for p, _ in PAIRS])])
def test_each_task_of_a_format_2_folder_gives_the_answers_that_it_gave(task, examples):
    expected = json.loads((FORMAT_2 / "expected.json").read_text("utf-8"))[task]
    predictions = treewise.load(FORMAT_2 / "pair-tree", task=task).predict(examples)
    for prediction, probabilities in zip(predictions, expected, strict=True):
        assert prediction.probabilities == pytest.approx(probabilities, abs=1e-3)
