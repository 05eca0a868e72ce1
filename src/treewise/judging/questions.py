"""Ask a network what proofs take on trust, and let fall those that it does not bear out."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

from treewise.logic.evidence import Evidence, Question
from treewise.logic.proof.reasons import describe_doubt
from treewise.results import Prediction, Proof
from treewise.syntax.sentence import Sentence

Estimator = Callable[[Sequence[tuple[Sentence, ...]]], list[Prediction]]

# The least probability that bears out a step that logic knows, and one that it guesses.
_NOT_AGAINST, _ASSENT = 0.3, 0.5


class Settled(NamedTuple):
    """`sureness` is the network's probability for the weakest step, and 1 if it was not asked."""

    proof: Proof
    is_decisive: bool
    sureness: float


def settle(
    evidences: Sequence[Evidence], estimator: Estimator, *, may_overrule: bool = True
) -> list[Settled]:
    """All the distinct questions go to the estimator in one batch.

    A network that is too weak to overrule the logic is asked only about its guesses.
    """
    asked = [[q for q in each.questions if may_overrule or q.is_a_guess] for each in evidences]
    pairs = list(dict.fromkeys(question[:2] for questions in asked for question in questions))
    answers = dict(zip(pairs, estimator(pairs) if pairs else (), strict=True))
    return [
        _settled(evidence, {q: answers[q[:2]].probabilities.get(q.expected, 0) for q in questions})
        for evidence, questions in zip(evidences, asked, strict=True)
    ]


def _settled(evidence: Evidence, sureness: dict[Question, float]) -> Settled:
    least = min(sureness.values(), default=1.0)
    doubted = [q for q, p in sureness.items() if p < (_ASSENT if q.is_a_guess else _NOT_AGAINST)]
    if not doubted:
        return Settled(evidence.proof, evidence.is_decisive, least)
    weakest = min(doubted, key=sureness.__getitem__)
    if evidence.otherwise and weakest.is_a_guess:
        return Settled(evidence.otherwise, True, 1 - least)
    doubt = describe_doubt(weakest)
    fallen = replace(
        evidence.proof,
        verdict="cannot tell",
        rules_out_entailment=weakest.expected == "entailment",
        hazard=doubt,
        assumptions=[],
    )
    return Settled(fallen, False, least)
