"""Leaves that read both texts at once."""

import pytest
import torch
from torch.testing import assert_close

import treewise
from tests.tiny_transformers import PIECES, tiny_transformer
from tests.toy import toy_pairs, train_tiny
from treewise.errors import ConfigError, ModelError
from treewise.model.folder import load_folder
from treewise.nn.transformer import OWN_DEBERTA, TransformerWords
from treewise.training.transformers import fetch_transformer

PAIRS = [(row["premise"], row["hypothesis"]) for row in toy_pairs()[:12]]


@pytest.fixture(scope="module")
def deberta(tmp_path_factory):
    return str(tiny_transformer(tmp_path_factory.mktemp("start"), kind="deberta-v2", head=False))


def train_pair_tree(transformer, output, rows=None, **settings):
    settings = {"transformer": str(transformer), "dev_fraction": 0, **settings}
    return train_tiny(rows or toy_pairs(), output, preset="pair-tree", set=settings)


@pytest.fixture(scope="module")
def folder(deberta, tmp_path_factory):
    train_pair_tree(deberta, path := tmp_path_factory.mktemp("models") / "pair")
    return path


def test_our_deberta_gives_the_states_of_the_original(deberta):
    original = pytest.importorskip("transformers").AutoModel.from_pretrained(deberta).eval()
    start = fetch_transformer(deberta, together=True)
    assert start.config["model_type"] == OWN_DEBERTA
    ours = TransformerWords(start.config, int8=False).encoder.eval()
    ours.load_state_dict(start.weights)
    ids = torch.randint(2, len(PIECES), (3, 40), generator=torch.Generator().manual_seed(0))
    mask = torch.arange(40) < torch.tensor([[40], [17], [1]])
    expected = original(ids, attention_mask=mask.long()).last_hidden_state
    assert_close(ours(ids, mask)[mask], expected[mask], atol=1e-4, rtol=0)


def test_a_texts_vector_depends_on_the_other_text(folder):
    predictor = load_folder(folder)
    texts = ["A dog runs.", "No dog runs.", "A dog runs.", "A small dog."]
    words = [predictor.words(predictor.read(text)) for text in texts]
    together, apart = predictor.encode(words, 2), predictor.encode(words)
    assert not together[0].vector.allclose(together[2].vector, atol=1e-4)
    assert apart[0].vector.equal(apart[2].vector)


@pytest.mark.parametrize("kind", ["deberta-v2", "bert"])
def test_the_folder_answers_as_the_trained_model_whatever_the_batch(kind, tmp_path):
    start = tiny_transformer(tmp_path / "start", kind=kind, head=False)
    trained = train_pair_tree(start, tmp_path / "model").predict(PAIRS)
    treewise.load(tmp_path / "model").save(tmp_path / "copy")
    copy = treewise.load(tmp_path / "copy")
    for pair, expected in zip(PAIRS, trained, strict=True):
        (alone,) = copy.predict([pair])
        assert alone.probabilities == pytest.approx(expected.probabilities, abs=1e-4)


def test_a_long_pair_is_read_in_windows_and_named_in_training(deberta, folder, tmp_path, caplog):
    pair = ("A small dog runs. " * 20, "A dog runs.")
    assert "windows" in treewise.load(folder).predict([pair])[0].reason
    rows = [*toy_pairs(), {"premise": pair[0], "hypothesis": pair[1], "label": "entailment"}]
    train_pair_tree(deberta, tmp_path, rows)
    assert "item 120: the pair has 125 word pieces" in caplog.text


def test_reading_together_needs_a_transformer(tmp_path):
    with pytest.raises(ConfigError, match="set transformer"):
        train_tiny(toy_pairs(), tmp_path, set={"reading": "together"})


def test_weights_overwritten_with_zeros_are_refused(folder, tmp_path):
    treewise.load(folder).save(tmp_path)
    weights = tmp_path / "model.safetensors"
    weights.write_bytes(weights.read_bytes()[:-2000] + bytes(2000))
    with pytest.raises(ModelError, match="checksum"):
        treewise.load(tmp_path)
