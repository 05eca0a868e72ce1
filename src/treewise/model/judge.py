"""Join logic and a network: logic answers where it can tell, and the network elsewhere."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from treewise.data.labels import CONTRADICTION, ENTAILMENT, UNKNOWN
from treewise.logic.facts import Fact
from treewise.logic.prover import Finding, Prover
from treewise.logic.reasons import give_reason
from treewise.model import calibration
from treewise.model.calibration import Probabilities
from treewise.model.config import LOGIC_LABELS, LogicConfig
from treewise.model.predictor import Predictor
from treewise.results import Prediction, Proof
from treewise.syntax.parser import bundled_parser
from treewise.syntax.sentence import Sentence

Example = tuple[Sentence, ...]
Estimator = Callable[[Sequence[Example]], list[Prediction]]

_UNIFORM = np.full(len(LOGIC_LABELS), 1 / len(LOGIC_LABELS))


@dataclass(frozen=True, kw_only=True)
class Judge:
    """A model with the user's options for judging.

    Attributes:
        logic: None for the network alone.
        fallback: Takes the place of the model's own network.
        logic_only: Abstain where logic cannot tell.
    """

    predictor: Predictor
    logic: LogicConfig | None
    facts: tuple[Fact, ...] = ()
    fallback: Estimator | None = None
    logic_only: bool = False
    min_confidence: float = 0.0

    @cached_property
    def prover(self) -> Prover:
        return Prover(self.facts)

    def predict(self, examples: Sequence[Example]) -> list[Prediction]:
        return [prediction for prediction, _ in self.judge(examples)]

    def judge(self, examples: Sequence[Example]) -> list[tuple[Prediction, Proof | None]]:
        estimate = self.fallback or self.predictor.predict
        if self.logic is None:
            return [(self._abstain_if_unsure(p), None) for p in estimate(examples)]
        findings = self.find(examples)
        undecided = [e for e, f in zip(examples, findings, strict=True) if not f.is_decided]
        estimates = iter(estimate(undecided) if undecided and not self.logic_only else ())
        predictions = (
            self._by_logic(f.proof, self.logic)
            if f.is_decided or self.logic_only
            else self._by_network(next(estimates), f, self.logic)
            for f in findings
        )
        return [
            (self._abstain_if_unsure(p), f.proof)
            for p, f in zip(predictions, findings, strict=True)
        ]

    def find(self, examples: Sequence[Example]) -> list[Finding]:
        trees = bundled_parser().parse([text for example in examples for text in example])
        return list(map(self.prover.examine, trees[0::2], trees[1::2]))

    def _by_logic(self, proof: Proof, logic: LogicConfig) -> Prediction:
        is_decided = proof.verdict in LOGIC_LABELS
        return Prediction(
            label=proof.verdict if is_decided else UNKNOWN,
            probabilities=_named(calibration.of_verdict(proof, logic) if is_decided else _UNIFORM),
            source="logic",
            reason=give_reason(proof),
        )

    def _by_network(self, estimate: Prediction, finding: Finding, logic: LogicConfig) -> Prediction:
        probabilities = np.array([estimate.probabilities[label] for label in LOGIC_LABELS])
        if not self.fallback:  # the calibration was fitted to the model's own network
            probabilities = calibration.of_network(probabilities, finding.cues, logic)
        choice = estimate.reason
        if finding.proof.rules_out_entailment and (finding.suggests_conflict or self.fallback):
            probabilities = calibration.ruling_out(probabilities, [ENTAILMENT])
            choice = "The network chose between the other two labels."
        elif finding.proof.rules_out_entailment:
            probabilities = calibration.ruling_out(probabilities, [ENTAILMENT, CONTRADICTION])
            choice = "Nothing suggests a conflict."
        reason = f"{give_reason(finding.proof)} {choice}"
        label = LOGIC_LABELS[probabilities.argmax()]
        return Prediction(
            label=label, probabilities=_named(probabilities), source="network", reason=reason
        )

    def _abstain_if_unsure(self, prediction: Prediction) -> Prediction:
        if prediction.label == UNKNOWN or prediction.confidence >= self.min_confidence:
            return prediction
        doubt = f"Less than {self.min_confidence:.0%} sure of {prediction.label}."
        return replace(prediction, label=UNKNOWN, reason=f"{doubt} {prediction.reason}")


def _named(probabilities: Probabilities) -> dict[str, float]:
    return dict(zip(LOGIC_LABELS, probabilities.tolist(), strict=True))
