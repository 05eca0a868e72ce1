"""Dropped phrases that matter and that do not, and look-alike statements that do not conflict."""

from random import Random

from recipes.teaching.corpus import Corpus
from recipes.teaching.pairs import Kind
from recipes.teaching.templates import lines


def kinds(corpus: Corpus, rng: Random) -> list[Kind]:
    counts = {"needed": 6_000, "spare": 4_000, "alike": 3_000}
    return [Kind(name, count, lines("qualifiers", name, rng)) for name, count in counts.items()]
