"""Decide whether one text follows from another, and keep the working."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import NamedTuple

from treewise.logic.alignment import Alignment, alignments
from treewise.logic.edits import Edit, find_edits
from treewise.logic.facts import Fact
from treewise.logic.hazards import find_hazards
from treewise.logic.joins import joined_edits, with_swaps
from treewise.logic.lexicon import Lexicon
from treewise.logic.overlap import find_cues, is_close
from treewise.logic.projection import Projector
from treewise.logic.reasons import describe_condition, describe_step
from treewise.logic.relations import Relation
from treewise.logic.search import Move, OutOfStepsError, in_text_order, search
from treewise.logic.words import Texts, read_pair
from treewise.results import Phrase, Proof, Verdict
from treewise.syntax.dependency import ROOT, DependencyTree

MAX_EDITS = 16
_MAX_CLAIM_TOKENS = 60
_PROVED = ("entailment", "contradiction")
_UNALIGNED = Proof(verdict="cannot tell", is_close=False)


class Finding(NamedTuple):
    """Where logic cannot tell, `cues` describe the pair to the network's calibration."""

    proof: Proof
    cues: list[str]

    @property
    def is_decided(self) -> bool:
        return self.proof.verdict != "cannot tell"


class _Attempt(NamedTuple):
    alignment: Alignment
    edits: list[Edit]


class Prover:
    def __init__(self, facts: Iterable[Fact] = ()) -> None:
        self.lexicon = Lexicon(facts)

    def examine(self, premise: DependencyTree, hypothesis: DependencyTree) -> Finding:
        texts = read_pair(premise, hypothesis, self.lexicon.wordnet)
        proof = self._prove(texts)
        is_one_claim = (
            hypothesis.heads.count(ROOT) == 1 and len(hypothesis.tokens) <= _MAX_CLAIM_TOKENS
        )
        if (
            proof.verdict not in _PROVED
            and is_one_claim
            and len(sentences := premise.sentences()) > 1
        ):
            proof = self._from_one_sentence(sentences, hypothesis, proof)
        if proof.verdict != "cannot tell":
            return Finding(proof, [])
        hazards = list(find_hazards(texts, self.lexicon))
        if hazards and not proof.rules_out_entailment:
            proof = replace(proof, rules_out_entailment=True, hazard=hazards[0].description)
        kinds = {hazard.kind for hazard in hazards} | {
            s.kind for s in proof.steps if s.kind == "roles"
        }
        changes = [f"change of {kind}" for kind in sorted(kinds)]
        return Finding(proof, [*find_cues(texts, self.lexicon), *changes])

    def _from_one_sentence(
        self, sentences: list[DependencyTree], hypothesis: DependencyTree, of_whole: Proof
    ) -> Proof:
        """One sentence can support or contradict the hypothesis, but not show it to be open."""
        proofs, n_quotes = [], 0
        for sentence in sentences:
            is_quoted, n_quotes = n_quotes % 2, n_quotes + sentence.norms.count('"')
            if is_quoted:  # the premise only reports it
                continue
            start, end = sentence.tokens[0].start, sentence.tokens[-1].end
            proof = self._prove(read_pair(sentence, hypothesis, self.lexicon.wordnet))
            proofs.append(
                replace(proof, sentence=Phrase(text=sentence.text[start:end], start=start, end=end))
            )
        for verdict in _PROVED:
            if found := next((proof for proof in proofs if proof.verdict == verdict), None):
                return found
        close = next((proof for proof in proofs if proof.is_close), None)
        return (
            replace(close, verdict="cannot tell") if close and not of_whole.is_close else of_whole
        )

    def _prove(self, texts: Texts) -> Proof:
        attempts = []
        try:
            for attempt in self._attempts(texts):
                attempts.append(attempt)
                if proof := _proof(attempt):
                    return proof
            return _no_proof(attempts[0]) if attempts else _UNALIGNED
        except OutOfStepsError:
            return replace(_UNALIGNED, rules_out_entailment=True, hazard="the search was cut short")

    def _attempts(self, texts: Texts) -> Iterator[_Attempt]:
        for alignment in alignments(texts, self.lexicon):
            edits = with_swaps(alignment, find_edits(alignment, self.lexicon), self.lexicon)
            for grouping in (edits, *joined_edits(alignment, edits)):
                yield _Attempt(alignment, grouping)


def _proof(attempt: _Attempt) -> Proof | None:
    if len(attempt.edits) > MAX_EDITS or not all(edit.relation for edit in attempt.edits):
        return None
    projector = Projector(*attempt)
    if (moves := search(projector, goal=True, shares_reference=False)) is not None:
        return _record(attempt, "entailment", moves)
    # "If it rains, we cancel" leaves open that we do not cancel.
    if any(edit.kind == "condition" and not edit.runs.hypothesis for edit in attempt.edits):
        return None
    for shares_reference in (False, True):
        if (moves := search(projector, goal=False, shares_reference=shares_reference)) is not None:
            return _record(attempt, "contradiction", moves)
    return None


def _no_proof(attempt: _Attempt) -> Proof:
    if len(attempt.edits) > MAX_EDITS or not is_close(*attempt):
        return _UNALIGNED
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


def _record(attempt: _Attempt, verdict: Verdict, moves: list[Move]) -> Proof:
    assumptions = [assumption for move in moves for assumption in move.projection.assumptions]
    return Proof(
        verdict=verdict,
        rules_out_entailment=verdict != "entailment",
        steps=[describe_step(attempt.alignment.texts, move) for move in moves],
        assumptions=list(dict.fromkeys(assumptions if verdict in _PROVED else ())),
    )
