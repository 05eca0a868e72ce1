"""Whether a hypothesis follows, from what logic found and what a network estimates.

1. A proof stands if the network bears out the steps that it takes on trust.
2. A proof that stands is the answer.
3. Otherwise the network answers, among the labels that logic has left open.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from treewise.data.labels import CONTRADICTION, ENTAILMENT, NEUTRAL, UNKNOWN
from treewise.english.words import STOP_WORDS
from treewise.judging import calibration, reasons
from treewise.judging.calibration import Probabilities
from treewise.logic.evidence import Doubt, Evidence, Question
from treewise.model.config import LOGIC_LABELS, LogicConfig
from treewise.results import Prediction, Proof
from treewise.syntax.sentence import Sentence
from treewise.syntax.tidying import differ_in_emoji

Example = tuple[Sentence, ...]

# The least probability that bears a step out. A plain pair that misses it loses only its proof,
# since the network then answers in its own name. A step that is asked about without its operators
# reads oddly, so that only a clear "no" means much.
_BORNE_OUT = {Doubt.PARSE: 0.1, Doubt.STEP: 0.02, Doubt.LIKELY: 0.1, Doubt.PLAIN: 0.8}
_SURE_OF_A_CONTRADICTION = 0.8


class CheckedProof(NamedTuple):
    """A proof once its questions are answered.

    Attributes:
        is_decisive: Whether its verdict is better than the network's.
        is_near_miss: It fails on a pair that is one step apart, or has the same words throughout.
        weakest_step: The network's probability for that step, and 1 if there was none to ask about.
    """

    proof: Proof
    is_decisive: bool
    is_near_miss: bool
    weakest_step: float


def questions_to_ask(evidence: Evidence, config: LogicConfig) -> list[Question]:
    """A network that is too weak to overrule logic is asked only about its guesses."""
    return [q for q in evidence.questions if config.checks_proofs or q.doubt is Doubt.LIKELY]


def check_proof(
    pair: Example, evidence: Evidence, answers: Mapping[Question, float]
) -> CheckedProof:
    """`answers` holds the probability of the label that each question expects."""
    proof = evidence.proof
    is_a_miss = proof.is_close and proof.verdict != ENTAILMENT and not evidence.is_likely
    is_near_miss = is_a_miss and (len(proof.steps) <= 1 or not _brings_new_words(*pair))
    least = min(answers.values(), default=1.0)
    doubted = [question for question, p in answers.items() if p < _BORNE_OUT[question.doubt]]
    if not doubted:
        return CheckedProof(proof, evidence.is_decisive, is_near_miss, least)
    fallen = replace(
        proof,
        verdict="cannot tell",
        rules_out_entailment=False,
        hazard=reasons.describe_doubt(min(doubted, key=answers.__getitem__)),
        assumptions=[],
    )
    return CheckedProof(fallen, False, is_near_miss, least)


def needs_estimate(checked: CheckedProof) -> bool:
    """Logic's neutral shows only that the text does not follow. It may yet be contradicted."""
    return not checked.is_decisive or checked.proof.verdict == NEUTRAL


def network_answers(checked: CheckedProof, estimate: Prediction) -> bool:
    is_contradicted = estimate.probabilities[CONTRADICTION] >= _SURE_OF_A_CONTRADICTION
    return not checked.is_decisive or (checked.proof.verdict == NEUTRAL and is_contradicted)


def by_logic(checked: CheckedProof, config: LogicConfig) -> Prediction:
    """The proof's verdict, or "unknown" if it is not decisive."""
    probabilities = np.full(len(LOGIC_LABELS), 1 / len(LOGIC_LABELS))
    if checked.is_decisive:
        probabilities = calibration.of_verdict(checked.proof, checked.weakest_step, config)
    return Prediction(
        label=checked.proof.verdict if checked.is_decisive else UNKNOWN,
        probabilities=_named(probabilities),
        source="logic",
        reason=reasons.give_reason(checked.proof),
    )


def by_network(
    pair: Example, estimate: Prediction, checked: CheckedProof, config: LogicConfig
) -> Prediction:
    """The estimate, calibrated, and without the labels that the failed proof rules out."""
    proof = checked.proof
    raw = np.array([estimate.probabilities[label] for label in LOGIC_LABELS])
    probabilities = calibration.of_network(raw, config)
    if proof.rules_out_contradiction:
        probabilities = calibration.without_conflict(probabilities)
    # A weak network takes nearly any two texts that look alike for an entailment, and any network
    # reads past an emoji.
    is_misled = (checked.is_near_miss and not config.checks_proofs) or differ_in_emoji(*pair)
    if proof.rules_out_entailment or is_misled:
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


def _brings_new_words(premise: Sentence, hypothesis: Sentence) -> bool:
    new = set(hypothesis.norms).difference(premise.norms, STOP_WORDS)
    return any(word[0].isalnum() for word in new)


def _named(probabilities: Probabilities) -> dict[str, float]:
    return dict(zip(LOGIC_LABELS, probabilities.tolist(), strict=True))
