"""What logic asks a network, and what it makes of the answers."""

import pytest
from treewise.judging.questions import settle

import treewise
from treewise.logic.prover import Prover
from treewise.model.inputs import read_text
from treewise.results import Prediction
from treewise.syntax.parser import bundled_parser

KNOWN = ("No dogs bark.", "No small dogs bark.")
GUESSED = ("She didn't buy a speaker.", "She didn't buy a refurbished speaker.")
PLAIN = ("A tester found a bug.", "A tester found an insect.")


def examine(*pair):
    return Prover().examine(*bundled_parser().parse([read_text(t, max_tokens=99) for t in pair]))


def answering(entailment, batches=None):
    def estimate(pairs):
        (batches if batches is not None else []).append(pairs)
        shares = {"entailment": entailment, "neutral": 1 - entailment}
        answer = Prediction(label="neutral", probabilities=shares, source="network", reason="")
        return [answer] * len(pairs)

    return estimate


@pytest.mark.parametrize(
    ("pair", "asked"),
    [
        (KNOWN, ("Some small dogs bark.", "Some dogs bark.")),
        (GUESSED, ("She did buy a refurbished speaker.", "She did buy a speaker.")),
        (PLAIN, PLAIN),
    ],
)
def test_a_step_is_asked_about_without_its_operators(pair, asked):
    (question,) = examine(*pair).questions
    assert (question.premise.text, question.hypothesis.text) == asked


@pytest.mark.parametrize(
    ("pair", "answer", "verdict", "is_decisive"),
    [
        (KNOWN, 0.4, "entailment", True),
        (KNOWN, 0.01, "cannot tell", False),
        (GUESSED, 0.95, "entailment", True),
        (GUESSED, 0.05, "cannot tell", False),
        (PLAIN, 0.99, "entailment", True),
        (PLAIN, 0.6, "cannot tell", False),
    ],
)
def test_the_answer_is_carried_through_the_operators(pair, answer, verdict, is_decisive):
    (settled,) = settle([examine(*pair)], answering(answer))
    assert (settled.proof.verdict, settled.is_decisive) == (verdict, is_decisive)


def test_a_weak_network_may_refuse_a_likely_step_but_not_a_known_one():
    (known,) = settle([examine(*KNOWN)], answering(0.0), may_overrule=False)
    (guessed,) = settle([examine(*GUESSED)], answering(0.0), may_overrule=False)
    assert (known.proof.verdict, guessed.proof.verdict) == ("entailment", "neutral")


def test_questions_go_in_one_batch_and_arithmetic_needs_none():
    batches, sums = [], examine("Reply within 2 days.", "Reply within 9 days.")
    settled = settle(
        [examine(*KNOWN), examine(*KNOWN), examine(*PLAIN), sums], answering(0.97, batches)
    )
    assert list(map(len, batches)) == [2]
    assert [each.sureness for each in settled] == [0.97, 0.97, 0.97, 1]
    assert [step.basis for step in sums.proof.steps] == ["arithmetic"]


@pytest.mark.parametrize(
    "pair",
    [
        ("The gym is open on Mondays.", "The gym is open on Tuesdays."),
        ("Ann owns a cat.", "Ann owns a parrot."),
        ("The kitchen window is open.", "The bathroom window is not open."),
    ],
)
def test_two_things_that_may_both_hold_do_not_conflict(pair):
    explanation = treewise.load("fast").explain(*pair)
    assert explanation.proof.rules_out_contradiction
    assert explanation.prediction.label == "neutral"
