"""What logic asks a network, and what it makes of the answers."""

import pytest

import treewise
from treewise.judging.gathering import gather
from treewise.logic.evidence import Grounds
from treewise.logic.prover import Prover
from treewise.model.config import LogicConfig
from treewise.model.inputs import read_text
from treewise.results import Prediction
from treewise.syntax.parser import bundled_parser

KNOWN = ("No dogs bark.", "No small dogs bark.")
GUESSED = ("She didn't buy a speaker.", "She didn't buy a refurbished speaker.")
PLAIN = ("A tester found a poodle.", "A tester found a dog.")


def examine(*pair):
    return Prover().examine(*bundled_parser().parse([read_text(t, max_tokens=99) for t in pair]))


def calibration(weight):
    """Every kind of proof is right 19 times in 20, and the network has this much say."""
    kinds = [f"entailment: {grounds}" for grounds in Grounds]
    return LogicConfig(
        verdicts=dict.fromkeys(kinds, (0.95, 0.04, 0.01)),
        verdict_weights=dict.fromkeys(kinds, weight) if weight else {},
        step_weight=weight,
    )


def gathered(pairs, estimator, weight=0.5, **options):
    examples = [tuple(read_text(text, max_tokens=99) for text in pair) for pair in pairs]
    return gather(examples, Prover(), estimator, calibration(weight), **options)


def answering(entailment, batches=None):
    def estimate(pairs):
        (batches if batches is not None else []).append(pairs)
        shares = {"entailment": entailment, "neutral": 1 - entailment, "contradiction": 0}
        answer = Prediction(label="neutral", probabilities=shares, source="network", reason="")
        return [answer] * len(pairs)

    return estimate


@pytest.mark.parametrize(
    ("pair", "asked"),
    [
        (KNOWN, ("Some small dogs bark.", "Some dogs bark.")),
        (GUESSED, ("She did buy a refurbished speaker.", "She did buy a speaker.")),
    ],
)
def test_a_step_is_asked_about_without_its_operators(pair, asked):
    (question,) = examine(*pair).questions
    assert (question.premise.text, question.hypothesis.text) == asked


@pytest.mark.parametrize(
    ("pair", "answer", "verdict", "stands"),
    [
        (KNOWN, 0.4, "entailment", True),
        (KNOWN, 0.01, "cannot tell", False),
        (GUESSED, 0.95, "entailment", True),
        (GUESSED, 0.05, "cannot tell", False),
        (PLAIN, 0.99, "entailment", True),
        (PLAIN, 0.5, "cannot tell", False),
    ],
)
def test_the_answer_is_carried_through_the_operators(pair, answer, verdict, stands):
    ((_, checked, _),) = gathered([pair], answering(answer))
    assert (checked.proof.verdict, checked.stands) == (verdict, stands)


def test_a_network_with_no_say_may_refuse_a_likely_step_but_not_a_known_one():
    found = gathered([KNOWN, GUESSED], answering(0.0), weight=0)
    assert [each.checked.proof.verdict for each in found] == ["entailment", "cannot tell"]


def test_a_sure_network_overrules_a_proof_only_as_far_as_it_has_a_say():
    (heard,), (unheard,) = (gathered([KNOWN], answering(0.001), weight) for weight in (1, 0.1))
    assert (heard.checked.stands, heard.checked.probabilities.argmax()) == (False, 1)
    assert unheard.checked.stands


def test_questions_go_in_one_batch_and_the_same_words_need_none():
    batches, sums = [], ("Reply within 2 days.", "Reply within 9 days.")
    found = gathered([KNOWN, KNOWN, PLAIN, sums, sums[:1] * 2], answering(0.97, batches))
    assert list(map(len, batches)) == [4]  # three pairs, and one step
    assert all(each.checked.stands for each in found)


@pytest.mark.parametrize(("logic_only", "sizes"), [(False, [4]), (True, [3])])
def test_the_same_batch_reads_what_has_no_proof_and_nothing_twice(logic_only, sizes):
    batches, loose = [], ("Two girls in red coats build a snowman.", "Children are outdoors.")
    found = gathered([KNOWN, PLAIN, loose], answering(0.01, batches), logic_only=logic_only)
    assert list(map(len, batches)) == sizes
    assert [each.estimate is None for each in found] == [logic_only] * 3


def test_a_second_batch_reads_a_pair_whose_guess_fell():
    batches = []
    (found,) = gathered([GUESSED], answering(0.01, batches), weight=0)
    assert list(map(len, batches)) == [1, 1]
    assert found.estimate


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
