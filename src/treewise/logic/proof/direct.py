"""Prove or refute one text from another, by the edits that lead straight from one to the other."""

from dataclasses import replace
from typing import NamedTuple

from treewise.logic.alignment.align import Alignment, align
from treewise.logic.analysis.sentence import SentencePair
from treewise.logic.edits.edit import Basis, Edit, EditKind
from treewise.logic.edits.find import find_edits
from treewise.logic.edits.joins import with_duals
from treewise.logic.evidence import NO_EVIDENCE, PROVED, Doubt, Evidence, Question
from treewise.logic.lexicon.lexicon import Lexicon
from treewise.logic.proof import reliability
from treewise.logic.proof.asking import as_written, questions_for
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
        return _prove_by_guessing(attempts[0]) or _no_proof(attempts[0])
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
    if not any(edit.is_logical for edit in attempt.edits):  # the network needs no help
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
        condition=_condition(attempt, unknown[0]) if len(unknown) == 1 else None,
    )
    if proof.rules_out_entailment and proof.rules_out_contradiction:
        return Evidence(replace(proof, verdict="neutral"), is_decisive=True)
    is_decisive = proof.rules_out_entailment and not reliability.may_contradict(steps)
    return Evidence(proof, is_decisive=is_decisive and not unknown)


def _condition(attempt: _Attempt, unknown: Edit) -> str | None:
    """The one fact that would complete a proof."""
    is_lexical = unknown.kind is EditKind.WORD and unknown.word.is_content
    for guess in (Relation.FORWARD, Relation.REVERSE) if is_lexical else ():
        edits = [replace(e, relation=guess) if e is unknown else e for e in attempt.edits]
        if search(Projector(attempt.alignment, edits), goal=True, shares_reference=False):
            return describe_condition(unknown, guess)
    return None


def _evidence(attempt: _Attempt, verdict: Verdict, steps: list[ProofStep]) -> Evidence:
    """A pair with no logic in it is its own question, which also checks the parse."""
    alignment = attempt.alignment
    needs_logic = any(e.basis is Basis.FACT or e.is_logical for e in attempt.edits)
    old, new = ([w for w in text.tree.words if w[0].isalnum()] for text in alignment.texts)
    questions = tuple(questions_for(alignment, steps)) if needs_logic else ()
    if not needs_logic and old != new:
        doubt = Doubt.PLAIN if any(e.basis.needs_asking for e in attempt.edits) else Doubt.PARSE
        premise, hypothesis = (as_written(text.tree.parse) for text in alignment.texts)
        questions = (Question(premise, hypothesis, verdict, doubt),)
    return Evidence(_record(verdict, steps), questions, is_decisive=True)


def _record(verdict: Verdict, steps: list[ProofStep]) -> Proof:
    assumptions = [assumption for step in steps for assumption in step.projection.assumptions]
    return Proof(
        verdict=verdict,
        rules_out_entailment=verdict == "contradiction",
        steps=[describe_step(step) for step in steps],
        assumptions=list(dict.fromkeys(assumptions if verdict in PROVED else ())),
    )
