"""Prove or refute a hypothesis from one of the premise's claims, or a claim at a time."""

from dataclasses import replace
from functools import cached_property

from treewise.english.words import ANAPHORS, INDEFINITE_ARTICLES
from treewise.logic.analysis.sentence import read_pair
from treewise.logic.edits.edit import SHARED_REFERENCE, Basis
from treewise.logic.evidence import Evidence, Grounds
from treewise.logic.lexicon.lexicon import Lexicon
from treewise.logic.proof.direct import prove_directly
from treewise.logic.rewriting.claims import MAX_RESTATED_TOKENS, Claim, consequences, sentences_of
from treewise.logic.rewriting.slots import Slots
from treewise.results import Proof, Restated
from treewise.syntax.dependency import DependencyTree

_DEPTH = 2  # restatements in a row
# A count bounds the time as a clock would, and gives the same answer on every machine.
_MAX_TRIES = 60
_MAX_NEW_WORDS = 2
# A proof in parts has the first of these grounds that any part has.
_PRECEDENCE = (Grounds.GIVEN, Grounds.RESTATED, Grounds.PLAIN)


class IndirectSearch:
    def __init__(self, premise: DependencyTree, hypothesis: DependencyTree, lexicon: Lexicon):
        self._premise, self._hypothesis = (Claim(p, p.text) for p in (premise, hypothesis))
        self._lexicon = lexicon
        self._sentences = sentences_of(self._premise, lexicon)
        self._tried: dict[tuple[Claim, Claim], Evidence | None] = {}
        self._n_tries = 0

    def evidence(self) -> Evidence | None:
        hypothesis = self._hypothesis
        if len(hypothesis.tree) > MAX_RESTATED_TOKENS or not _may_support(
            self._premise, hypothesis
        ):
            return None
        return self._support(hypothesis, _DEPTH) or self._refute()

    @cached_property
    def _claims(self) -> list[Claim]:
        # Only sentences that bear on the hypothesis are restated, so that a long premise is cheap.
        wanted = self._hypothesis.content
        bearing = sorted(self._sentences, key=lambda claim: -len(claim.vocabulary & wanted))
        return list(consequences([*bearing[:_MAX_TRIES], self._premise], _DEPTH))

    @cached_property
    def _own_sentences(self) -> list[Claim]:
        """Those of the hypothesis, unless one of them does not stand by itself."""
        claims = sentences_of(self._hypothesis, self._lexicon)
        tree = self._hypothesis.tree
        is_all = len(claims) == len(set(tree.roots)) and ANAPHORS.isdisjoint(tree.words)
        return [replace(claim, source=None) for claim in claims if is_all]

    def _support(self, goal: Claim, depth: int) -> Evidence | None:
        if found := self._first(goal, "entailment"):
            return found
        ways = [parts for parts, is_equivalent in goal.restatements if is_equivalent and depth]
        if goal is self._hypothesis and self._own_sentences and '"' not in goal.tree.words:
            ways.append(self._own_sentences)
        for parts in ways:
            proofs: list[Evidence] = []
            while len(proofs) < len(parts) and (p := self._support(parts[len(proofs)], depth - 1)):
                proofs.append(p)
            if len(proofs) == len(parts):
                return _together(proofs)
        return None

    def _refute(self) -> Evidence | None:
        goals = consequences([self._hypothesis, *self._own_sentences], _DEPTH)
        # Two rules may be put so that their consequences clash, where their conditions never hold.
        goals = (goal for goal in goals if not (goal.origins and goal.tree.words[0] == "if"))
        return next(filter(None, (self._first(goal, "contradiction") for goal in goals)), None)

    def _first(self, goal: Claim, verdict: str) -> Evidence | None:
        for claim in self._claims:
            if (claim, goal) not in self._tried:
                self._tried[claim, goal] = self._try(claim, goal)
            if (found := self._tried[claim, goal]) and found.proof.verdict == verdict:
                return found
        return None

    def _try(self, claim: Claim, goal: Claim) -> Evidence | None:
        is_direct = claim is self._premise and goal is self._hypothesis
        if is_direct or self._n_tries >= _MAX_TRIES or not _may_support(claim, goal):
            return None
        self._n_tries += 1
        texts = read_pair(claim.parse, goal.parse, self._lexicon.wordnet)
        evidence = prove_directly(texts, self._lexicon, may_guess=False)
        proof = evidence.proof
        # "A man sits" may be about the other man of "A man stands and a man sits".
        is_anyone = goal.tree.upos[0] == "NUM" or goal.tree.words[0] in INDEFINITE_ARTICLES
        is_part = (claim.origins or goal.origins) and "MD" not in goal.tree.xpos
        if is_part and is_anyone and SHARED_REFERENCE in proof.assumptions:
            return None
        sides = (("premise", claim), ("hypothesis", goal))
        steps = [replace(s, old=claim.locate(s.old), new=goal.locate(s.new)) for s in proof.steps]
        restated = [Restated(side=side, text=c.parse.text) for side, c in sides if c.origins]
        located = replace(proof, steps=steps, sentence=claim.source, restated=restated)
        return Evidence(located, evidence.questions, self._grounds(evidence))

    def _grounds(self, direct: Evidence) -> Grounds:
        if any(step.basis == Basis.FACT for step in direct.proof.steps):
            return Grounds.GIVEN
        has_logic = any(Slots(text.tree).logical for text in (self._premise, self._hypothesis))
        is_plain = direct.grounds in (Grounds.PLAIN, Grounds.GIVEN) and not has_logic
        return Grounds.PLAIN if is_plain else Grounds.RESTATED


def _may_support(claim: Claim, goal: Claim) -> bool:
    """A proof seldom brings in many words, and a search costs time."""
    n_new = len(goal.content - claim.vocabulary)
    return n_new <= _MAX_NEW_WORDS and (n_new < len(goal.content) or n_new < 2)


def _together(parts: list[Evidence]) -> Evidence:
    proofs = [part.proof for part in parts]
    sentences = {proof.sentence for proof in proofs}
    whole = Proof(
        verdict="entailment",
        steps=[step for proof in proofs for step in proof.steps],
        assumptions=list(dict.fromkeys(a for proof in proofs for a in proof.assumptions)),
        sentence=sentences.pop() if len(sentences) == 1 else None,
        restated=list(dict.fromkeys(r for proof in proofs for r in proof.restated)),
    )
    grounds = next(g for g in _PRECEDENCE if any(part.grounds is g for part in parts))
    return Evidence(whole, tuple(q for part in parts for q in part.questions), grounds)
