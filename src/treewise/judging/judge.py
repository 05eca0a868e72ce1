"""Join logic and a network: logic answers where it can tell, and the network elsewhere."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from itertools import accumulate, chain, groupby

import numpy as np

from treewise.data.labels import CONTRADICTION, ENTAILMENT, NEUTRAL, UNKNOWN
from treewise.judging import calibration
from treewise.judging.calibration import Probabilities
from treewise.judging.differences import describe_difference
from treewise.judging.fallback import TransformerFallback
from treewise.judging.questions import Settled, settle
from treewise.judging.reasons import give_reason
from treewise.logic.evidence import NO_EVIDENCE, Evidence
from treewise.logic.lexicon.facts import Fact
from treewise.logic.prover import Prover
from treewise.model.config import LOGIC_LABELS, LogicConfig
from treewise.model.predictor import Predictor
from treewise.nn.threads import side_by_side
from treewise.results import Prediction, Proof
from treewise.syntax.parser import bundled_parser
from treewise.syntax.sentence import Sentence
from treewise.syntax.tidying import differ_in_emoji, tidy

Example = tuple[Sentence, ...]
Estimator = Callable[[Sequence[Example]], list[Prediction]]

_SURE_OF_A_CONFLICT = 0.8
_UNIFORM = np.full(len(LOGIC_LABELS), 1 / len(LOGIC_LABELS))
_WORTH_A_CORE = 16  # pairs for the logic
_EARLY_TOKENS = 1500  # which make about one batch of pieces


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

    def check(self, example: Example) -> None:
        """Refuse an example that would otherwise stop its whole batch."""
        if isinstance(self.fallback, TransformerFallback):
            self.fallback.check(example)

    def judge(self, examples: Sequence[Example]) -> list[tuple[Prediction, Proof | None]]:
        self.predictor.coverage.check(examples)
        if (logic := self.logic) is None:
            predictions = map(_with_difference, self._estimate(examples), examples)
            return [(self._abstain_if_unsure(p), None) for p in predictions]
        judged: list[tuple[Prediction, Proof | None]] = []
        for pair, (finding, estimate) in zip(examples, self.gather(examples, logic), strict=True):
            if estimate is None:
                prediction = _by_logic(finding, logic)
            else:
                prediction = self._by_network(pair, estimate, finding.proof, logic)
            judged.append((self._abstain_if_unsure(prediction), finding.proof))
        return judged

    def gather(
        self, examples: Sequence[Example], logic: LogicConfig
    ) -> list[tuple[Settled, Prediction | None]]:
        """What logic finds in each pair, and the network's estimate where one is needed."""
        pairs = [tidy(*example) for example in examples]
        hopeful = {i: pair for i, pair in enumerate(pairs) if self.prover.may_decide(*pair)}
        early = self._early_batches(pairs, hopeful)
        found, answers = side_by_side(
            partial(self._examine, hopeful),
            [partial(self._estimate, [pairs[i] for i in batch]) for batch in early],
        )
        estimates = dict(zip(chain(*early), chain(*answers), strict=True))
        evidences = [found.get(i, NO_EVIDENCE) for i in range(len(pairs))]
        checker = self.predictor.predict if logic.checks_proofs else self._estimate
        findings = settle(evidences, checker, may_overrule=logic.checks_proofs)
        late = [i for i, f in enumerate(findings) if i not in estimates and self._asks(f, logic)]
        estimates.update(zip(late, self._estimate([pairs[i] for i in late]), strict=True))
        return [(f, _if_heard(estimates.get(index), f)) for index, f in enumerate(findings)]

    def _asks(self, finding: Settled, logic: LogicConfig) -> bool:
        """Logic's neutral shows only that the text does not follow. It may yet be contradicted."""
        may_conflict = finding.proof.verdict == NEUTRAL and logic.checks_proofs
        return not self.logic_only and (may_conflict or not finding.is_decisive)

    def _examine(self, pairs: Mapping[int, Example]) -> dict[int, Evidence]:
        trees = bundled_parser().parse([*chain(*pairs.values())]) if pairs else []
        return dict(zip(pairs, map(self.prover.examine, trees[::2], trees[1::2]), strict=True))

    def _early_batches(self, pairs: Sequence[Example], hopeful: Collection[int]) -> list[list[int]]:
        """Pairs that logic cannot decide, for the network to read while logic reads the others."""
        is_slow = self.predictor.config.transformer and self.predictor.device.type == "cpu"
        if not is_slow or self.fallback or self.logic_only or len(hopeful) < _WORTH_A_CORE:
            return []
        sizes = {i: sum(len(t.tokens) for t in p) for i, p in enumerate(pairs) if i not in hopeful}
        by_size = sorted(sizes, key=sizes.__getitem__, reverse=True)
        ends = dict(zip(by_size, accumulate(map(sizes.__getitem__, by_size)), strict=True))
        return [list(batch) for _, batch in groupby(by_size, lambda i: ends[i] // _EARLY_TOKENS)]

    def _estimate(self, examples: Sequence[Example]) -> list[Prediction]:
        return (self.fallback or self.predictor.predict)(examples) if examples else []

    def _by_network(
        self, pair: Example, estimate: Prediction, proof: Proof, logic: LogicConfig
    ) -> Prediction:
        probabilities = np.array([estimate.probabilities[label] for label in LOGIC_LABELS])
        if not self.fallback:  # the calibration was fitted to the model's own network
            probabilities = calibration.of_network(probabilities, logic)
            if proof.rules_out_contradiction:
                probabilities = calibration.without_conflict(probabilities)
            # A bundled network has hardly met an emoji, and reads past it.
            if proof.rules_out_entailment or differ_in_emoji(*tidy(*pair)):
                probabilities = calibration.ruling_out(probabilities, ENTAILMENT)
        label = LOGIC_LABELS[probabilities.argmax()]
        prediction = replace(estimate, label=label, probabilities=_named(probabilities))
        # What stood in a proof's way explains any answer but that the text follows.
        is_telling = label != ENTAILMENT or proof.condition
        if proof.is_close and proof.verdict in ("cannot tell", label) and is_telling:
            return replace(prediction, reason=f"{give_reason(proof)} {estimate.reason}")
        return _with_difference(prediction, pair)

    def _abstain_if_unsure(self, prediction: Prediction) -> Prediction:
        if prediction.label == UNKNOWN or prediction.confidence >= self.min_confidence:
            return prediction
        doubt = f"Less than {self.min_confidence:.0%} sure of {prediction.label}."
        return replace(prediction, label=UNKNOWN, reason=f"{doubt} {prediction.reason}")


def _if_heard(estimate: Prediction | None, finding: Settled) -> Prediction | None:
    if estimate and finding.is_decisive:
        return estimate if estimate.probabilities[CONTRADICTION] >= _SURE_OF_A_CONFLICT else None
    return estimate


def _by_logic(finding: Settled, logic: LogicConfig) -> Prediction:
    is_decided = finding.is_decisive
    return Prediction(
        label=finding.proof.verdict if is_decided else UNKNOWN,
        probabilities=_named(calibration.of_verdict(finding, logic) if is_decided else _UNIFORM),
        source="logic",
        reason=give_reason(finding.proof),
    )


def _with_difference(estimate: Prediction, example: Example) -> Prediction:
    difference = describe_difference(*example) if len(example) == 2 else ""
    return replace(estimate, reason=f"{difference} {estimate.reason}".lstrip())


def _named(probabilities: Probabilities) -> dict[str, float]:
    return dict(zip(LOGIC_LABELS, probabilities.tolist(), strict=True))
