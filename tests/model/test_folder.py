import json
import os
import shutil
from contextlib import suppress

import pytest
import torch
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import treewise
from treewise.errors import ModelError, OutputError

NEEDED = ["config.json", "vocabulary.json", "model.safetensors"]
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
        treewise.load("fast").save(folder)
    treewise.load("fast").save(folder, overwrite=True)
    assert treewise.load(folder).width == treewise.load("fast").width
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
        treewise.load("fast").save(folder, overwrite=True)
    assert snapshot(folder) == before


@pytest.mark.parametrize(
    ("name", "change", "message"),
    [
        ("config.json", {"format_version": 4}, "upgrade treewise"),
        ("config.json", {"surprise": 1}, "surprise"),
        ("config.json", {"labels": ["a", "b"]}, "does not match"),
        ("config.json", {"network": {"hidden_width": 10**6}}, "does not match"),
        ("config.json", {"parser": "../other", "network": {"polarity": True}}, "not a path"),
        ("config.json", {"transformer": {"auto_map": {"AutoModel": "evil.Model"}}}, "outside"),
        ("config.json", {"transformer": {"attn_implementation": "some/kernel"}}, "outside"),
        ("config.json", {"transformer": {"text_config": {"_name_or_path": "/"}}}, "outside"),
        ("config.json", {"transformer": {"num_hidden_layers": 10**9}}, "is over"),
        ("vocabulary.json", {"tuned": ["x"]}, "different models"),
    ],
)
def test_a_mismatched_folder(folder, name, change, message):
    (folder / name).write_text(json.dumps(json.loads((folder / name).read_text()) | change))
    with pytest.raises(ModelError, match=message):
        treewise.load(folder)


@pytest.mark.parametrize("name", NEEDED)
def test_a_truncated_or_missing_file_is_named(folder, name):
    (folder / name).write_bytes((folder / name).read_bytes()[:-20])
    with pytest.raises(ModelError, match=name):
        treewise.load(folder)
    (folder / name).unlink()
    with pytest.raises(ModelError, match=name):
        treewise.load(folder)


def test_a_folder_of_links_opens_but_a_lone_card_may_not_lead_out(folder, tmp_path, write):
    (cache := tmp_path / "cache").mkdir()
    for path in folder.iterdir():
        (cache / path.name).symlink_to(path)
    assert treewise.load(cache).predict(PAIRS) == treewise.load(folder).predict(PAIRS)
    (folder / "README.md").unlink()
    (folder / "README.md").symlink_to(write("private.txt", "mine"))
    with pytest.raises(ModelError, match="outside the model"):
        treewise.load(folder)


def test_a_pipe_in_a_files_place_is_not_waited_for(folder):
    (folder / "config.json").unlink()
    os.mkfifo(folder / "config.json")
    with pytest.raises(ModelError, match="not a plain file"):
        treewise.load(folder)


def test_a_pickle_in_the_weights_place_is_not_run(folder, tmp_path):
    class Trap:
        def __reduce__(self):
            return os.mkdir, (str(tmp_path / "sprung"),)

    torch.save(Trap(), folder / "model.safetensors")
    with pytest.raises(ModelError, match="damaged"):
        treewise.load(folder)
    assert not (tmp_path / "sprung").exists()


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(name=st.sampled_from(NEEDED), place=st.integers(0, 1500), patch=st.binary(max_size=4))
def test_a_corrupted_folder_opens_or_gives_our_own_error(tiny_folder, folder, name, place, patch):
    whole = (tiny_folder / name).read_bytes()
    place %= len(whole)
    (folder / name).write_bytes(whole[:place] + patch + whole[place + len(patch) :])
    with suppress(ModelError):
        assert len(treewise.load(folder).labels) == 3
    (folder / name).write_bytes(whole)
