"""Join logic and a network: logic answers where it can tell, and the network elsewhere."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from treewise.data.labels import CONTRADICTION, ENTAILMENT, UNKNOWN
from treewise.judging import calibration
from treewise.judging.calibration import Probabilities
from treewise.logic.analysis.apostrophes import with_mended_negations
from treewise.logic.analysis.emoji import without_decoration
from treewise.logic.lexicon.facts import Fact
from treewise.logic.proof.reasons import give_reason
from treewise.logic.prover import Evidence, Prover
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
        self.predictor.coverage.check(examples)
        if (logic := self.logic) is None:
            return [(self._abstain_if_unsure(p), None) for p in self._estimate(examples)]
        judged: list[tuple[Prediction, Proof | None]] = []
        for finding, estimate in self.gather_evidence(examples, logic):
            if finding.is_decided or estimate is None:
                prediction = self._by_logic(finding.proof, logic)
            else:
                prediction = self._by_network(estimate, finding, logic)
            judged.append((self._abstain_if_unsure(prediction), finding.proof))
        return judged

    def gather_evidence(
        self, examples: Sequence[Example], logic: LogicConfig
    ) -> list[tuple[Evidence, Prediction | None]]:
        """What logic finds in each pair, and the network's estimate where one is needed.

        Pairs that cannot align are not parsed, unless the network is about to answer entailment
        and there may be a hazard. With the options that ask most of logic, every pair is parsed.
        """
        examples = [
            without_decoration(*map(with_mended_negations, example)) for example in examples
        ]
        glances = [self.prover.glance(*example) for example in examples]
        findings = list(map(Evidence.at_a_glance, glances))

        def examine(indices: Sequence[int]) -> None:
            texts = [text for index in indices for text in examples[index]]
            trees = bundled_parser().parse(texts) if texts else []
            for index, premise, hypothesis in zip(indices, trees[::2], trees[1::2], strict=True):
                findings[index] = self.prover.examine(premise, hypothesis, glances[index])

        parses_all = self.logic_only or self.fallback or self.facts
        is_examined = [bool(parses_all or glance.may_align) for glance in glances]
        examine([index for index, is_wanted in enumerate(is_examined) if is_wanted])
        open_ones = [i for i, f in enumerate(findings) if not (f.is_decided or self.logic_only)]
        estimates = dict(
            zip(open_ones, self._estimate([examples[i] for i in open_ones]), strict=True)
        )
        unchecked = (i for i in open_ones if glances[i].may_hide_a_hazard and not is_examined[i])
        examine(
            [
                i
                for i in unchecked
                if self._by_network(estimates[i], findings[i], logic).label == ENTAILMENT
            ]
        )
        return [(finding, estimates.get(index)) for index, finding in enumerate(findings)]

    def _estimate(self, examples: Sequence[Example]) -> list[Prediction]:
        return (self.fallback or self.predictor.predict)(examples) if examples else []

    def _by_logic(self, proof: Proof, logic: LogicConfig) -> Prediction:
        is_decided = proof.verdict in LOGIC_LABELS
        return Prediction(
            label=proof.verdict if is_decided else UNKNOWN,
            probabilities=_named(calibration.of_verdict(proof, logic) if is_decided else _UNIFORM),
            source="logic",
            reason=give_reason(proof),
        )

    def _by_network(
        self, estimate: Prediction, finding: Evidence, logic: LogicConfig
    ) -> Prediction:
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
