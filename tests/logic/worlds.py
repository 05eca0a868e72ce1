"""A small fragment of English with its own model theory, which shares no code with the prover."""

import random
from dataclasses import dataclass

THINGS = range(5)
# Whether the noun is plural, and the truth given how many of the noun's things there are and fit.
DETERMINERS = {
    "every": (False, lambda n_fit, n_all: n_fit == n_all),
    "all": (True, lambda n_fit, n_all: n_fit == n_all),
    "a": (False, lambda n_fit, n_all: n_fit >= 1),
    "some": (True, lambda n_fit, n_all: n_fit >= 1),
    "no": (True, lambda n_fit, n_all: n_fit == 0),
    "most": (True, lambda n_fit, n_all: 2 * n_fit > n_all),
    "not every": (False, lambda n_fit, n_all: n_fit < n_all),
    "at least two": (True, lambda n_fit, n_all: n_fit >= 2),
    "more than two": (True, lambda n_fit, n_all: n_fit > 2),
    "at most two": (True, lambda n_fit, n_all: n_fit <= 2),
    "exactly two": (True, lambda n_fit, n_all: n_fit == 2),
}
NOUNS = ("poodle", "dog", "cat", "mammal")
ADJECTIVES = ("", "hungry", "young")
INTRANSITIVE = {"bark": "barked", "dance": "danced", "move": "moved"}
TRANSITIVE = {"follow": "followed", "visit": "visited"}


def random_world(rng: random.Random):
    def subset(of):
        density = rng.choice([0.3, 0.6, 0.9, 1])
        return {thing for thing in of if rng.random() < density}

    world = {word: subset(THINGS) for word in ("mammal", "hungry", "young", "bark", "move")}
    world["dog"] = subset(world["mammal"])
    world["cat"] = subset(world["mammal"] - world["dog"])
    world["poodle"], world["dance"] = subset(world["dog"]), subset(world["move"])
    pairs = [(a, b) for a in THINGS for b in THINGS]
    return world | {verb: subset(pairs) for verb in TRANSITIVE} | {"": set(THINGS)}


@dataclass(frozen=True)
class NounPhrase:
    determiner: str
    adjective: str
    noun: str
    clause: "VerbPhrase | None" = None

    def __str__(self):
        noun = self.noun + "s" * DETERMINERS[self.determiner][0]
        clause = f"that {self.clause}" if self.clause else ""
        return " ".join(filter(None, [self.determiner, self.adjective, noun, clause]))

    def members(self, world):
        members = world[self.noun] & world[self.adjective]
        return members & self.clause.doers(world) if self.clause else members

    def holds_of(self, things, world):
        members = self.members(world)
        return DETERMINERS[self.determiner][1](len(members & things), len(members))

    def noun_phrases(self):
        return [self, *(self.clause.noun_phrases() if self.clause else ())]


@dataclass(frozen=True)
class VerbPhrase:
    is_negated: bool
    verb: str
    object: NounPhrase | None = None

    def __str__(self):
        verb = f"did not {self.verb}" if self.is_negated else (INTRANSITIVE | TRANSITIVE)[self.verb]
        return f"{verb} {self.object}" if self.object else verb

    def doers(self, world):
        doers = world[self.verb]
        if self.object:
            objects = {a: {b for doer, b in doers if doer == a} for a in THINGS}
            doers = {a for a in THINGS if self.object.holds_of(objects[a], world)}
        return set(THINGS) - doers if self.is_negated else doers

    def noun_phrases(self):
        return self.object.noun_phrases() if self.object else []


@dataclass(frozen=True)
class Statement:
    subject: NounPhrase
    predicate: VerbPhrase

    def __str__(self):
        return f"{self.subject} {self.predicate}.".capitalize()

    def is_true(self, world):
        return self.subject.holds_of(self.predicate.doers(world), world)

    def has_members(self, world):
        phrases = self.subject.noun_phrases() + self.predicate.noun_phrases()
        return all(phrase.members(world) for phrase in phrases)
