"""Whatever the prover proves must hold in every world."""

import random
from collections import Counter
from itertools import product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.logic import worlds
from tests.logic.worlds import NounPhrase, Statement, VerbPhrase
from treewise.logic.edits.edit import SHARED_REFERENCE
from treewise.logic.proof.projection import EXISTENCE

WORLDS = [worlds.random_world(random.Random(seed)) for seed in range(300)]


@st.composite
def twice(draw, choices):
    """A choice for the premise and one for the hypothesis, which mostly agree."""
    first = draw(st.sampled_from(list(choices)))
    return first, draw(st.sampled_from([first] * 2 * len(choices) + list(choices)))


@st.composite
def noun_phrases(draw, may_have_clause):
    parts = [draw(twice(c)) for c in (worlds.DETERMINERS, worlds.ADJECTIVES, worlds.NOUNS)]
    has_clause = may_have_clause and draw(st.integers(0, 2)) == 0
    parts.append(draw(verb_phrases()) if has_clause else (None, None))
    return tuple(map(NounPhrase, *parts))


@st.composite
def verb_phrases(draw):
    negations = draw(twice([False, False, True]))
    if draw(st.booleans()):
        return tuple(map(VerbPhrase, negations, draw(twice(worlds.INTRANSITIVE))))
    verb = draw(st.sampled_from(list(worlds.TRANSITIVE)))
    return tuple(map(VerbPhrase, negations, [verb, verb], draw(noun_phrases(False))))


@pytest.mark.slow
def test_no_world_refutes_a_proof(prove):
    checked = Counter()

    @settings(max_examples=700)
    @given(noun_phrases(True), verb_phrases())
    def check(subjects, predicates):
        premise, hypothesis = map(Statement, subjects, predicates)
        proof = prove(str(premise), str(hypothesis))
        if proof.verdict not in ("entailment", "contradiction") or premise == hypothesis:
            return
        if SHARED_REFERENCE in proof.assumptions:
            assert proof.verdict == "contradiction"
            readings, tried = worlds.with_shared_reference(premise, hypothesis), WORLDS[:40]
            checked[SHARED_REFERENCE] += 1
        else:
            readings, tried = [(premise, hypothesis)], WORLDS
        for (first, second), world in product(readings, tried):
            is_peopled = first.has_members(world) and second.has_members(world)
            if first.is_true(world) and (is_peopled or EXISTENCE not in proof.assumptions):
                assert second.is_true(world) == (proof.verdict == "entailment"), (
                    f"{premise} / {hypothesis} / {proof.verdict}"
                )
        checked[proof.verdict] += 1

    check()
    assert checked["entailment"] > 50
    assert checked["contradiction"] > 10
    assert checked[SHARED_REFERENCE] > 2


@pytest.mark.slow
def test_no_world_refutes_a_proof_about_a_bound(prove):
    bounds, n_proved = list(product(worlds.BOUNDS, (20, 40))), Counter()
    for frame, old, new in product(worlds.FRAMES, bounds, bounds):
        texts = [frame.format(f"{bound} {limit} kg") for bound, limit in (old, new)]
        verdict = prove(*texts).verdict
        if old != new and verdict in ("entailment", "contradiction"):
            possible = (world for world in worlds.CRATE_WORLDS if worlds.holds(frame, *old, world))
            truths = {worlds.holds(frame, *new, world) for world in possible}
            assert truths == {verdict == "entailment"}, (texts, verdict)
            n_proved[frame] += old[1] != new[1]
    assert len(+n_proved) >= 8
