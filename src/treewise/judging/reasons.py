"""Say in one line what a proof shows, or what stood in its way."""

from treewise.logic.evidence import Question
from treewise.logic.proof.reasons import quote
from treewise.logic.relations import Relation
from treewise.results import Proof

_MAX_STEPS_IN_A_REASON = 3
_SIDES = {"premise": "first", "hypothesis": "second"}
_OPENINGS = {"entailment": "Follows", "contradiction": "Contradicts", "neutral": "Does not follow"}


def describe_doubt(question: Question) -> str:
    link = "rules out" if question.expected == "contradiction" else "gives"
    first, second = (quote(text.text.rstrip(".")) for text in question[:2])
    return f"the network doubts that {first} {link} {second}"


def give_reason(proof: Proof) -> str:
    """One line. For a proof that decides nothing, it says what stood in the way."""
    parts = [_reason(proof)]
    if sentence := proof.sentence:
        parts.append(f"From {quote(sentence.text)}.")
    if proof.restated:
        readings = [
            f"the {_SIDES[r.side]} text as saying {quote(r.text.rstrip('.'))}"
            for r in proof.restated
        ]
        parts.append(f"It reads {_list(readings)}.")
    return " ".join(parts)


def _reason(proof: Proof) -> str:
    if proof.hazard:
        return f"No proof found: {proof.hazard}."
    if not proof.is_close:
        return "No proof found: the texts differ in too many words."
    if proof.verdict == "cannot tell":
        if proof.condition:
            return f"No proof found; it follows if {proof.condition}."
        unknown = [step for step in proof.steps if step.relation is None]
        return f"No proof found: {_list([step.description for step in unknown])}."
    telling = [s for s in proof.steps if s.projected != Relation.EQUIVALENCE] or proof.steps
    if proof.verdict == "neutral":
        telling = [step for step in telling if step.projected != Relation.FORWARD] or telling
    elif proof.verdict == "contradiction":
        telling = [s for s in telling if Relation(s.projected or "").excludes]
    grounds = _list([step.description for step in telling]) or "the two say the same"
    return f"{_OPENINGS[proof.verdict]}: {grounds}."


def _list(clauses: list[str]) -> str:
    n_more = len(clauses) - _MAX_STEPS_IN_A_REASON
    return "; ".join(clauses[:_MAX_STEPS_IN_A_REASON] + [f"and {n_more} more"] * (n_more > 0))
