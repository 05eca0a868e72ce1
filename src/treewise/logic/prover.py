"""Decide whether one text follows from another, and say what that takes on trust."""

from collections.abc import Iterable

from treewise.edits.terms import Kind
from treewise.edits.word_diff import WordDiff
from treewise.logic.analysis.sentence import read_pair
from treewise.logic.evidence import PROVED, Evidence
from treewise.logic.lexicon.facts import Fact
from treewise.logic.lexicon.lexicon import Lexicon
from treewise.logic.proof.direct import prove_directly
from treewise.logic.rewriting.indirect import IndirectSearch
from treewise.logic.screening import Screen
from treewise.results import Proof
from treewise.syntax.dependency import DependencyTree
from treewise.syntax.sentence import Sentence


class Prover:
    def __init__(self, facts: Iterable[Fact] = ()) -> None:
        self.lexicon = Lexicon(facts)
        self._screen = Screen(self.lexicon)

    def may_decide(self, premise: Sentence, hypothesis: Sentence) -> bool:
        """Whether the bare words leave enough hope to pay for parsing."""
        return self._screen.passes(premise, hypothesis)

    def examine(self, premise: DependencyTree, hypothesis: DependencyTree) -> Evidence:
        evidence = self._search(premise, hypothesis)
        # The trees leave punctuation out, and with it the difference between 6' and 6".
        if (
            evidence.proof.verdict == "entailment"
            and Kind.SIGN in WordDiff(premise, hypothesis).kinds
        ):
            return Evidence(Proof(verdict="cannot tell", hazard="the texts differ in a sign"))
        return evidence

    def _search(self, premise: DependencyTree, hypothesis: DependencyTree) -> Evidence:
        texts = read_pair(premise, hypothesis, self.lexicon.wordnet)
        direct = prove_directly(texts, self.lexicon)
        if direct.proof.verdict in PROVED and not direct.is_a_guess:
            return direct
        return IndirectSearch(premise, hypothesis, self.lexicon).evidence() or direct
