"""Decide whether one text follows from another, and keep the working."""

from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple

from treewise.logic.analysis.sentence import read_pair
from treewise.logic.conflict import suggests_conflict
from treewise.logic.glance import Glance, Glancer
from treewise.logic.hazards import find_hazards
from treewise.logic.lexicon.facts import Fact
from treewise.logic.lexicon.lexicon import Lexicon
from treewise.logic.proof.direct import PROVED, UNALIGNED, prove_directly
from treewise.logic.rewriting.indirect import IndirectSearch
from treewise.results import Proof
from treewise.syntax.dependency import DependencyTree


class Evidence(NamedTuple):
    """Where logic cannot tell, `cues` describe the pair to the network's calibration."""

    proof: Proof
    cues: list[str]
    suggests_conflict: bool = True

    @classmethod
    def at_a_glance(cls, glance: Glance) -> "Evidence":
        return cls(UNALIGNED, glance.cues)

    @property
    def is_decided(self) -> bool:
        return self.proof.verdict != "cannot tell"


class Prover:
    def __init__(self, facts: Iterable[Fact] = ()) -> None:
        self.lexicon = Lexicon(facts)
        self.glance = Glancer(self.lexicon).glance

    def examine(
        self, premise: DependencyTree, hypothesis: DependencyTree, glance: Glance | None = None
    ) -> Evidence:
        texts = read_pair(premise, hypothesis, self.lexicon.wordnet)
        proof = prove_directly(texts, self.lexicon)
        if proof.verdict not in PROVED:
            search = IndirectSearch(premise, hypothesis, self.lexicon)
            proof = search.proof() or (proof if proof.is_close else search.nearest_miss() or proof)
        if proof.verdict != "cannot tell":
            return Evidence(proof, [])
        hazards = list(find_hazards(texts, self.lexicon))
        if hazards and not proof.rules_out_entailment:
            proof = replace(proof, rules_out_entailment=True, hazard=hazards[0].description)
        kinds = {hazard.kind for hazard in hazards} | {
            s.kind for s in proof.steps if s.kind == "roles"
        }
        glance = glance or self.glance(premise, hypothesis)
        cues = [*glance.cues, *(f"change of {kind}" for kind in sorted(kinds))]
        return Evidence(proof, cues, suggests_conflict(texts, cues))
