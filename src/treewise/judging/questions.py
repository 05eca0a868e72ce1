"""Ask a network what proofs take on trust, and let fall those that it does not bear out."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

from treewise.logic.evidence import Evidence, Question
from treewise.logic.proof.reasons import describe_doubt
from treewise.results import Prediction, Proof
from treewise.syntax.sentence import Sentence

Estimator = Callable[[Sequence[tuple[Sentence, ...]]], list[Prediction]]

# The least probability at which an answer bears out a step.
SURE_ENOUGH = 0.5


class Settled(NamedTuple):
    """`sureness` is the network's probability for the weakest step, and 1 if it was not asked."""

    proof: Proof
    is_decisive: bool
    sureness: float


def settle(evidences: Sequence[Evidence], estimator: Estimator) -> list[Settled]:
    """All the distinct questions go to the estimator in one batch."""
    pairs = list(dict.fromkeys(q[:2] for evidence in evidences for q in evidence.questions))
    answers = dict(zip(pairs, estimator(pairs) if pairs else (), strict=True))

    def sureness(question: Question) -> float:
        return answers[question[:2]].probabilities.get(question.expected, 0.0)

    return [_settled(evidence, sureness) for evidence in evidences]


def _settled(evidence: Evidence, sureness: Callable[[Question], float]) -> Settled:
    weakest = min(evidence.questions, key=sureness, default=None)
    least = sureness(weakest) if weakest else 1.0
    if weakest is None or least >= SURE_ENOUGH:
        return Settled(evidence.proof, evidence.is_decisive, least)
    if evidence.otherwise:
        return Settled(evidence.otherwise, True, 1 - least)
    doubt = describe_doubt(weakest)
    fallen = replace(
        evidence.proof,
        verdict="cannot tell",
        rules_out_entailment=False,
        hazard=doubt,
        assumptions=[],
    )
    return Settled(fallen, False, least)
