"""Ask a network what proofs take on trust, and let fall those that it does not bear out."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

from treewise.judging.reasons import describe_doubt
from treewise.logic.evidence import Doubt, Evidence, Question
from treewise.results import Prediction, Proof
from treewise.syntax.sentence import Sentence

Estimator = Callable[[Sequence[tuple[Sentence, ...]]], list[Prediction]]

# The least probability that bears a step out. A plain pair that misses its mark loses only its
# proof, since the network then gives the same answer in its own name. So does a guess, unless
# logic can build on either answer.
_MARKS = {Doubt.PARSE: 0.1, Doubt.STEP: 0.2, Doubt.PLAIN: 0.9, Doubt.LIKELY: 0.8, Doubt.GUESS: 0.9}
_MARKS |= {Doubt.CONFLICT: 0.5}
_MARKS_EITHER_WAY = _MARKS | {Doubt.LIKELY: 0.2, Doubt.GUESS: 0.5}


class Settled(NamedTuple):
    """`sureness` is the network's probability for the weakest step, and 1 if it was not asked."""

    proof: Proof
    is_decisive: bool
    sureness: float


def settle(
    evidences: Sequence[Evidence], estimator: Estimator, *, may_overrule: bool = True
) -> list[Settled]:
    """All the distinct questions go to the estimator in one batch.

    A network that is too weak to overrule the logic is asked only about likely steps, and
    bears out no blind guess.
    """
    questions = [question for evidence in evidences for question in evidence.questions]
    asked = [question for question in questions if may_overrule or question.doubt is Doubt.LIKELY]
    pairs = list(dict.fromkeys(question[:2] for question in asked))
    answers = dict(zip(pairs, estimator(pairs) if pairs else (), strict=True))
    sureness = {question: float(not question.doubt.is_a_guess) for question in questions}
    sureness |= {q: _sureness(q, answers[q[:2]]) for q in asked}
    settled = [_settled(each, {q: sureness[q] for q in each.questions}) for each in evidences]
    return settled if may_overrule else list(map(_with_no_near_miss, settled, evidences))


def _sureness(question: Question, answer: Prediction) -> float:
    if question.doubt is Doubt.CONFLICT:
        return 1 - answer.probabilities.get("entailment", 0.0)
    return answer.probabilities.get(question.expected, 0.0)


def _with_no_near_miss(settled: Settled, evidence: Evidence) -> Settled:
    """A weak network takes nearly any two texts that look alike for an entailment."""
    proof = settled.proof
    is_a_miss = proof.is_close and proof.verdict != "entailment" and not evidence.is_likely
    return settled._replace(proof=replace(proof, rules_out_entailment=is_a_miss))


def _settled(evidence: Evidence, sureness: dict[Question, float]) -> Settled:
    least = min(sureness.values(), default=1.0)
    marks = _MARKS_EITHER_WAY if evidence.otherwise else _MARKS
    doubted = [question for question, p in sureness.items() if p < marks[question.doubt]]
    if not doubted:
        return Settled(evidence.proof, evidence.is_decisive, least)
    weakest = min(doubted, key=sureness.__getitem__)
    if evidence.otherwise and weakest.doubt.is_a_guess:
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
