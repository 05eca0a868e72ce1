import pytest
import torch

import treewise
from tests.tiny_transformers import tiny_transformer
from treewise.errors import ModelError, TooLongError
from treewise.judging.fallback import TransformerFallback
from treewise.syntax.sentence import Sentence

PROVED = ("No dogs bark.", "No small dogs bark.")
LOOSE = ("Two girls in red coats are building a snowman by the fence.", "Children are outdoors.")


def open_fallback(folder, *arguments, **options):
    name = str(tiny_transformer(folder, *arguments, **options))
    return TransformerFallback(name, torch.device("cpu"))


def pair_of(n_pieces):
    return Sentence.of_words(["dog"] * (n_pieces - 4)), Sentence.of_words(["dog"])  # 3 marks


def test_a_fallback_stands_behind_the_logic_and_its_labels_match_by_name(tmp_path):
    def labels(*order):
        model = treewise.load(fallback=str(tiny_transformer(tmp_path / order[0], order)))
        return [p.label for p in model.predict([PROVED, LOOSE])]

    assert labels("CONTRADICTION", "NEUTRAL", "ENTAILMENT") == ["entailment", "contradiction"]
    assert labels("entailment", "contradiction", "neutral") == ["entailment", "entailment"]


@pytest.mark.parametrize(
    ("labels", "expected"),
    [
        (("entailment", "not_entailment"), "entailment"),
        (("Non-Entailment", "ENTAILMENT"), "neutral"),
        (("not entailed", "entailed"), "neutral"),
        (("neutral", "entails"), "neutral"),
    ],
)
def test_the_second_of_two_labels_is_neutral(tmp_path, labels, expected):
    (prediction,) = open_fallback(tmp_path, labels)([pair_of(6)])
    assert prediction.label == expected
    assert prediction.probabilities["contradiction"] == 0
    assert sum(prediction.probabilities.values()) == pytest.approx(1)
    assert "cannot tell neutral from contradiction" in prediction.reason


@pytest.mark.parametrize("labels", [("bad", "good"), ("entailment", "contradiction")])
def test_other_labels_are_refused(tmp_path, labels):
    with pytest.raises(ModelError, match=f"has the labels {', '.join(labels)};"):
        open_fallback(tmp_path, labels)


@pytest.mark.parametrize(("kind", "window"), [("bert", 40), ("roberta", 38)])
def test_a_pair_may_fill_the_window_and_is_never_cut(tmp_path, kind, window):
    fallback = open_fallback(tmp_path, kind=kind)
    fallback.check(pair_of(window))
    assert fallback([pair_of(window), pair_of(6)])[0].label == "entailment"
    for refuse in (fallback.check, lambda pair: fallback([pair])):
        with pytest.raises(TooLongError, match=f"has {window + 1} word pieces.*at most {window};"):
            refuse(pair_of(window + 1))


def test_a_model_without_a_window_reads_a_long_pair(tmp_path):
    assert open_fallback(tmp_path, kind="xlnet")([pair_of(600)])[0].label == "entailment"


def test_a_row_past_the_window_does_not_stop_the_others(tmp_path, write):
    model = treewise.load("fast", fallback=str(tiny_transformer(tmp_path / "nli")))
    rows = write("pairs.tsv", f"premise\thypothesis\n{'dog ' * 50}\tA cat.\nA dog.\tA cat.\n")
    refused, answered = model.predict_file(rows)
    assert "reads at most 40" in refused.error
    assert answered.label == "entailment"
