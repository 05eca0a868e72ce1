"""Read the judgements of both directions as one relation between two texts."""

from treewise.data.labels import CONTRADICTION, ENTAILMENT, UNKNOWN
from treewise.judging.differences import changed_words
from treewise.logic.relations import Relation
from treewise.results import Comparison, Prediction, Proof
from treewise.syntax.sentence import Sentence

Judgement = tuple[Prediction, Proof | None]

# By whether the second text follows from the first, and the first from the second.
_RELATIONS = {
    (True, True): "equivalent",
    (True, False): "more specific",
    (False, True): "less specific",
    (False, False): "independent",
}
# Nobody reads on after "equivalent", so without a proof it takes this confidence both ways.
_SURE_OF_EQUIVALENCE = 0.9


def relate(ahead: Prediction, back: Prediction) -> tuple[str, Prediction]:
    """The likeliest relation, and the direction that says most about it."""
    conflicts = [p for p in (ahead, back) if p.label == CONTRADICTION]
    entailments = [p for p in (ahead, back) if p.label == ENTAILMENT]
    # A text cannot both follow from another and conflict with it, so the surer judgement stands.
    if conflicts and max(conflicts + entailments, key=_sureness) in conflicts:
        return "conflicting", max(conflicts, key=_sureness)
    if unknown := [p for p in (ahead, back) if p.label == UNKNOWN]:
        return UNKNOWN, unknown[0]
    relation = _RELATIONS[ahead.label == ENTAILMENT, back.label == ENTAILMENT]
    if relation == "equivalent" and "network" in (ahead.source, back.source):
        return relation, min(ahead, back, key=_sureness)
    return relation, back if relation == "less specific" else ahead


def compare(texts: tuple[Sentence, ...], forward: Judgement, backward: Judgement) -> Comparison:
    (ahead, proof), (back, _) = forward, backward
    relation, telling = relate(ahead, back)
    way = "First to second" if telling is ahead else "Second to first"
    reason = f"{way}: {telling.reason[0].lower()}{telling.reason[1:]}"
    is_unsure = telling.source == "network" and telling.confidence < _SURE_OF_EQUIVALENCE
    if relation == "equivalent" and is_unsure:
        relation = UNKNOWN
        reason = f"They may say the same, but that is only {telling.confidence:.0%} sure. {reason}"
    steps = (proof and proof.steps) or changed_words(*texts)
    if relation != "equivalent":
        steps = [step for step in steps if step.relation != Relation.EQUIVALENCE] or steps
    return Comparison(relation=relation, reason=reason, edits=steps, forward=ahead, backward=back)


def _sureness(prediction: Prediction) -> tuple[bool, float]:
    return prediction.source == "logic", prediction.confidence
