"""Turn what logic found, and a network's probabilities, into probabilities that can be trusted."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from treewise.logic.relations import Relation
from treewise.model.config import LOGIC_LABELS, LogicConfig
from treewise.results import Proof

Probabilities = NDArray[np.float64]  # (3,), in the order of LOGIC_LABELS

_SMALLEST = 1e-12
# A label that is ruled out keeps a probability, but just less than the likeliest one left.
_RUNNER_UP = 0.99
_UNCALIBRATED_VERDICT = 0.9


def verdict_kind(proof: Proof) -> str:
    """Verdicts of one kind are equally likely to be right."""
    is_lexical = any(step.fact and step.relation == Relation.ALTERNATION for step in proof.steps)
    return "opposite words" if is_lexical and proof.verdict == "contradiction" else proof.verdict


def of_verdict(proof: Proof, config: LogicConfig) -> Probabilities:
    if shares := config.verdicts.get(verdict_kind(proof)):
        return np.array(shares)
    is_verdict = np.array(LOGIC_LABELS) == proof.verdict
    return np.where(is_verdict, _UNCALIBRATED_VERDICT, (1 - _UNCALIBRATED_VERDICT) / 2)


def of_network(raw: Probabilities, cues: Sequence[str], config: LogicConfig) -> Probabilities:
    logits = config.network_weight * np.log(np.maximum(raw, _SMALLEST))
    for cue in cues:
        logits += config.cues.get(cue, 0.0)
    weights = np.exp(logits - logits.max())
    return weights / weights.sum()


def ruling_out(probabilities: Probabilities, labels: Sequence[str]) -> Probabilities:
    """These labels may be likely, but neither is the answer."""
    weights, is_out = np.maximum(probabilities, _SMALLEST), np.isin(LOGIC_LABELS, labels)
    weights[is_out] = np.minimum(weights[is_out], _RUNNER_UP * weights[~is_out].max())
    return weights / weights.sum()
