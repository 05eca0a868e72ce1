import pytest

import treewise
from tests.toy import toy_pairs, write_jsonl
from treewise.errors import InputError
from treewise.evaluation.scores import Outcome, score

NLI = ("entailment", "neutral", "contradiction")
E, N, C = NLI


def test_scores_worked_by_hand():
    pairs = [("a", "a"), ("a", "a"), ("a", "b"), ("b", "b"), ("b", "c")]
    report = score([Outcome((true,), guess, {}) for true, guess in pairs], "abcd", left_out=0)
    assert (report.accuracy, report.majority_accuracy) == (0.6, 0.6)
    assert [label.f1 for label in report.labels.values()] == [0.8, 0.5, 0]
    assert report.macro_f1 == pytest.approx(1.3 / 3)
    assert report.confusion["a"] == {"a": 2, "b": 1, "c": 0}
    assert (report.labels["a"].precision, report.labels["a"].recall) == (1, 2 / 3)


def test_contradiction_counts_as_neutral_only_in_a_two_label_file():
    outcomes = [Outcome((E,), E, {}), Outcome((N,), C, {})]
    folded = score(outcomes, NLI, left_out=0)
    assert (folded.accuracy, list(folded.confusion)) == (1, [E, N])
    assert "counts as neutral" in folded.notes[0]
    plain = score([*outcomes, Outcome((C,), C, {})], NLI, left_out=0)
    assert (plain.accuracy, plain.notes) == (2 / 3, [])


def test_any_class_of_a_set_is_right():
    outcomes = [Outcome((N, C), C, {}), Outcome((N, C), E, {}), Outcome((C,), C, {})]
    assert score(outcomes, NLI, left_out=0).accuracy == 2 / 3


def test_breakdown_by_tags_and_by_a_named_column(tiny_folder, tmp_path):
    rows = [
        row | {"genre": "crowd:upward" if n < 4 else "paper:upward", "Team": n % 2}
        for n, row in enumerate(toy_pairs()[:6])
    ]
    path = write_jsonl(tmp_path / "test.jsonl", [*rows, rows[0] | {"label": -1}])
    model = treewise.load(tiny_folder)
    report = model.evaluate(path, by=["team"])
    assert (report.examples, report.left_out) == (6, 1)
    sizes = {
        c: {v: s.examples for v, s in groups.items()} for c, groups in report.breakdown.items()
    }
    assert sizes == {"genre": {"upward": 6, "crowd": 4, "paper": 2}, "team": {"0": 3, "1": 3}}
    guesses = model.predict((row["premise"], row["hypothesis"]) for row in rows)
    right = [guess.label == row["label"] for guess, row in zip(guesses, rows, strict=True)]
    assert report.breakdown["genre"]["crowd"].accuracy == sum(right[:4]) / 4
    with pytest.raises(InputError, match="no column 'city'"):
        model.evaluate(path, by=["city"])
