import pytest
from treewise.judging.differences import describe_difference
from treewise.judging.questions import Settled

from treewise.judging.calibration import of_verdict
from treewise.judging.comparison import compare
from treewise.model.config import LOGIC_LABELS, LogicConfig
from treewise.model.inputs import read_text
from treewise.results import Prediction, Proof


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
    comparison = compare(read("Pay with or without cause.", "Pay with cause."), forward, backward)
    assert comparison.relation == relation
    assert [(edit.old.text, edit.new) for edit in comparison.edits] == [("or without", None)]


@pytest.mark.parametrize("verdict", LOGIC_LABELS)
def test_a_doubted_step_lowers_the_confidence_and_keeps_the_label(verdict):
    sure, doubted, lost = (
        of_verdict(Settled(Proof(verdict=verdict), True, sureness), LogicConfig())
        for sureness in (1, 0.6, 0)
    )
    own = LOGIC_LABELS.index(verdict)
    assert sure[own] > doubted[own] > lost[own] == lost.max()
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
    assert describe_difference(*read(first, second)) == expected
