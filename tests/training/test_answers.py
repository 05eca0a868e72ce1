"""Training the phrase head, and tuning a model without losing what it has."""

import logging

import pytest
import torch

import treewise
from recipes.grounding import marked
from tests.tiny_transformers import tiny_transformer
from tests.toy import TINY, toy_pairs, train_tiny, write_jsonl
from treewise.data.answers import CONTRADICTED, RIGHT, SUPPORTED, WRONG, read_spans
from treewise.errors import ConfigError, InputError
from treewise.model.folder import load_folder
from treewise.model.inputs import read_text
from treewise.training.phrases import Region, phrase_loss, regions_of

ANSWERS = [
    {
        "question": None,
        "source": f"A dog runs{'.' * number}",
        "answer": answer,
        "spans": [[2, 7]] * ("small" in answer),
    }
    for number in range(1, 21)
    for answer in ("A dog runs.", "A small dog runs.")
]


@pytest.fixture(scope="module")
def start(tmp_path_factory):
    return str(tiny_transformer(tmp_path_factory.mktemp("start"), kind="deberta-v2", head=False))


def train_marker(start, output, rows=ANSWERS, epochs=1, **settings):
    settings = {"transformer": start, "phrases": "words", "dev_fraction": 0, **settings}
    data = {"main": toy_pairs()[:12], "answers": rows}
    return train_tiny(data, output, preset="pair-tree", set=settings, epochs=epochs)


@pytest.mark.parametrize("has_amx", [False, True])
@pytest.mark.parametrize("head", ["words", "nodes"])
def test_each_head_learns_to_mark_the_wrong_word(start, tmp_path, head, has_amx, monkeypatch):
    """With AMX it trains in bfloat16, which any processor can do slowly."""
    capabilities = {**torch.cpu.get_capabilities(), "amx_bf16": has_amx}
    monkeypatch.setattr(torch.cpu, "get_capabilities", lambda: capabilities)
    rates = {"learning_rate": 0.02, "transformer_rate_factor": 0.3, "batch_size": 2}
    train_marker(start, tmp_path, epochs=8, phrases=head, **rates)
    model = treewise.load(tmp_path)
    assert model.check("A dog runs.", "A dog runs.").verdict == "supported"
    (claim,) = model.check("A dog runs.", "A small dog runs.").claims
    assert [phrase.text for phrase in claim.phrases] == ["small"]


def test_frozen_layers_stay_as_they_were(start, tmp_path):
    weights = {}
    for name, n_layers in (("frozen", 1), ("free", 0), ("still", 0)):
        settings = {"frozen_layers": n_layers, "tune_vectors": name != "still", "int8": False}
        train_marker(start, tmp_path / name, **settings)
        weights[name] = (
            load_folder(tmp_path / name).network.transformer.encoder.layers[0].widen.weight
        )
    assert weights["frozen"].equal(weights["still"])
    assert not weights["free"].equal(weights["still"])
    with pytest.raises(ConfigError, match="at least 2 layers"):
        train_marker(start, tmp_path / "more", frozen_layers=2)


@pytest.mark.parametrize(
    ("verdict", "spans", "expected"),
    [
        ((SUPPORTED,), None, [(0, 5, RIGHT, True)]),
        (WRONG, None, [(0, 5, WRONG, False)]),
        (WRONG, [], [(0, 5, WRONG, False)]),
        ((), [[10, 11]], [(0, 3, RIGHT, True), (3, 4, WRONG, True), (4, 5, RIGHT, True)]),
        (
            WRONG,
            '[{"start": 0, "end": 8, "label": "contradicted", "exact": false}]',
            [(0, 2, (CONTRADICTED,), False), (2, 5, RIGHT, True)],
        ),
    ],
)
def test_a_label_or_spans_become_regions_of_words(verdict, spans, expected):
    text = "It costs $40."
    assert regions_of(read_text(text, 9), verdict, read_spans(spans, text)) == tuple(expected)


def test_an_inexact_region_needs_only_one_wrong_word():
    one_wrong = torch.tensor([[0.97, 0.01, 0.01, 0.01], [0.01, 0.97, 0.01, 0.01]]).log()
    assert phrase_loss(one_wrong, [Region(0, 2, WRONG, is_exact=False)]) < 0.05
    assert phrase_loss(one_wrong, [Region(0, 2, WRONG)]) > 0.4
    assert phrase_loss(one_wrong, [Region(0, 2, RIGHT)]) > 3


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"spans": [[2, 99]]}, "is not in 11 characters"),
        ({"spans": "small"}, "not a list of"),
        ({"spans": None}, "has no label"),
        ({"label": "good"}, "rename it with --labels"),
        ({"source": 7}, "not a text, a JSON record"),
        ({"answer": " ", "spans": []}, "the answer is empty"),
    ],
)
def test_a_faulty_answer_is_named(start, tmp_path, change, message):
    file = write_jsonl(tmp_path / "rows.jsonl", [ANSWERS[0] | change])
    with pytest.raises(InputError, match=f"line 1: .*{message}"):
        train_marker(start, tmp_path / "model", str(file))


def test_answers_need_a_network_that_marks_phrases(tmp_path):
    with pytest.raises(ConfigError, match="add --init-from default"):
        train_tiny(ANSWERS, tmp_path)


def test_answers_alone_tune_a_model_and_leave_it_its_task_and_logic(start, tmp_path, caplog):
    first = train_marker(start, tmp_path / "first", logic=True)
    with caplog.at_level(logging.INFO):
        tuned = treewise.train(ANSWERS, output=tmp_path / "tuned", init_from=tmp_path / "first")
    assert (tuned.labels, tuned.uses_logic) == (first.labels, True)
    assert "before, and is" in caplog.text


@pytest.mark.parametrize(
    "labels", [{}, dict.fromkeys(("neutral", "contradiction"), "not_entailment")]
)
def test_tuning_keeps_the_logic_its_calibration_and_the_licence(tmp_path, labels):
    # Alone, the toy pairs teach that "No ..." never follows, and a sure network overrules a proof.
    rows = toy_pairs() + [
        {"premise": f"No animal {verb}.", "hypothesis": f"No cat {verb}.", "label": "entailment"}
        for verb in ("runs", "sleeps", "eats", "waits", "jumps")
    ]
    tuned = treewise.train(rows, output=tmp_path, init_from="fast", epochs=1, labels=labels)
    pair = [("No dogs bark.", "No small dogs bark.")]
    for model in (tuned, treewise.load(tmp_path)):
        (prediction,) = model.predict(pair)
        assert (prediction.label, prediction.source) == ("entailment", "logic")
        assert model._predictor.config.logic == treewise.load("fast")._predictor.config.logic
    assert "CC BY-SA 4.0" in (tmp_path / "LICENSE").read_text()


def test_logic_can_be_left_out_and_asked_for_later(tmp_path):
    options = {"init_from": "fast", "epochs": 1, "set": {"logic": False}}
    assert not treewise.train(toy_pairs(), output=tmp_path, **options).uses_logic
    assert treewise.load(tmp_path, logic=True).uses_logic


def test_a_model_of_supported_and_unsupported_can_check(tmp_path):
    rows = [
        {"source": "A dog runs.", "claim": claim, "label": label}
        for claim, label in (("A dog runs.", "supported"), ("No dog runs.", "unsupported"))
    ]
    settings = TINY | {"dev_fraction": 0, "learning_rate": 0.02}
    model = treewise.train(rows * 20, output=tmp_path, set=settings, epochs=10)
    assert [model.check(row["source"], row["claim"]).verdict for row in rows] == [
        "supported",
        "unsupported",
    ]
    with pytest.raises(ConfigError, match="logic needs"):
        treewise.load(tmp_path, logic=True)


def test_every_written_answer_has_a_faithful_version_and_a_wrong_twin():
    items = [item for item in marked.read("*") if "answer" in item]
    assert len(items) > 1500
    for item in items:
        faithful, wrong = (list(marked.version(item["answer"], x)) for x in ((), range(9)))
        assert {part.label for part in faithful} <= {"supported", "no_claim"}
        assert {part.label for part in wrong} & {"unsupported", "contradicted"}
        assert not any(mark in part.text for part in wrong for mark in ("{{", "}}", "<<", "!!"))
