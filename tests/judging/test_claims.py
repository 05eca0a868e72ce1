"""The policy for a claim, on made-up evidence."""

import numpy as np
import pytest

from treewise.judging import claims
from treewise.judging.claims import ClaimEvidence, MarkedClaim, claims_nothing, marked_claim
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


def judge_claim(claim, pairs, config, threshold=0.5, estimates=()):
    """Each passage is under a heading of its own."""
    headings = [{str(number)} for number in range(len(pairs))]
    return claims.judge_claim(ClaimEvidence(claim, pairs, headings, estimates), config, threshold)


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
    lenient = SupportConfig(weight=2, length_bias=(np.log(1 / 32), 0))
    once_doubled = marked(ABSENT)._replace(source_size=128)
    assert judge_claim(once_doubled, [], lenient).support == pytest.approx(0.25)


def test_support_below_the_threshold_is_none():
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


@pytest.mark.parametrize("claim", [marked(RIGHT), None])
def test_a_claim_that_is_proved_and_disproved_under_one_heading_is_not_supported(claim):
    evidence = ClaimEvidence(claim, [pair("entailment"), pair("contradiction")], [{None}] * 2)
    judged = claims.judge_claim(evidence, SupportConfig())
    assert (judged.verdict, judged.passage, judged.rival) == ("contradicted", 1, 0)


def test_a_second_look_settles_a_doubtful_claim_either_way():
    doubtful = marked([0.5, 0.45, 0.05, 0])
    verdicts = [
        judge_claim(doubtful, [], SupportConfig(), estimates=[pair(label, "network")]).verdict
        for label in ("entailment", "neutral")
    ]
    assert verdicts == ["supported", "unsupported"]


@pytest.mark.parametrize(
    ("estimate", "verdict"), [("entailment", "contradicted"), ("contradiction", "supported")]
)
def test_a_proof_overrules_only_a_conflict_with_its_own_sentence(estimate, verdict):
    estimates = [pair(estimate, "network")]
    judged = judge_claim(marked(DENIED), [pair("entailment")], SupportConfig(), estimates=estimates)
    assert judged.verdict == verdict


def test_passages_that_disagree_are_both_named():
    estimates = [pair(x, "network") for x in ("entailment", "contradiction", "entailment")]
    judged = judge_claim(marked(DENIED), [], SupportConfig(), estimates=estimates)
    assert (judged.verdict, judged.passage, judged.rival) == ("contradicted", 1, 2)


@pytest.mark.parametrize(("four", "count"), [(RIGHT, 0), (ABSENT, 1), (DENIED, 3)])
def test_only_doubt_earns_a_second_look(four, count):
    evidence = ClaimEvidence(marked(four), headings=[{None}] * 3)
    assert claims.n_second_looks(evidence, SupportConfig()) == count


@pytest.mark.parametrize(
    ("whole", "close", "label"),
    [(RIGHT, DENIED, 2), (DENIED, RIGHT, 0), (RIGHT, ABSENT, 0), (DENIED, ABSENT, 2)],
)
def test_the_close_reading_decides_but_for_what_it_misses(whole, close, label):
    labels = claims.with_close_reading(marked(whole), marked(close).labels).labels
    assert labels[2].argmax() == label
    assert labels.sum(axis=1) == pytest.approx(1)


def test_an_opening_that_claims_nothing_is_no_part_of_a_pair():
    words = read_text("As stated, tea is free.", 9)
    claim = MarkedClaim(words, np.array([SILENT, SILENT, *[RIGHT] * 5]))
    assert claims.after_its_opening(claim) == "tea is free."
    assert claims.after_its_opening(marked(RIGHT)) is None


@pytest.mark.parametrize(
    ("back", "verdict"), [("contradiction", "contradicted"), ("neutral", "supported")]
)
def test_a_rival_must_conflict_both_ways(back, verdict):
    rival = claims.Rival(1, 2, pair("contradiction", "network"), pair(back, "network"))
    judged = claims.judge_claim(ClaimEvidence(marked(RIGHT), rivals=[rival]), SupportConfig())
    assert judged.verdict == verdict
    assert (judged.support < 0.1) == ((judged.passage, judged.rival) == (2, 1))


@pytest.mark.parametrize(
    ("whole", "cells", "label"), [(RIGHT, DENIED, 2), (DENIED, RIGHT, 2), (RIGHT, ABSENT, 0)]
)
def test_a_few_cells_refute_a_claim_but_never_clear_it(whole, cells, label):
    assert claims.with_cells(marked(whole), marked(cells).labels).labels[2].argmax() == label
