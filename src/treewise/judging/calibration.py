"""Turn what logic found, and a network's probabilities, into probabilities that can be trusted."""

import numpy as np
from numpy.typing import NDArray

from treewise.data.labels import CONTRADICTION, ENTAILMENT, NEUTRAL
from treewise.logic.relations import Relation
from treewise.model.config import LOGIC_LABELS, LogicConfig
from treewise.results import Proof

Probabilities = NDArray[np.float64]  # (3,), in the order of LOGIC_LABELS

_SMALLEST = 1e-12
# A label that is ruled out keeps a probability, but just less than the likeliest one left.
_RUNNER_UP = 0.99
_ONLY_DIFFERENT = 0.75
_UNCALIBRATED_VERDICT = 0.9
# On a step that was put to the network, logic and the network have an equal say.
_WEIGHT_OF_A_DOUBT = 0.5


def verdict_kind(proof: Proof) -> str:
    """Verdicts of one kind are equally likely to be right."""
    is_lexical = any(step.fact and step.relation == Relation.ALTERNATION for step in proof.steps)
    return "opposite words" if is_lexical and proof.verdict == "contradiction" else proof.verdict


def of_verdict(proof: Proof, weakest_step: float, config: LogicConfig) -> Probabilities:
    """What is usual for its kind, less the network's doubt about its weakest step."""
    is_verdict = np.array(LOGIC_LABELS) == proof.verdict
    uncalibrated = np.where(is_verdict, _UNCALIBRATED_VERDICT, (1 - _UNCALIBRATED_VERDICT) / 2)
    usual = np.array(config.verdicts.get(verdict_kind(proof), uncalibrated))
    rival = np.array(LOGIC_LABELS) == (ENTAILMENT if proof.verdict == NEUTRAL else NEUTRAL)
    doubt = _WEIGHT_OF_A_DOUBT * (1 - weakest_step)
    probabilities = (1 - doubt) * usual + doubt * rival
    return ruling_out(probabilities, *(label for label in LOGIC_LABELS if label != proof.verdict))


def of_network(raw: Probabilities, config: LogicConfig) -> Probabilities:
    logits = config.network_weight * np.log(np.maximum(raw, _SMALLEST)) + config.network_bias
    weights = np.exp(logits - logits.max())
    return weights / weights.sum()


def without_conflict(probabilities: Probabilities) -> Probabilities:
    """Most of what speaks for a contradiction says only that the texts differ."""
    shift = (np.array(LOGIC_LABELS) == NEUTRAL) * 1.0 - (np.array(LOGIC_LABELS) == CONTRADICTION)
    return (
        probabilities + shift * _ONLY_DIFFERENT * probabilities[LOGIC_LABELS.index(CONTRADICTION)]
    )


def ruling_out(probabilities: Probabilities, *labels: str) -> Probabilities:
    """These labels may be likely, but neither is the answer."""
    weights, is_out = np.maximum(probabilities, _SMALLEST), np.isin(LOGIC_LABELS, labels)
    weights[is_out] = np.minimum(weights[is_out], _RUNNER_UP * weights[~is_out].max())
    return weights / weights.sum()
