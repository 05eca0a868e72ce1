"""Turn what logic found, and a network's probabilities, into probabilities that can be trusted."""

import numpy as np
from numpy.typing import NDArray

from treewise.data.labels import CONTRADICTION, NEUTRAL
from treewise.logic.evidence import Evidence, Grounds
from treewise.model.config import LOGIC_LABELS, LogicConfig
from treewise.results import Prediction

Probabilities = NDArray[np.float64]  # (3,), in the order of LOGIC_LABELS

_SMALLEST = 1e-12
# A label that is ruled out keeps a probability, but just less than the likeliest one left.
_RUNNER_UP = 0.99
_ONLY_DIFFERENT = 0.75
_UNCALIBRATED_VERDICT = 0.9


def verdict_kind(evidence: Evidence) -> str:
    """The key to its calibration. The bare verdict stands for all of its kinds together."""
    verdict = evidence.proof.verdict
    return verdict if evidence.grounds is Grounds.GIVEN else f"{verdict}: {evidence.grounds}"


def log_probabilities(estimate: Prediction) -> Probabilities:
    return np.log(np.maximum([estimate.probabilities[name] for name in LOGIC_LABELS], _SMALLEST))


def log_of_step(probability: float) -> float:
    return float(np.log(max(probability, _SMALLEST)))


def of_verdict(
    evidence: Evidence, estimate: Prediction | None, weakest_step: float, config: LogicConfig
) -> Probabilities:
    """What is usual for its kind, times the network's weighted view of the pair and the steps."""
    verdict, kind = evidence.proof.verdict, verdict_kind(evidence)
    is_verdict = np.array(LOGIC_LABELS) == verdict
    uncalibrated = np.where(is_verdict, _UNCALIBRATED_VERDICT, (1 - _UNCALIBRATED_VERDICT) / 2)
    logits = np.log(config.verdicts.get(kind, config.verdicts.get(verdict, uncalibrated)))
    if estimate and kind in config.verdict_weights:
        logits += config.verdict_weights[kind] * log_probabilities(estimate)
        logits += config.step_weight * log_of_step(weakest_step) * is_verdict
    return _softmax(logits)


def of_network(estimate: Prediction, config: LogicConfig) -> Probabilities:
    return _softmax(config.network_weight * log_probabilities(estimate) + config.network_bias)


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


def _softmax(logits: Probabilities) -> Probabilities:
    weights = np.exp(logits - logits.max())
    return weights / weights.sum()
