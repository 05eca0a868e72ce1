"""Starting from a trained model or a transformer, and polarity as an input."""

import shutil

import pytest
import torch
from torch.testing import assert_close

import treewise
from tests.toy import toy_pairs, train_tiny
from treewise.errors import ConfigError, TrainingError
from treewise.model.folder import read_tensors

ROWS = toy_pairs()
TEXTS = ["A small dog runs.", "No zebra waits."]
STILL = {"learning_rate": 1e-9, "dev_fraction": 0}


def start_from(base, rows, output, **options):
    settings = STILL | options.pop("set", {})
    return treewise.train(rows, output=output, init_from=base, epochs=1, set=settings, **options)


def test_a_model_starts_with_the_encoder_and_the_shared_labels_of_another(tiny_folder, tmp_path):
    rows = [row | {"label": row["label"].replace("neutral", "other")} for row in ROWS]
    model, base = start_from(tiny_folder, rows, tmp_path), treewise.load(tiny_folder)
    assert_close(model.encode(TEXTS), base.encode(TEXTS), atol=5e-3, rtol=0)
    old, new = (read_tensors(f / "model.safetensors")[0] for f in (tiny_folder, tmp_path))
    old_rows, new_rows = (
        dict(zip(m.labels, state["classifier.6.weight"], strict=True))
        for m, state in ((base, old), (model, new))
    )
    assert_close(new_rows["contradiction"], old_rows["contradiction"])
    assert not torch.allclose(new_rows["other"], old_rows["neutral"], atol=1e-3)
    assert "The model that it started from" in (tmp_path / "README.md").read_text()
    with pytest.raises(TrainingError, match="cannot resume"):
        train_tiny(rows, tmp_path, set=STILL, resume=True)


def test_the_bundled_network_can_start_a_model_of_single_texts(tmp_path):
    model = start_from("fast", [("good film", "up"), ("bad film", "down")] * 4, tmp_path)
    assert (model.n_texts, model.labels, model.uses_logic) == (1, ("down", "up"), False)
    assert_close(model.encode(TEXTS[:1]), treewise.load().encode(TEXTS[:1]), atol=0.02, rtol=0)


def test_a_preset_whose_network_gives_way_is_named(tiny_folder, tmp_path, caplog):
    start_from(tiny_folder, ROWS, tmp_path / "plain")
    assert "keeps its own network" not in caplog.text
    start_from(tiny_folder, ROWS, tmp_path / "beam", preset="beam-tree")
    assert "keeps its own network, not beam-tree's leaves, composer, pooling" in caplog.text


def test_settings_at_odds_with_the_first_model_are_refused(tiny_folder, tmp_path):
    with pytest.raises(ConfigError, match="has hidden_width = 12, not 50"):
        start_from(tiny_folder, ROWS, tmp_path, set={"hidden_width": 50})
    with pytest.raises(ConfigError, match="leave out --vectors"):
        start_from(tiny_folder, ROWS, tmp_path, vectors="glove.txt")


@pytest.fixture
def transformer(tmp_path):
    transformers = pytest.importorskip("transformers")
    pieces = "[PAD] [UNK] [CLS] [SEP] [MASK] a no small dog run ##s .".split()
    folder = tmp_path / "bert"
    transformers.BertTokenizer(vocab={p: n for n, p in enumerate(pieces)}).save_pretrained(folder)
    sizes = {"hidden_size": 8, "intermediate_size": 8, "num_attention_heads": 1}
    config = transformers.BertConfig(
        vocab_size=len(pieces), num_hidden_layers=1, max_position_embeddings=14, **sizes
    )
    encoder = transformers.BertModel(config).eval()
    encoder.save_pretrained(folder)
    return folder, encoder


def test_a_word_is_the_mean_of_its_pieces(transformer, tmp_path):
    folder, encoder = transformer
    settings = {"transformer": str(folder)}
    model = train_tiny(ROWS, tmp_path / "model", preset="mean-vectors", set=settings)
    _, a, dog, run, s, _ = encoder(torch.tensor([[2, 5, 8, 9, 10, 3]])).last_hidden_state[0]
    found = model.encode(["A dog runs", "no small dog runs . " * 9])  # padded beside a longer text
    assert_close(torch.tensor(found[0]), (a + dog + (run + s) / 2) / 3)


@pytest.mark.parametrize(("preset", "tune"), [("latent-100d", True), ("attentive-tree", False)])
def test_a_folder_with_transformer_leaves_stands_alone(transformer, tmp_path, preset, tune):
    (folder, encoder), output = transformer, tmp_path / "model"
    options = {"preset": preset, "set": {"transformer": str(folder), "tune_vectors": tune}}
    train_tiny(ROWS, output, **options)
    model = train_tiny(ROWS, output, epochs=2, resume=True, **options)
    shutil.rmtree(folder)
    assert_close(treewise.load(output).encode(TEXTS), model.encode(TEXTS))
    assert str(tmp_path) not in (output / "config.json").read_text()
    name = "embeddings.word_embeddings.weight"
    saved = read_tensors(output / "model.safetensors")[0][f"transformer.encoder.{name}"]
    assert saved.equal(encoder.state_dict()[name]) != tune
    assert start_from(output, ROWS, tmp_path / "next").width == model.width


def test_polarity_reaches_the_network_from_text_and_from_trees(tmp_path):
    model = train_tiny(ROWS, tmp_path, preset="mean-vectors", set={"polarity": True})
    texts = ["No dog runs fast", "Every dog runs fast", "Some dog runs fast"]
    vectors = model.encode(texts)
    assert vectors[:, -1].tolist() == [-2 / 4, 2 / 4, 4 / 4]  # the mean of the signs
    assert_close(model.encode(model.parse(texts, tree="dependency")), vectors)
