"""Read the judgements of both directions as one relation between two texts."""

from typing import NamedTuple

from treewise.data.labels import CONTRADICTION, ENTAILMENT, UNKNOWN
from treewise.edits.terms import Kind
from treewise.edits.word_diff import WordDiff
from treewise.findings import Source
from treewise.judging.reasons import steps_of
from treewise.judging.wording import Wording
from treewise.logic.relations import Relation
from treewise.results import Comparison, Prediction, Proof
from treewise.syntax.sentence import Sentence

Judgement = tuple[Prediction, Proof | None]

EQUIVALENT, CONFLICTING, INDEPENDENT = "equivalent", "conflicting", "independent"
# For `compare`, a network must be this sure of each direction to say "equivalent".
SURE_OF_EQUIVALENCE = 0.9

# By whether the second text follows from the first, and the first from the second.
_RELATIONS = {
    (True, True): EQUIVALENT,
    (True, False): "more specific",
    (False, True): "less specific",
    (False, False): INDEPENDENT,
}
# A network may call other words a rewording. A change of any other kind takes a proof.
_REWORDINGS = {Kind.TERM, Kind.OTHER, Kind.NOTATION}


class Verdict(NamedTuple):
    """How two texts stand. `doubt` says why two that may be equivalent are not called so."""

    relation: str
    confidence: float
    source: Source
    doubt: str | None = None


ADDED, REMOVED = Verdict("added", 1.0, "text"), Verdict("removed", 1.0, "text")
SAME_WORDS = Verdict(EQUIVALENT, 1.0, "text")


def relate(diff: WordDiff, forward: Judgement, backward: Judgement) -> Verdict:
    """For two texts that may be worded quite differently."""
    if diff.kinds == {Kind.NOTATION}:
        return SAME_WORDS
    verdict = _by_labels(forward, backward)
    if verdict.relation != EQUIVALENT or (_is_certain(forward) and _is_certain(backward)):
        return verdict
    estimates = [p.confidence for p, _ in (forward, backward) if p.source == "network"]
    if kinds := [kind for kind in Kind if kind in diff.kinds - _REWORDINGS]:
        doubt = f"a change of {kinds[0]} takes a proof"
    elif min(estimates, default=1) < SURE_OF_EQUIVALENCE:
        doubt = f"that is only {min(estimates):.0%} sure"
    else:
        return verdict
    return verdict._replace(relation=UNKNOWN, doubt=doubt)


def relate_unjudged(doubt: str | None) -> Verdict:
    """For a literal, or for the same words. Without a `doubt` they have only moved."""
    return Verdict(UNKNOWN if doubt else "moved", 1.0, "text", doubt)


def needs_judging(wording: Wording) -> bool:
    """A network cannot improve on the tables, and may take "£5" and "GBP 5" for a conflict."""
    return not wording.is_same


def relate_versions(
    wording: Wording,
    judgements: tuple[Judgement, Judgement] | None,
    *,
    is_guess: bool,
    doubt: str | None,
) -> Verdict | None:
    """For two versions of a statement. `doubt` names a change that the judge was not shown.

    Nobody reads on after "equivalent", and a network takes "deactivate" for "delete". So it may
    forbid that verdict, but only a proof or the wording itself can give it.
    A pair that `is_guess` shares little but its place, and may be two statements after all:
    it then has no verdict.
    """
    verdict = _by_labels(*judgements) if judgements else SAME_WORDS
    if is_guess and verdict.relation == INDEPENDENT:
        return None
    if verdict.relation != EQUIVALENT:
        return verdict
    if judgements and wording.differences:
        is_proved = all(map(_is_certain, judgements))
        if not is_proved or wording.changes_tense or wording.changes_an_amount:
            return verdict._replace(relation=UNKNOWN, doubt=doubt)
    return relate_unjudged(doubt) if doubt else verdict


def compare(texts: tuple[Sentence, ...], forward: Judgement, backward: Judgement) -> Comparison:
    (ahead, proof), (back, _) = forward, backward
    diff = WordDiff(*texts)
    verdict, (_, decisive) = relate(diff, forward, backward), _likeliest(ahead, back)
    way = "First to second" if decisive is ahead else "Second to first"
    reason = f"{way}: {decisive.reason[0].lower()}{decisive.reason[1:]}"
    if verdict.source == "text":
        reason = "Only the notation differs."
    elif verdict.doubt:
        reason = f"They may say the same, but {verdict.doubt}. {reason}"
    steps = (proof and proof.steps) or steps_of(diff)
    if verdict.relation != EQUIVALENT:
        steps = [step for step in steps if step.relation != Relation.EQUIVALENCE] or steps
    return Comparison(
        relation=verdict.relation, reason=reason, edits=steps, forward=ahead, backward=back
    )


def chance(prediction: Prediction, label: str) -> float:
    """The label's probability, or 0 if the model abstained."""
    has_answered = prediction.label in prediction.probabilities
    return prediction.probabilities.get(label, 0.0) if has_answered else 0.0


def _by_labels(forward: Judgement, backward: Judgement) -> Verdict:
    (ahead, _), (back, _) = forward, backward
    source: Source = "logic" if ahead.source == back.source == "logic" else "network"
    return Verdict(_likeliest(ahead, back)[0], min(ahead.confidence, back.confidence), source)


def _likeliest(ahead: Prediction, back: Prediction) -> tuple[str, Prediction]:
    """The relation that the two labels give, and the direction that says most about it."""
    conflicts = [p for p in (ahead, back) if p.label == CONTRADICTION]
    entailments = [p for p in (ahead, back) if p.label == ENTAILMENT]
    # A text cannot both follow from another and conflict with it, so the surer judgement stands.
    if conflicts and max(conflicts + entailments, key=_strength) in conflicts:
        return CONFLICTING, max(conflicts, key=_strength)
    if unknown := [p for p in (ahead, back) if p.label == UNKNOWN]:
        return UNKNOWN, unknown[0]
    relation = _RELATIONS[ahead.label == ENTAILMENT, back.label == ENTAILMENT]
    if relation == EQUIVALENT and "network" in (ahead.source, back.source):
        return relation, min(ahead, back, key=_strength)
    return relation, back if relation == "less specific" else ahead


def _strength(prediction: Prediction) -> tuple[bool, float]:
    return prediction.source == "logic", prediction.confidence


def _is_certain(judgement: Judgement) -> bool:
    """Proved with no assumed step, which would be no safer than the network that checked it."""
    prediction, proof = judgement
    steps = proof.steps if proof else []
    return prediction.source == "logic" and all(step.basis != "assumption" for step in steps)
