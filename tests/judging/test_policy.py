import pytest

import treewise
from treewise.edits.word_diff import WordDiff
from treewise.judging.calibration import of_verdict, verdict_kind
from treewise.judging.comparison import compare
from treewise.judging.judge import Judge
from treewise.judging.policy import by_network, check_proof
from treewise.judging.reasons import describe_difference
from treewise.logic.evidence import Evidence, Grounds
from treewise.model.config import LOGIC_LABELS, LogicConfig
from treewise.model.inputs import read_text
from treewise.results import Phrase, Prediction, Proof


def read(*texts):
    return tuple(read_text(text, 100) for text in texts)


def follows(confidence, source="network"):
    rest = (1 - confidence) / 2
    shares = dict(zip(LOGIC_LABELS, (confidence, rest, rest), strict=True))
    return Prediction(label="entailment", probabilities=shares, source=source, reason="So."), None


@pytest.mark.parametrize(
    ("forward", "backward", "relation"),
    [
        (follows(0.97), follows(0.95), "equivalent"),
        (follows(0.8, "logic"), follows(0.8, "logic"), "equivalent"),
        (follows(0.97), follows(0.7), "unknown"),
        (follows(0.7), follows(0.99, "logic"), "unknown"),
    ],
)
def test_equivalence_needs_proof_or_confidence_and_lists_the_words(forward, backward, relation):
    comparison = compare(read("Pay with just cause.", "Pay with cause."), forward, backward)
    assert comparison.relation == relation
    assert [(edit.old.text, edit.new) for edit in comparison.edits] == [("just", None)]


@pytest.mark.parametrize("verdict", LOGIC_LABELS)
def test_a_doubted_step_lowers_the_confidence(verdict):
    evidence = Evidence(Proof(verdict=verdict), grounds=Grounds.POLARITY)
    config = LogicConfig(verdict_weights={verdict_kind(evidence): 0.5}, step_weight=0.5)
    sure, doubted, lost = (
        of_verdict(evidence, follows(1 / 3)[0], sureness, config) for sureness in (1, 0.6, 0)
    )
    own = LOGIC_LABELS.index(verdict)
    assert sure[own] > doubted[own] > lost[own] == lost.min()
    assert doubted.sum() == pytest.approx(1)


@pytest.mark.parametrize(
    ("first", "second", "expected"),
    [
        ("Reply in 14 days.", "Reply in 30 days.", 'The second text has "30" for "14".'),
        ("We may close it today.", "We close it today.", 'The second text drops "may".'),
        (
            "Two girls build a snowman by the fence.",
            "Young children are by a gate.",
            'The first text does not have "Young children are", "gate".',
        ),
        ("It rains.", "it rains.", ""),
    ],
)
def test_a_judgement_names_the_words_that_differ(first, second, expected):
    assert describe_difference(WordDiff(first, second)) == expected


def marking(label, words):
    """An estimator that gives a label, and marks the hypothesis's tokens that are among `words`."""

    def estimate(pairs):
        shares = dict.fromkeys(LOGIC_LABELS, 0.01) | {label: 0.98}
        return [
            Prediction(
                label=label,
                probabilities=shares,
                source="network",
                reason="So.",
                phrases=[
                    Phrase(text=t.text, start=t.start, end=t.end) for t in tokens if t.norm in words
                ],
            )
            for tokens in (hypothesis.tokens for _, hypothesis in pairs)
        ]

    return estimate


def judged(pair, estimator, **options):
    model = treewise.load("fast")._judge
    judge = Judge(
        predictor=model.predictor, **{"logic": model.logic, **options}, fallback=estimator
    )
    return judge.predict([read(*pair)])[0]


LOOSE = "Two girls in red coats build a snowman by the fence."


@pytest.mark.parametrize("options", [{}, {"logic": None}])
@pytest.mark.parametrize(
    ("label", "verb"), [("neutral", "does not support"), ("contradiction", "conflicts with")]
)
def test_the_phrases_of_a_network_are_its_reason(label, verb, options):
    prediction = judged((LOOSE, "Children play at school."), marking(label, ["school"]), **options)
    assert prediction.reason == f'The first text {verb} "school". So.'
    assert prediction.to_dict()["phrases"] == [{"text": "school", "start": 17, "end": 23}]


def test_phrases_point_into_the_hypothesis_as_it_was_typed():
    hypothesis = "🎉 Children don&#39;t play at school."
    prediction = judged((LOOSE, hypothesis), marking("neutral", ["not", "school"]))
    assert [phrase.text for phrase in prediction.phrases] == ["n&#39;t", "school"]
    assert all(hypothesis[p.start : p.end] == p.text for p in prediction.phrases)


@pytest.mark.parametrize(
    ("pair", "label", "options", "expected"),
    [
        ((LOOSE, "Children play at school."), "entailment", {}, "entailment"),
        ((LOOSE, "Children play at school."), "neutral", {"min_confidence": 0.99}, "unknown"),
        (("No dogs go to school.", "Some dogs go to school."), "neutral", {}, "contradiction"),
    ],
)
def test_an_entailment_an_abstention_and_a_proof_have_no_phrases(pair, label, options, expected):
    prediction = judged(pair, marking(label, ["school"]), **options)
    assert prediction.label == expected
    assert "phrases" not in prediction.to_dict()


@pytest.mark.parametrize(("precision", "label"), [(0.8, "entailment"), (0.3, "neutral")])
def test_only_a_strong_network_may_call_a_near_miss_an_entailment(precision, label):
    estimate = Prediction(
        label="entailment",
        probabilities={"entailment": 0.9, "neutral": 0.08, "contradiction": 0.02},
        source="network",
        reason="So.",
    )
    pair, proof = read("We lend maps.", "We sell maps."), Proof(verdict="cannot tell")
    config = LogicConfig(near_miss_precision=precision)
    checked = check_proof(pair, Evidence(proof), {}, config)
    assert by_network(pair, estimate, checked, config).label == label
