"""Say in one line what a proof shows, what stood in its way, or what an estimate turns on."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Any

from treewise.edits.describe import listed
from treewise.edits.terms import Kind
from treewise.edits.word_diff import NEW, OLD, WordDiff
from treewise.logic.evidence import Question
from treewise.logic.proof.reasons import quote
from treewise.logic.relations import Relation
from treewise.results import Prediction, Proof, Step
from treewise.syntax.sentence import Sentence

# With more in common, the second text is an edit of the first. With less, it is another text.
_SHARE_KEPT_BY_AN_EDIT = 0.6
_SIDES = {"premise": "first", "hypothesis": "second"}
_OPENINGS = {"entailment": "Follows", "contradiction": "Contradicts", "neutral": "Does not follow"}

_BY_FACTS = "By your own facts,"


def describe_doubt(question: Question | None) -> str:
    """About one step, or about the pair as a whole."""
    if question is None:
        return "the network doubts logic's reading of the texts"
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
        parts.append(f"It reads {listed(readings)}.")
    return " ".join([*parts, *_facts_used(proof)])


def with_facts_of(reason: str, *predictions: Prediction) -> str:
    """The reason for a finding, and the user's facts on which those predictions rest."""
    found = (each.reason.partition(_BY_FACTS) for each in predictions)
    return " ".join([reason, *dict.fromkeys(start + rest for _, start, rest in found if start)])


def _facts_used(proof: Proof) -> list[str]:
    facts = [step.fact or step.description for step in proof.steps if step.basis == "fact"]
    return [f"{_BY_FACTS} {listed(facts)}."] if facts else []


def _reason(proof: Proof) -> str:
    if proof.hazard:
        return f"No proof found: {proof.hazard}."
    if not proof.is_close:
        return "No proof found: the texts differ in too many words."
    if proof.verdict == "cannot tell":
        if proof.condition:
            return f"No proof found; it follows if {proof.condition}."
        unknown = [step for step in proof.steps if step.relation is None]
        return f"No proof found: {listed([step.description for step in unknown])}."
    telling = [s for s in proof.steps if s.projected != Relation.EQUIVALENCE] or proof.steps
    if proof.verdict == "neutral":
        telling = [step for step in telling if step.projected != Relation.FORWARD] or telling
    elif proof.verdict == "contradiction":
        telling = [s for s in telling if Relation(s.projected or "").excludes]
    grounds = listed([step.description for step in telling]) or "the two say the same"
    return f"{_OPENINGS[proof.verdict]}: {grounds}."


def explain_estimate(estimate: Prediction, example: Sequence[Sentence], proof: Proof | None) -> str:
    """The network's own phrases, or else what kept a proof from standing, or else the word diff."""
    is_telling = proof and (estimate.label != "entailment" or proof.condition)
    if estimate.phrases:
        verb = "conflicts with" if estimate.label == "contradiction" else "does not support"
        quotes = listed([quote(phrase.text) for phrase in estimate.phrases], ", ")
        grounds = f"The first text {verb} {quotes}."
        if proof and proof.condition:  # the fact that the user could give
            grounds = f"{give_reason(proof)} {grounds}"
    elif (
        proof and is_telling and proof.is_close and proof.verdict in ("cannot tell", estimate.label)
    ):
        grounds = give_reason(proof)
    elif estimate.label == "entailment" and len(example) == 2:
        grounds = "The second text seems to claim no more than the first."
    else:
        grounds = describe_difference(WordDiff(*example)) if len(example) == 2 else ""
    facts = [fact for fact in (_facts_used(proof) if proof else []) if fact not in grounds]
    return " ".join([grounds, *facts, estimate.reason]).lstrip()


def describe_difference(diff: WordDiff) -> str:
    """One sentence, or nothing if the words are the same."""
    if diff.share_kept >= _SHARE_KEPT_BY_AN_EDIT:
        opening, items = "The second text", [step.description for step in steps_of(diff)]
    else:
        opening, items = "The first text does not have", list(map(quote, _new_phrases(diff)))
    return f"{opening} {listed(items, ', ')}." if items else ""


def steps_of(diff: WordDiff) -> list[Step]:
    """Each edit of more than spelling, as a step whose effect is not known."""
    steps = []
    for edit in diff.edits:
        before, after = ([term.key for term in side] for side in diff.sides(edit))
        if edit.kind is Kind.OTHER and before == after:
            continue
        old, new = diff.phrases(edit)
        wording = "has {} for {}" if old and new else "adds {}" if new else "drops {}"
        description = wording.format(*(quote(phrase.text) for phrase in (new, old) if phrase))
        unknown: dict[str, Any] = dict.fromkeys(("relation", "fact", "projected", "truth"))
        steps.append(
            Step(
                kind="wording",
                old=old,
                new=new,
                polarity="=",
                operators=[],
                description=description,
                **unknown,
            )
        )
    return steps


def _new_phrases(diff: WordDiff) -> Iterator[str]:
    known = {term.key for term in diff.terms[OLD]}
    runs = groupby(diff.terms[NEW], lambda term: term.key not in known and term.key[0].isalnum())
    for are_new, (*terms,) in runs:
        if are_new:
            yield diff.texts[NEW][terms[0].start : terms[-1].end]
