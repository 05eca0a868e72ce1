"""Prove or refute one text from another, by the edits that lead straight from one to the other."""

from dataclasses import replace
from typing import NamedTuple

from treewise.logic.alignment.align import Alignment, align
from treewise.logic.analysis.sentence import SentencePair
from treewise.logic.edits.edit import LOGICAL_KINDS, Basis, Edit, EditKind
from treewise.logic.edits.find import find_edits
from treewise.logic.edits.joins import with_duals
from treewise.logic.evidence import NO_EVIDENCE, PROVED, Evidence, Grounds
from treewise.logic.lexicon.lexicon import Lexicon
from treewise.logic.proof import reliability
from treewise.logic.proof.asking import questions_for
from treewise.logic.proof.projection import Projector
from treewise.logic.proof.reasons import describe_condition, describe_step
from treewise.logic.proof.search import OutOfStepsError, ProofStep, in_text_order, search
from treewise.logic.relations import Relation
from treewise.results import Proof, Verdict

MAX_EDITS, _MAX_GUESSES = 16, 3


class _Attempt(NamedTuple):
    alignment: Alignment
    edits: list[Edit]

    @property
    def unknown(self) -> list[Edit]:
        return [edit for edit in self.edits if not edit.relation]


def prove_directly(texts: SentencePair, lexicon: Lexicon, *, may_guess: bool = True) -> Evidence:
    alignment = align(texts, lexicon)
    if not alignment or len(edits := find_edits(alignment, lexicon)) > MAX_EDITS:
        return NO_EVIDENCE
    attempts = [_Attempt(alignment, each) for each in (edits, *with_duals(alignment, edits))]
    try:
        if (evidence := next(filter(None, map(_prove, attempts)), None)) or not may_guess:
            return evidence or NO_EVIDENCE
        if reliability.has_other_roles(texts) and len(edits) > 1:
            hazard = "the same words have other roles"
            return Evidence(Proof(verdict="cannot tell", rules_out_entailment=True, hazard=hazard))
        if not reliability.is_close(alignment, edits):
            return NO_EVIDENCE
        if evidence := _prove_by_guessing(attempts[0]):
            return evidence
        evidence, condition = _no_proof(attempts[0]), _missing_fact(attempts[0], lexicon)
        return evidence._replace(proof=replace(evidence.proof, condition=condition))
    except OutOfStepsError:
        return Evidence(replace(NO_EVIDENCE.proof, hazard="the search was cut short"))


def _prove(attempt: _Attempt) -> Evidence | None:
    if attempt.unknown:
        return None
    projector = Projector(*attempt)
    if (steps := search(projector, goal=True, shares_reference=False)) is not None:
        if any(reliability.is_another_name(step) for step in steps):
            return None
        return _evidence(attempt, "entailment", steps)
    for shares_reference in (False, True) if reliability.may_conflict(*attempt) else ():
        if (steps := search(projector, goal=False, shares_reference=shares_reference)) is not None:
            return _evidence(attempt, "contradiction", steps)
    return None


def _prove_by_guessing(attempt: _Attempt) -> Evidence | None:
    """Take each unknown edit to be what it most often is, for a network to confirm."""
    alignment, unknown = attempt.alignment, attempt.unknown
    if not (0 < len(unknown) <= _MAX_GUESSES and all(edit.likely for edit in unknown)):
        return None
    guesses = {edit: replace(edit, relation=edit.likely, is_a_guess=True) for edit in unknown}
    guessed = _Attempt(alignment, [guesses.get(edit, edit) for edit in attempt.edits])
    if not (evidence := _prove(guessed)):
        return _no_proof(guessed)
    if _grounds(attempt) is Grounds.PLAIN:  # the network needs no help
        unproved = replace(_no_proof(attempt).proof, verdict="cannot tell")
        return Evidence(unproved, is_likely=evidence.proof.verdict == "entailment")
    is_safe = len(unknown) == 1 or all(edit.is_under_an_operator for edit in unknown)
    return evidence if is_safe else None


def _no_proof(attempt: _Attempt) -> Evidence:
    unknown = attempt.unknown
    steps = in_text_order(Projector(*attempt))
    proof = replace(
        _record("cannot tell" if unknown else "neutral", steps),
        rules_out_entailment=reliability.rules_out_entailment(steps),
        rules_out_contradiction=reliability.may_both_hold(*attempt),
    )
    if proof.rules_out_entailment and proof.rules_out_contradiction:
        return Evidence(replace(proof, verdict="neutral"), grounds=_grounds(attempt))
    is_decisive = proof.rules_out_entailment and not reliability.may_contradict(steps)
    return Evidence(proof, grounds=_grounds(attempt) if is_decisive and not unknown else None)


def _missing_fact(attempt: _Attempt, lexicon: Lexicon) -> str | None:
    """The one fact that would complete a proof, if it is about a word that the lexicon lacks.

    Of two words that it knows, as "tenant" and "landlord", it would also know the relation.
    """
    if len(attempt.unknown) != 1 or (unknown := attempt.unknown[0]).kind is not EditKind.WORD:
        return None
    old, new = (text.term(run) for text, run in zip(unknown.texts, unknown.runs, strict=True))
    if not (old.pos and new.pos) or lexicon.knows(old) == lexicon.knows(new):
        return None
    guess = Relation.FORWARD if lexicon.knows(new) else Relation.REVERSE
    edits = [replace(edit, relation=guess) if edit is unknown else edit for edit in attempt.edits]
    is_proved = search(Projector(attempt.alignment, edits), goal=True, shares_reference=False)
    return describe_condition(unknown, guess) if is_proved else None


def _evidence(attempt: _Attempt, verdict: Verdict, steps: list[ProofStep]) -> Evidence:
    """A pair with no logic in it needs no questions, since a network can judge it whole."""
    grounds = _grounds(attempt)
    questions = () if grounds is Grounds.PLAIN else questions_for(attempt.alignment, steps)
    return Evidence(_record(verdict, steps), tuple(questions), grounds)


def _grounds(attempt: _Attempt) -> Grounds:
    edits, texts = attempt.edits, attempt.alignment.texts
    old, new = ([word for word in text.tree.words if word[0].isalnum()] for text in texts)
    if any(edit.basis is Basis.FACT for edit in edits) or (old == new and not edits):
        return Grounds.GIVEN
    # To put "must" for "shall" brings no logic into a pair that differs in other ways.
    changes = [e for e in edits if (e.kind, e.relation) != (EditKind.MODAL, Relation.EQUIVALENCE)]
    if not any(edit.is_logical for edit in changes or edits):
        return Grounds.PLAIN
    if any(edit.is_a_guess for edit in edits):
        return Grounds.GUESS
    return Grounds.OPERATORS if all(e.kind in LOGICAL_KINDS for e in edits) else Grounds.POLARITY


def _record(verdict: Verdict, steps: list[ProofStep]) -> Proof:
    assumptions = [assumption for step in steps for assumption in step.projection.assumptions]
    return Proof(
        verdict=verdict,
        rules_out_entailment=verdict == "contradiction",
        steps=[describe_step(step) for step in steps],
        assumptions=list(dict.fromkeys(assumptions if verdict in PROVED else ())),
    )
