"""The policy for a claim, on made-up evidence."""

import numpy as np
import pytest

from treewise.judging.claims import MarkedClaim, claims_nothing, judge_claim, marked_claim
from treewise.model.config import LOGIC_LABELS, SupportConfig
from treewise.model.inputs import read_text
from treewise.model.marking import Part
from treewise.results import Prediction

TEXT = read_text("Tea costs four pounds.", 9)
RIGHT, SILENT = [0.98, 0.01, 0.005, 0.005], [0.02, 0.005, 0.005, 0.97]
ABSENT, DENIED = [0.1, 0.8, 0.1, 0], [0.1, 0.1, 0.8, 0]


def marked(four):
    return MarkedClaim(TEXT, np.array([RIGHT, RIGHT, four, RIGHT, RIGHT]))


def pair(label, source="logic", confidence=0.98):
    probabilities = dict.fromkeys(LOGIC_LABELS, (1 - confidence) / 2) | {label: confidence}
    return Prediction(label=label, probabilities=probabilities, source=source, reason="")


@pytest.mark.parametrize(
    ("claim", "pairs", "verdict", "source"),
    [
        (marked(RIGHT), [], "supported", "network"),
        (marked(ABSENT), [], "unsupported", "network"),
        (marked(DENIED), [], "contradicted", "network"),
        (marked(RIGHT), [pair("neutral"), pair("contradiction")], "contradicted", "logic"),
        (marked(ABSENT), [pair("entailment")], "supported", "logic"),
        (marked([0.001, 0, 0.999, 0]), [pair("entailment")], "contradicted", "network"),
        (marked(DENIED), [pair("entailment"), pair("contradiction")], "contradicted", "network"),
        (marked(RIGHT), [pair("entailment"), pair("contradiction")], "supported", "network"),
        (None, [pair("entailment", "network"), pair("contradiction")], "contradicted", "logic"),
        (None, [pair("neutral"), pair("entailment", "network")], "supported", "network"),
        (None, [pair("contradiction", "network")], "contradicted", "network"),
        (None, [pair("neutral", "network")], "unsupported", "network"),
        (None, [], "unsupported", "text"),
    ],
)
def test_the_verdict_and_who_gives_it(claim, pairs, verdict, source):
    judged = judge_claim(claim, pairs, SupportConfig())
    assert (judged.verdict, judged.source) == (verdict, source)
    assert (judged.support >= 0.5) == (verdict == "supported")


def test_support_is_that_of_the_worst_word_once_calibrated():
    judged = judge_claim(marked(ABSENT), [], SupportConfig())
    assert (judged.support, judged.spans) == (pytest.approx(0.1), [(10, 14)])
    lenient = SupportConfig(weight=2, bias=(np.log(1 / 32), 0))
    assert judge_claim(marked(ABSENT), [], lenient).support == pytest.approx(0.25)


def test_support_below_the_least_confidence_is_none():
    assert judge_claim(marked(RIGHT), [], SupportConfig(), 0.99).verdict == "unsupported"


def test_a_claim_is_read_in_one_window_and_not_stitched_from_two():
    windows = [
        np.array([RIGHT, RIGHT, ABSENT, RIGHT, RIGHT]),
        np.array([[0, 1, 0, 0], *[RIGHT] * 4]),
    ]
    whole = marked_claim(TEXT, [Part(0, windows)], range(5))
    assert whole.labels.tolist() == windows[0].tolist()
    parts = [Part(0, [windows[0][:3]]), Part(3, [np.array([SILENT, DENIED])])]
    assert marked_claim(TEXT, parts, range(2, 4)).labels.tolist() == [ABSENT, SILENT]


def test_one_word_that_claims_something_makes_a_claim():
    assert claims_nothing(MarkedClaim(TEXT, np.array([*[SILENT] * 4, RIGHT])))
    assert not claims_nothing(MarkedClaim(TEXT, np.array([ABSENT, *[SILENT] * 4])))
