"""A small fragment of English with its own model theory, which shares no code with the prover."""

import random
from dataclasses import dataclass, replace
from itertools import product
from operator import ge, gt, le, lt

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
    referent: int | None = None  # the one thing that "a dog" stands for

    def __str__(self):
        noun = self.noun + "s" * DETERMINERS[self.determiner][0]
        clause = f"that {self.clause}" if self.clause else ""
        return " ".join(filter(None, [self.determiner, self.adjective, noun, clause]))

    def members(self, world):
        members = world[self.noun] & world[self.adjective]
        return members & self.clause.doers(world) if self.clause else members

    def holds_of(self, things, world):
        members = self.members(world)
        if self.referent is not None:
            return self.referent in members & things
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


def with_shared_reference(first, second):
    """Each way to let "a" stand for one thing in both, wherever both have it in the same place."""
    if isinstance(first, NounPhrase) and isinstance(second, NounPhrase):
        referents = THINGS if first.determiner == second.determiner == "a" else [None]
        for referent, clauses in product(
            referents, with_shared_reference(first.clause, second.clause)
        ):
            yield [
                replace(p, referent=referent, clause=c)
                for p, c in zip((first, second), clauses, strict=True)
            ]
    elif isinstance(first, VerbPhrase) and isinstance(second, VerbPhrase):
        for objects in with_shared_reference(first.object, second.object):
            yield [replace(p, object=o) for p, o in zip((first, second), objects, strict=True)]
    elif isinstance(first, Statement):
        subjects = with_shared_reference(first.subject, second.subject)
        for pairs in product(subjects, with_shared_reference(first.predicate, second.predicate)):
            yield list(map(Statement, *pairs))
    else:
        yield [first, second]


# ---- Bounds. A world is a list of crates, each with its weight and whether it is inspected.

BOUNDS = {"over": gt, "more than": gt, "at least": ge, "under": lt, "at most": le}


def _every(fits, crates):
    return all(inspected for weight, inspected in crates if fits(weight))


def _some(fits, crates):
    return any(inspected for weight, inspected in crates if fits(weight))


FRAMES = {
    "Every crate that weighs {} is inspected.": _every,
    "Any crate weighing {} must be inspected.": _every,
    "Crates of {} must be inspected.": _every,
    "A crate that weighs {} must be inspected.": _every,
    "If a crate weighs {}, it is inspected.": _every,
    "A crate is inspected when it weighs {}.": _every,
    "We inspect all crates that weigh {}.": _every,
    "Inspection is required for crates weighing {}.": _every,
    "Inspect crates that weigh {}.": _every,
    "No crate that weighs {} is inspected.": lambda *given: not _some(*given),
    "Some crates that weighed {} were inspected.": _some,
    "The crate weighs {}.": lambda fits, crates: fits(crates[0][0]),
}
CRATE_WORLDS = list(product(product((10, 20, 30, 40, 50), (True, False)), repeat=2))


def holds(frame, bound, limit, crates):
    return FRAMES[frame](lambda weight: BOUNDS[bound](weight, limit), crates)
