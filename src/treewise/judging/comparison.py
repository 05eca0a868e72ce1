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


def compare(texts: tuple[Sentence, ...], forward: Judgement, backward: Judgement) -> Comparison:
    (ahead, proof), (back, _) = forward, backward
    conflicts = [p for p in (ahead, back) if p.label == CONTRADICTION]
    entailments = [p for p in (ahead, back) if p.label == ENTAILMENT]
    # A text cannot both follow from another and conflict with it, so the surer judgement stands.
    is_conflict = bool(conflicts) and max(conflicts + entailments, key=_sureness) in conflicts
    if is_conflict:
        relation, telling = "conflicting", max(conflicts, key=_sureness)
    elif unknown := [p for p in (ahead, back) if p.label == UNKNOWN]:
        relation, telling = UNKNOWN, unknown[0]
    else:
        relation = _RELATIONS[ahead.label == ENTAILMENT, back.label == ENTAILMENT]
        telling = back if relation == "less specific" else ahead
    doubt = ""
    if relation == "equivalent":
        telling = min(ahead, back, key=_sureness) if "network" in (ahead.source, back.source) else ahead
        if telling.source == "network" and telling.confidence < _SURE_OF_EQUIVALENCE:
            relation, doubt = UNKNOWN, f"They may say the same, but that is only {telling.confidence:.0%} sure. "
    way = "First to second" if telling is ahead else "Second to first"
    steps = proof.steps if proof and proof.steps and not proof.restated else changed_words(*texts)
    if relation != "equivalent":
        steps = [step for step in steps if step.relation != Relation.EQUIVALENCE] or steps
    return Comparison(
        relation=relation,
        reason=f"{doubt}{way}: {telling.reason[0].lower()}{telling.reason[1:]}",
        edits=steps,
        forward=ahead,
        backward=back,
    )


def _sureness(prediction: Prediction) -> tuple[bool, float]:
    return prediction.source == "logic", prediction.confidence
