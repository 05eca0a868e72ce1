"""Prove or refute one text from another, by the edits that lead straight from one to the other."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from treewise.logic.alignment.align import Alignment, alignments
from treewise.logic.analysis.sentence import SentencePair
from treewise.logic.edits.edits import Edit, find_edits
from treewise.logic.edits.joins import joined_edits, with_swaps
from treewise.logic.lexicon.lexicon import Lexicon
from treewise.logic.proof.overlap import is_close
from treewise.logic.proof.projection import Projector
from treewise.logic.proof.reasons import describe_condition, describe_step
from treewise.logic.proof.search import OutOfStepsError, ProofStep, in_text_order, search
from treewise.logic.relations import Relation
from treewise.results import Proof, Verdict

MAX_EDITS = 16
PROVED = ("entailment", "contradiction")
UNALIGNED = Proof(verdict="cannot tell", is_close=False)


class _Attempt(NamedTuple):
    alignment: Alignment
    edits: list[Edit]


def prove_directly(texts: SentencePair, lexicon: Lexicon) -> Proof:
    attempts = []
    try:
        for attempt in _attempts(texts, lexicon):
            attempts.append(attempt)
            if proof := _proof(attempt):
                return proof
        return _no_proof(attempts[0]) if attempts else UNALIGNED
    except OutOfStepsError:
        return replace(UNALIGNED, rules_out_entailment=True, hazard="the search was cut short")


def _attempts(texts: SentencePair, lexicon: Lexicon) -> Iterator[_Attempt]:
    for alignment in alignments(texts, lexicon):
        edits = with_swaps(alignment, find_edits(alignment, lexicon), lexicon)
        for grouping in (edits, *joined_edits(alignment, edits)):
            yield _Attempt(alignment, grouping)


def _proof(attempt: _Attempt) -> Proof | None:
    if len(attempt.edits) > MAX_EDITS or not all(edit.relation for edit in attempt.edits):
        return None
    projector = Projector(*attempt)
    if (moves := search(projector, goal=True, shares_reference=False)) is not None:
        return _record(attempt, "entailment", moves)
    # "If it rains, we cancel" leaves open that we do not cancel.
    dropped = (e for e in attempt.edits if e.kind == "condition" and not e.runs.hypothesis)
    if any(edit.relation is not Relation.FORWARD for edit in dropped):
        return None
    for shares_reference in (False, True):
        if (moves := search(projector, goal=False, shares_reference=shares_reference)) is not None:
            return _record(attempt, "contradiction", moves)
    return None


def _no_proof(attempt: _Attempt) -> Proof:
    if len(attempt.edits) > MAX_EDITS or not is_close(*attempt):
        return UNALIGNED
    moves = in_text_order(Projector(*attempt))
    unknown = [edit for edit in attempt.edits if not edit.relation]
    proof = _record(attempt, "cannot tell" if unknown else "neutral", moves)
    return replace(proof, condition=_condition(attempt, unknown[0])) if len(unknown) == 1 else proof


def _condition(attempt: _Attempt, unknown: Edit) -> str | None:
    """The one fact that would complete a proof."""
    is_lexical = unknown.kind == "word" and all(
        w.is_content for w in attempt.alignment.words(unknown.runs)
    )
    for guess in (Relation.FORWARD, Relation.REVERSE) if is_lexical else ():
        edits = [replace(e, relation=guess) if e is unknown else e for e in attempt.edits]
        if search(Projector(attempt.alignment, edits), goal=True, shares_reference=False):
            return describe_condition(attempt.alignment.texts, unknown, guess)
    return None


def _record(attempt: _Attempt, verdict: Verdict, moves: list[ProofStep]) -> Proof:
    assumptions = [assumption for move in moves for assumption in move.projection.assumptions]
    return Proof(
        verdict=verdict,
        rules_out_entailment=verdict != "entailment",
        steps=[describe_step(attempt.alignment.texts, move) for move in moves],
        assumptions=list(dict.fromkeys(assumptions if verdict in PROVED else ())),
    )
