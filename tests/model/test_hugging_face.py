"""Other people's models, and the hub's refusals."""

import json
from types import SimpleNamespace

import huggingface_hub
import pytest
import torch
from huggingface_hub import errors

import treewise
from tests.tiny_transformers import tiny_transformer
from treewise.errors import ModelError
from treewise.judging.fallback import TransformerFallback
from treewise.model.hub import explain_failure
from treewise.training.transformers import fetch_transformer


def as_fallback(name):
    return TransformerFallback(name, torch.device("cpu"))


def as_leaves(name):
    return fetch_transformer(name, together=False)


both_loaders = pytest.mark.parametrize("load", [as_fallback, as_leaves])


def change(path, **keys):
    path.write_text(json.dumps(json.loads(path.read_text()) | keys))


@both_loaders
@pytest.mark.parametrize(
    "keys",
    [
        {"model_type": "own", "auto_map": {"AutoConfig": "own.Config"}},
        {"auto_map": {"AutoModel": "own.Model"}},
        {"_attn_implementation_internal": "owner/kernel"},
    ],
)
def test_custom_code_is_refused_without_a_question(tmp_path, monkeypatch, load, keys):
    folder = tiny_transformer(tmp_path)
    change(folder / "config.json", **keys)
    (folder / "own.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')")
    monkeypatch.setattr("builtins.input", lambda _: "y")
    monkeypatch.setattr(huggingface_hub.constants, "HF_HUB_OFFLINE", True)
    with pytest.raises(ModelError, match="custom code"):
        load(str(folder))
    assert not (tmp_path / "ran").exists()


def remove_tokeniser(folder):
    for path in [*folder.glob("*token*"), folder / "vocab.txt"]:
        path.unlink()


def cut_off(name):
    return lambda folder: (folder / name).write_bytes((folder / name).read_bytes()[:-40])


@both_loaders
@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (remove_tokeniser, "tokeniser"),
        (cut_off("tokenizer.json"), "its tokeniser"),
        (cut_off("model.safetensors"), "its weights"),
        (cut_off("config.json"), "not a valid JSON"),
        (lambda folder: (folder / "model.safetensors").unlink(), "model.safetensors"),
        (lambda folder: change(folder / "config.json", num_hidden_layers=2), r"no .*layer\.1"),
        (lambda folder: change(folder / "config.json", intermediate_size=4), "fits its config"),
        (lambda folder: change(folder / "config.json", vocab_size=6), "another model's"),
    ],
)
def test_a_damaged_folder_is_refused_by_name(tmp_path, load, damage, message):
    damage(tiny_transformer(tmp_path))
    with pytest.raises(ModelError, match=f"cannot load the .*{message}"):
        load(str(tmp_path))


def test_an_encoder_without_a_head_gives_leaves_but_is_no_fallback(tmp_path):
    name = str(tiny_transformer(tmp_path, kind="roberta", head=False))
    assert as_leaves(name)[2].pieces.max_pieces == 38
    with pytest.raises(ModelError, match="no classifier"):
        as_fallback(name)


def test_leaves_without_a_window_take_the_usual_one(tmp_path):
    _, _, vocabulary = as_leaves(str(tiny_transformer(tmp_path, kind="xlnet")))
    assert vocabulary.pieces.max_pieces == 512


@pytest.mark.parametrize(
    ("kind", "advice"),
    [
        (errors.GatedRepoError, "gated; accept its terms"),
        (errors.RepositoryNotFoundError, "no public model has that name"),
        (errors.RevisionNotFoundError, "no such branch, tag or commit"),
        (errors.LocalEntryNotFoundError, "cannot be reached"),
        (errors.EntryNotFoundError, "as --fallback"),
        (errors.HfHubHTTPError, "refused access"),
    ],
)
def test_a_refusal_by_the_hub_says_what_to_do(monkeypatch, kind, advice):
    error = kind.__new__(kind, "401 Client Error.")  # the constructors differ between versions
    error.response = SimpleNamespace(status_code=401)

    def download(*_, **__):
        raise error

    monkeypatch.setattr(huggingface_hub, "hf_hub_download", download)
    with pytest.raises(ModelError, match=advice):
        treewise.load("owner/name@draft")
    wrapped = OSError("as transformers raises it")
    wrapped.__cause__ = error
    assert advice in explain_failure(wrapped)
