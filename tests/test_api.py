import numpy as np
import pytest

import treewise
from treewise.errors import InputError
from treewise.model import batching

PAIR = ("A woman isn't riding a horse.", "A woman is riding a horse.")


@pytest.fixture(scope="module")
def model():
    return treewise.load("fast")


def test_every_exported_name_exists():
    assert [getattr(treewise, name).__name__ for name in treewise.__all__] == treewise.__all__


def test_typing_habits_do_not_change_the_answer(model):
    typed = ("A WOMAN ISNT RIDING A\N{NO-BREAK SPACE}HORSE .", PAIR[1].lower())
    clean, habit = (model.predict([pair])[0] for pair in (PAIR, typed))
    assert clean.probabilities == habit.probabilities


def test_order_survives_chunks_batches_and_repeats(model, monkeypatch):
    texts = [" ".join(PAIR[0].split()[: n % 6 + 1]) for n in range(20)]
    expected = np.concatenate([model.encode([text]) for text in texts])
    monkeypatch.setattr(batching, "ROWS_PER_CHUNK", 7)
    monkeypatch.setattr(batching, "TOKENS_PER_BATCH", 9)
    np.testing.assert_allclose(model.encode(iter(texts)), expected, atol=1e-5)


def test_nothing_in_gives_nothing_out(model):
    assert model.predict([]) == model.parse([]) == []
    assert model.encode([]).shape == (0, model.width)


def test_the_longest_text_allowed(model):
    (tree,) = model.parse(["word " * 1000])
    assert tree.spans[-1] == (0, 1000)
    assert tree.to_brackets().count("(") == 999


@pytest.mark.parametrize(
    ("examples", "message"),
    [
        ("A dog runs.", "expected a list"),
        (PAIR, "item 0: this model takes pairs"),
        (["ab"], r"^this model takes pairs"),
        ([PAIR, (*PAIR, "label")], "item 1: this model takes pairs"),
        ([PAIR, ("a", None)], "item 1: expected text, not None"),
        ([("a", "a" * 300_000)], "300,000 characters"),
    ],
)
def test_faulty_examples(model, examples, message):
    with pytest.raises(treewise.TreewiseError, match=message):
        model.predict(examples)


@pytest.mark.parametrize("names", [("text", "label"), ("hypothesis", "context")])
def test_columns_are_not_taken_in_order_against_their_names(model, names):
    with pytest.raises(InputError, match="cannot tell"):
        model.predict([dict.fromkeys(names, "A dog runs.")])


def test_labels_may_be_numpy_numbers_named_by_a_list(model):
    rows = [("A dog runs.", "A dog runs.", np.int64(1))]
    assert model.evaluate(rows, labels=["neutral", "entailment"]).labels["entailment"].examples == 1
