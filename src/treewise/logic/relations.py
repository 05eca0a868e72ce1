"""The seven relations of natural logic, and how an operator projects them."""

from enum import StrEnum
from typing import NamedTuple


class Relation(StrEnum):
    """How one expression's meaning stands to another's (MacCartney and Manning 2009)."""

    EQUIVALENCE = "equivalence"  # sofa, couch
    FORWARD = "forward"  # poodle, dog
    REVERSE = "reverse"  # dog, poodle
    NEGATION = "negation"  # no, some
    ALTERNATION = "alternation"  # red, green
    COVER = "cover"  # some, not all
    INDEPENDENCE = "independence"

    @property
    def converse(self) -> "Relation":
        swaps = {Relation.FORWARD: Relation.REVERSE, Relation.REVERSE: Relation.FORWARD}
        return swaps.get(self, self)

    @property
    def excludes(self) -> bool:
        return self in (Relation.NEGATION, Relation.ALTERNATION)

    @property
    def covers(self) -> bool:
        return self in (Relation.NEGATION, Relation.COVER)

    def truth_after(self, truth: bool) -> bool | None:
        """The truth of the second of two sentences so related, given that of the first."""
        if self is Relation.EQUIVALENCE:
            return truth
        if self is (Relation.FORWARD if truth else Relation.REVERSE):
            return truth
        if self.excludes if truth else self.covers:
            return not truth
        return None


def set_relation(*, within: bool, contains: bool, disjoint: bool, exhaustive: bool) -> Relation:
    if within:
        return Relation.EQUIVALENCE if contains else Relation.FORWARD
    if contains:
        return Relation.REVERSE
    if disjoint:
        return Relation.NEGATION if exhaustive else Relation.ALTERNATION
    return Relation.COVER if exhaustive else Relation.INDEPENDENCE


class Signature(NamedTuple):
    """What an operator does to a relation in one of its arguments.

    `direction` is 1 for upward, -1 for downward and 0 for neither. An operator that keeps
    exclusion passes on alternation (as cover, if it is downward), and likewise for cover.
    """

    direction: int
    keeps_exclusion: bool = False
    keeps_cover: bool = False

    def project(self, relation: Relation) -> Relation:
        if relation is Relation.EQUIVALENCE:
            return relation
        if self.direction and relation in (Relation.FORWARD, Relation.REVERSE):
            return relation if self.direction > 0 else relation.converse
        kept = (relation.excludes and self.keeps_exclusion, relation.covers and self.keeps_cover)
        disjoint, exhaustive = kept if self.direction >= 0 else kept[::-1]
        return set_relation(within=False, contains=False, disjoint=disjoint, exhaustive=exhaustive)


# The finer names are Icard's (2012).
SIGNATURES = {
    "up": Signature(1),
    "down": Signature(-1),
    "neither": Signature(0),
    "additive": Signature(1, keeps_cover=True),  # some dog (barks)
    "multiplicative": Signature(1, keeps_exclusion=True),  # every dog (barks)
    "transparent": Signature(1, keeps_exclusion=True, keeps_cover=True),  # it is true (that)
    "anti-additive": Signature(-1, keeps_cover=True),  # no dog (barks)
    "anti-multiplicative": Signature(-1, keeps_exclusion=True),  # not every dog (barks)
    "negation": Signature(-1, keeps_exclusion=True, keeps_cover=True),
}
MARKS = {1: "↑", -1: "↓", 0: "="}
