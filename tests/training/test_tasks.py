"""Several data sets on one encoder."""

import json

import pytest

import treewise
from tests.toy import TINY, toy_pairs, train_tiny, write_jsonl
from treewise.errors import ConfigError
from treewise.training.trainer import Trainer

MOODS = [
    {"text": f"The {thing} was {word}.", "label": label}
    for thing in ("film", "soup", "room", "trip", "book", "game")
    for word, label in [("fine", "good"), ("great", "good"), ("dull", "bad"), ("awful", "bad")]
]
TASKS = {"nli": toy_pairs(), "mood": MOODS}
QUICK = {"learning_rate": 0.01, "dropout": 0, "input_dropout": 0, "decay_factor": 1, "patience": 99}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    path = tmp_path_factory.mktemp("models") / "tasks"
    train_tiny(TASKS, path, dev=TASKS, epochs=12, set=QUICK)
    return path


def test_each_task_learns_its_own_labels_on_one_encoder(folder):
    first, mood = treewise.load(folder), treewise.load(folder, task="mood")
    assert (first.tasks, first.n_texts, mood.n_texts) == (("nli", "mood"), 2, 1)
    assert first.evaluate(toy_pairs()).accuracy > 0.9
    assert mood.evaluate(MOODS).accuracy > 0.9
    assert (first.encode(["A dog runs."]) == mood.encode(["A dog runs."])).all()


def test_a_copy_keeps_every_task(folder, tmp_path):
    treewise.load(folder, task="mood").save(tmp_path)
    assert treewise.load(tmp_path).tasks == ("mood", "nli")
    pairs = [("A dog runs.", "No dog runs.")]
    assert treewise.load(tmp_path, task="nli").predict(pairs) == treewise.load(folder).predict(
        pairs
    )


def test_an_unknown_task_is_named(folder):
    with pytest.raises(ConfigError, match="no task 'tone'; it has nli, mood"):
        treewise.load(folder, task="tone")


def test_a_weight_sets_how_often_an_epoch_meets_a_row(tmp_path, monkeypatch):
    seen, step = {"nli": 0, "mood": 0}, Trainer._step

    def count(self, predictor, batch, epoch):
        seen[predictor.config.task] += len(batch)
        return step(self, predictor, batch, epoch)

    monkeypatch.setattr(Trainer, "_step", count)
    train_tiny(TASKS, tmp_path, dev=TASKS, set={"task_weights": {"nli": 0.5, "mood": 2.5}})
    assert seen == {"nli": len(toy_pairs()) / 2, "mood": 2.5 * len(MOODS)}


def test_the_command_trains_and_chooses_tasks(run, pairs_file, tmp_path):
    moods, output = write_jsonl(tmp_path / "moods.jsonl", MOODS), tmp_path / "model"
    files = ["--train", f"{pairs_file}::task=nli", "--train", f"{moods}::task=mood"]
    settings = [f"--set={key}={value}" for key, value in TINY.items()]
    assert run("train", *files, *settings, "--epochs", 1, "--output", output).status == 0
    answer = run("predict", "--model", output, "--task", "mood", "It was fine.", "--json")
    assert json.loads(answer.out)["probabilities"].keys() == {"good", "bad"}
