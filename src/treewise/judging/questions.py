"""Ask a network what proofs take on trust, and let fall those that it does not bear out."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

from treewise.judging.reasons import describe_doubt
from treewise.logic.english.words import ARTICLES, BE
from treewise.logic.evidence import Doubt, Evidence, Question
from treewise.logic.relations import MARKS, Relation
from treewise.results import Prediction, Proof
from treewise.syntax.sentence import Sentence

Estimator = Callable[[Sequence[tuple[Sentence, ...]]], list[Prediction]]

# The least probability that bears a step out. A plain pair that misses its mark loses only its
# proof, since the network then answers in its own name. A step that is asked about without its
# operators reads oddly, so that only a clear "no" means much.
_MARKS = {Doubt.PARSE: 0.1, Doubt.STEP: 0.02, Doubt.LIKELY: 0.1, Doubt.PLAIN: 0.8}


class Settled(NamedTuple):
    """`sureness` is the network's probability for the weakest step, and 1 if it was not asked."""

    proof: Proof
    is_decisive: bool
    sureness: float


def settle(
    evidences: Sequence[Evidence], estimator: Estimator, *, may_overrule: bool = True
) -> list[Settled]:
    """All the distinct questions go to the estimator in one batch.

    A network that is too weak to overrule the logic is asked only about likely steps.
    """
    questions = [question for evidence in evidences for question in evidence.questions]
    asked = [question for question in questions if may_overrule or question.doubt is Doubt.LIKELY]
    pairs = list(dict.fromkeys(question[:2] for question in asked))
    answers = dict(zip(pairs, estimator(pairs) if pairs else (), strict=True))
    sureness = dict.fromkeys(questions, 1.0)
    sureness |= {q: answers[q[:2]].probabilities.get(q.expected, 0.0) for q in asked}
    if may_overrule:  # it also reads a doubted pair whole better than logic can build on its doubt
        evidences = [evidence._replace(otherwise=None) for evidence in evidences]
    settled = [_settled(each, {q: sureness[q] for q in each.questions}) for each in evidences]
    return settled if may_overrule else list(map(_with_no_near_miss, settled, evidences))


def _with_no_near_miss(settled: Settled, evidence: Evidence) -> Settled:
    """A weak network takes nearly any two texts that look alike for an entailment."""
    proof = settled.proof
    if _is_a_paraphrase(proof):
        return settled
    is_a_miss = proof.is_close and proof.verdict != "entailment" and not evidence.is_likely
    has_a_clash = any(not s.relation or Relation(s.relation).excludes for s in proof.steps)
    is_decisive = settled.is_decisive or (proof.verdict == "neutral" and not has_a_clash)
    return Settled(replace(proof, rules_out_entailment=is_a_miss), is_decisive, settled.sureness)


def _is_a_paraphrase(proof: Proof) -> bool:
    """Several edits outside any operator bring in new words, which is what a network is for."""
    old, new = (
        {word for phrase in phrases if phrase for word in phrase.text.lower().split()}
        for phrases in ([s.old for s in proof.steps], [s.new for s in proof.steps])
    )
    is_plain = len(proof.steps) > 1 and all(step.polarity == MARKS[1] for step in proof.steps)
    return is_plain and bool(new - old - ARTICLES - BE - {"by"})


def _settled(evidence: Evidence, sureness: dict[Question, float]) -> Settled:
    least = min(sureness.values(), default=1.0)
    doubted = [question for question, p in sureness.items() if p < _MARKS[question.doubt]]
    if not doubted:
        return Settled(evidence.proof, evidence.is_decisive, least)
    weakest = min(doubted, key=sureness.__getitem__)
    if evidence.otherwise and weakest.doubt is Doubt.LIKELY:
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
