"""Whether a hypothesis follows, from what logic found and what a network estimates.

1. Logic's verdict is as likely as its kind usually is, given what the network makes of the pair.
2. A verdict that is likely enough stands, and is the answer.
3. Otherwise the network answers: with those probabilities, or among the labels that are left open.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from treewise.data.labels import CONTRADICTION, ENTAILMENT, NEUTRAL, UNKNOWN
from treewise.english.words import STOP_WORDS
from treewise.judging import calibration, reasons
from treewise.judging.calibration import Probabilities
from treewise.logic.evidence import PROVED, Evidence, Grounds, Question
from treewise.model.config import LOGIC_LABELS, LogicConfig
from treewise.results import Prediction, Proof
from treewise.syntax.sentence import Sentence
from treewise.syntax.tidying import differ_in_emoji

Example = tuple[Sentence, ...]

# The least probability at which a verdict is given in logic's name.
_STANDS = {ENTAILMENT: 0.85, CONTRADICTION: 0.85, NEUTRAL: 0.8}
# A step that is asked about without its operators reads oddly, so only a clear "no" means much.
_LIKELY_GUESS = 0.1
_AGREES = 0.6  # with a proof that has no logic in it, or with a fact that a proof lacks


class CheckedProof(NamedTuple):
    """A proof once the network has had its say.

    Attributes:
        stands: Whether its verdict is the answer.
        is_near_miss: It fails on a pair that is one step apart, or has the same words throughout.
        probabilities: Logic's and the network's together; None if logic had no verdict.
    """

    proof: Proof
    stands: bool = False
    is_near_miss: bool = False
    probabilities: Probabilities | None = None


def pairs_to_ask(pair: Example, evidence: Evidence, config: LogicConfig) -> list[Example]:
    """What the network must read before a verdict can stand. A guess always needs its answer."""
    has_a_say = calibration.verdict_kind(evidence) in config.verdict_weights
    steps: list[Example] = [q[:2] for q in evidence.questions if has_a_say or q.is_a_guess]
    return [pair, *steps] if has_a_say else steps


def check_proof(
    pair: Example, evidence: Evidence, estimates: Mapping[Example, Prediction], config: LogicConfig
) -> CheckedProof:
    """`estimates` has the network's answers for the `pairs_to_ask`."""
    proof, answers = evidence.proof, step_answers(evidence, estimates)
    if evidence.grounds is None:
        return CheckedProof(proof, is_near_miss=is_near_miss(pair, evidence))
    if refused := [q for q, p in answers.items() if q.is_a_guess and p < _LIKELY_GUESS]:
        return CheckedProof(_fallen(proof, refused[0]))
    estimate, weakest = estimates.get(pair), min(answers.values(), default=1.0)
    probabilities = calibration.of_verdict(evidence, estimate, weakest, config)
    if estimate is None or calibration.verdict_kind(evidence) not in config.verdict_weights:
        return CheckedProof(proof, stands=True, probabilities=probabilities)
    # With no logic in a pair, logic knows nothing that a good network does not.
    is_plain_proof = evidence.grounds is Grounds.PLAIN and proof.verdict in PROVED
    if is_plain_proof and _is_trusted(config) and estimate.probabilities[proof.verdict] < _AGREES:
        return CheckedProof(_fallen(proof, None))
    if _named(probabilities)[proof.verdict] >= _STANDS[proof.verdict]:
        return CheckedProof(proof, stands=True, probabilities=probabilities)
    if proof.verdict in PROVED or LOGIC_LABELS[probabilities.argmax()] == ENTAILMENT:
        is_the_step = weakest < estimate.probabilities[proof.verdict]
        proof = _fallen(proof, min(answers, key=answers.__getitem__) if is_the_step else None)
    return CheckedProof(proof, False, is_near_miss(pair, evidence), probabilities)


def step_answers(
    evidence: Evidence, estimates: Mapping[Example, Prediction]
) -> dict[Question, float]:
    """For each question that was asked, the probability of the label that it expects."""
    asked = (question for question in evidence.questions if question[:2] in estimates)
    return {q: estimates[q[:2]].probabilities[q.expected] for q in asked}


def is_near_miss(pair: Example, evidence: Evidence) -> bool:
    proof = evidence.proof
    is_a_miss = proof.is_close and proof.verdict != ENTAILMENT and not evidence.is_likely
    return is_a_miss and (len(proof.steps) <= 1 or not _brings_new_words(*pair))


def by_logic(checked: CheckedProof) -> Prediction:
    """The proof's verdict, or "unknown" if it does not stand."""
    even = np.full(len(LOGIC_LABELS), 1 / len(LOGIC_LABELS))
    probabilities = checked.probabilities if checked.stands else None
    return Prediction(
        label=checked.proof.verdict if checked.stands else UNKNOWN,
        probabilities=_named(even if probabilities is None else probabilities),
        source="logic",
        reason=reasons.give_reason(checked.proof),
    )


def by_network(
    pair: Example, estimate: Prediction, checked: CheckedProof, config: LogicConfig
) -> Prediction:
    """The estimate, calibrated, and without the labels that the failed proof rules out."""
    proof, probabilities = checked.proof, checked.probabilities
    if probabilities is None:
        probabilities = calibration.of_network(estimate, config)
    if proof.rules_out_contradiction:
        probabilities = calibration.without_conflict(probabilities)
    # A weak network takes nearly any two texts that look alike for an entailment, and any network
    # reads past an emoji.
    is_misled = checked.is_near_miss and not _is_trusted(config)
    # Where the answer hangs on what an unknown word means, a mere lean does not settle it.
    is_a_guess = bool(proof.condition) and _named(probabilities)[ENTAILMENT] < _AGREES
    if proof.rules_out_entailment or is_misled or is_a_guess or differ_in_emoji(*pair):
        probabilities = calibration.ruling_out(probabilities, ENTAILMENT)
    label = LOGIC_LABELS[probabilities.argmax()]
    return with_reason(
        replace(estimate, label=label, probabilities=_named(probabilities)), pair, proof
    )


def with_reason(estimate: Prediction, example: Example, proof: Proof | None = None) -> Prediction:
    """A network's answer, with the words that it turns on. No phrase decides an entailment."""
    text = example[-1].text
    marked = [] if estimate.label == ENTAILMENT else estimate.phrases
    phrases = [replace(phrase, text=text[phrase.start : phrase.end]) for phrase in marked]
    estimate = replace(estimate, phrases=phrases)
    return replace(estimate, reason=reasons.explain_estimate(estimate, example, proof))


def not_judged(labels: Sequence[str], reason: str) -> Prediction:
    even = dict.fromkeys(labels, 1 / len(labels))
    return Prediction(label=UNKNOWN, probabilities=even, source="network", reason=reason)


def abstain_if_unsure(prediction: Prediction, min_confidence: float) -> Prediction:
    if prediction.label == UNKNOWN or prediction.confidence >= min_confidence:
        return prediction
    doubt = f"Less than {min_confidence:.0%} sure of {prediction.label}."
    return replace(prediction, label=UNKNOWN, reason=f"{doubt} {prediction.reason}", phrases=[])


def _is_trusted(config: LogicConfig) -> bool:
    """Whether the network, when it says that a near miss follows, is right more often than not."""
    return config.near_miss_precision > 0.5


def _fallen(proof: Proof, doubted: Question | None) -> Proof:
    hazard = reasons.describe_doubt(doubted)
    return replace(
        proof, verdict="cannot tell", rules_out_entailment=False, hazard=hazard, assumptions=[]
    )


def _brings_new_words(premise: Sentence, hypothesis: Sentence) -> bool:
    new = set(hypothesis.norms).difference(premise.norms, STOP_WORDS)
    return any(word[0].isalnum() for word in new)


def _named(probabilities: Probabilities) -> dict[str, float]:
    return dict(zip(LOGIC_LABELS, probabilities.tolist(), strict=True))
