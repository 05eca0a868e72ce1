"""One difference between two texts."""

from dataclasses import dataclass
from enum import StrEnum, auto

from treewise.logic.alignment.align import Pair
from treewise.logic.relations import Relation

SHARED_REFERENCE = "both texts speak of the same things and occasion"
EXACT_NUMBERS = "a bare number means exactly that many"


class EditKind(StrEnum):
    """What changed. The values appear in results."""

    # Words and phrases
    WORD = auto()
    MODIFIER = auto()
    PHRASE = auto()
    CONJUNCT = auto()
    IDENTIFIER = auto()
    # Operators
    QUANTIFIER = auto()
    AMOUNT = auto()
    MODAL = auto()
    NEGATION = auto()
    ADVERB = auto()
    FOCUS = auto()
    DISJUNCT = auto()
    CONDITION = auto()
    EMBEDDING = auto()
    COMPARISON = auto()
    # The same words in another form
    ROLES = auto()
    MOOD = auto()
    TENSE = auto()
    VOICE = auto()
    NUMBER = auto()
    STRUCTURE = auto()
    SPELLING = auto()
    PUNCTUATION = auto()


class Basis(StrEnum):
    """How an edit's relation is known."""

    TABLE = auto()
    ARITHMETIC = auto()
    FACT = auto()
    LEXICON = auto()
    ASSUMPTION = auto()

    @property
    def needs_asking(self) -> bool:
        return self in (Basis.LEXICON, Basis.ASSUMPTION)


@dataclass(frozen=True, kw_only=True, eq=False)
class Edit:
    """Replace a run of the premise's words by a run of the hypothesis's. One may be empty.

    Attributes:
        runs: The two runs.
        top: The word that gives the edit its place in the sentence, on the `side` that has one.
        relation: Of the old words to the new; None if it is not known.
        likely: What an unknown relation is more often than not.
        is_a_guess: Whether `relation` is only put forward, for a network to confirm.
        granted: A stronger relation that holds if one grants the `assumption`.
        also: Edits that are made in the same step.
    """

    kind: EditKind
    runs: Pair
    top: int
    relation: Relation | None = None
    basis: Basis = Basis.TABLE
    likely: Relation | None = None
    is_a_guess: bool = False
    granted: Relation | None = None
    assumption: str = SHARED_REFERENCE
    also: tuple["Edit", ...] = ()

    @property
    def side(self) -> int:
        return 0 if self.runs.premise else 1

    @property
    def may_exclude(self) -> bool:
        return any(relation and relation.excludes for relation in (self.relation, self.granted))

    @property
    def parts(self) -> tuple["Edit", ...]:
        return (self, *self.also)
