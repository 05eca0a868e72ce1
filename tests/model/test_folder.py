import json
import os
import shutil

import pytest

import treewise
from treewise.errors import ModelError, OutputError

PAIRS = [("A dog runs.", "No dog runs."), ("Zebras graze.", "Animals eat.")]


@pytest.fixture
def folder(tiny_folder, tmp_path):
    return shutil.copytree(tiny_folder, tmp_path / "model")


def snapshot(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def test_a_saved_copy_answers_the_same(tiny_folder, tmp_path):
    model = treewise.load(tiny_folder)
    model.save(tmp_path / "a/b")
    names = ["README.md", "config.json", "model.safetensors", "vocabulary.json"]
    assert snapshot(tmp_path / "a/b") == {name: snapshot(tiny_folder)[name] for name in names}
    assert treewise.load(tmp_path / "a/b").predict(PAIRS) == model.predict(PAIRS)


def test_overwriting_must_be_asked_for_and_keeps_the_users_files(folder):
    (folder / "notes.txt").write_text("mine")
    with pytest.raises(OutputError, match="--overwrite"):
        treewise.load().save(folder)
    treewise.load().save(folder, overwrite=True)
    assert treewise.load(folder).width == treewise.load().width
    assert (folder / "notes.txt").read_text() == "mine"
    assert not (folder / "checkpoint.safetensors").exists()


def test_a_folder_that_is_no_model_is_never_overwritten(tiny_folder, tmp_path):
    (tmp_path / "README.md").write_text("mine")
    with pytest.raises(OutputError, match="not a model"):
        treewise.load(tiny_folder).save(tmp_path, overwrite=True)
    assert snapshot(tmp_path) == {"README.md": b"mine"}


def test_a_full_disk_leaves_the_earlier_model(folder, monkeypatch):
    before, n_calls = snapshot(folder), iter(range(9))

    def fsync(_):
        if next(n_calls) == 2:
            raise OSError(28, "No space left on device")

    monkeypatch.setattr(os, "fsync", fsync)
    with pytest.raises(OutputError, match="No space"):
        treewise.load().save(folder, overwrite=True)
    assert snapshot(folder) == before


@pytest.mark.parametrize(
    ("name", "change", "message"),
    [
        ("config.json", {"format_version": 2}, "upgrade treewise"),
        ("config.json", {"surprise": 1}, "surprise"),
        ("config.json", {"labels": ["a", "b"]}, "does not match"),
        ("config.json", {"network": {"hidden_width": 10**6}}, "does not match"),
        ("vocabulary.json", {"tuned": ["x"]}, "different models"),
    ],
)
def test_a_mismatched_folder(folder, name, change, message):
    (folder / name).write_text(json.dumps(json.loads((folder / name).read_text()) | change))
    with pytest.raises(ModelError, match=message):
        treewise.load(folder)


@pytest.mark.parametrize("name", ["config.json", "vocabulary.json", "model.safetensors"])
def test_a_truncated_or_missing_file_is_named(folder, name):
    (folder / name).write_bytes((folder / name).read_bytes()[:-20])
    with pytest.raises(ModelError, match=name):
        treewise.load(folder)
    (folder / name).unlink()
    with pytest.raises(ModelError, match=name):
        treewise.load(folder)
