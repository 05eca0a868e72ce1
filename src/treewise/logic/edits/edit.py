"""One difference between two texts."""

from dataclasses import dataclass
from enum import StrEnum, auto

from treewise.logic.alignment.align import Pair
from treewise.logic.analysis.operators import Operator, OperatorKind
from treewise.logic.analysis.sentence import SentencePair, Word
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


# Networks misjudge a change of one of these.
_LOGICAL = "quantifier amount modal negation focus condition embedding comparison mood spelling"
LOGICAL_KINDS = frozenset(map(EditKind, _LOGICAL.split()))


@dataclass(frozen=True, eq=False)
class Edit:
    """Replace a run of the premise's words by a run of the hypothesis's. One may be empty.

    Attributes:
        top: The word that gives the edit its place in the sentence, on the `side` that has one.
        relation: Of the old words to the new; None if it is not known.
        likely: What an unknown relation is more often than not.
        is_a_guess: Whether `relation` is only put forward, for a network to confirm.
        granted: A stronger relation that holds if one grants the `assumption`.
        also: Edits that are made in the same step.
    """

    texts: SentencePair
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

    @property
    def word(self) -> Word:
        return self.texts[self.side][self.top]

    @property
    def is_under_an_operator(self) -> bool:
        """One that is known not to be upward, and that the edit does not take away."""
        return not all(map(self._doubts, self._acting()))

    @property
    def is_in_doubt(self) -> bool:
        return any(map(self._doubts, self._acting()))

    @property
    def is_logical(self) -> bool:
        """Whether networks misjudge it. They do not one article for another."""
        own = (text[run[-1]].scoped for text, run in zip(self.texts, self.runs, strict=True) if run)
        if self.kind is EditKind.QUANTIFIER and all(s and s.operator.is_article for s in own):
            return False
        is_ruled = any(above.operator.kind is OperatorKind.MODAL for above in self.word.context)
        is_a_choice = self.kind is EditKind.DISJUNCT and is_ruled
        return self.kind in LOGICAL_KINDS or is_a_choice or self.is_under_an_operator

    def _acting(self) -> list[Operator]:
        own = [self.texts[self.side][index].scoped for index in self.runs[self.side]]
        context = (each for each in self.word.context if each.scoped not in own)
        return [each.operator for each in context if each.usual_signature.direction != 1]

    def _doubts(self, operator: Operator) -> bool:
        """How far "the first" or "the biggest" reaches is a guess, beyond its own noun."""
        is_local = operator.kind in (OperatorKind.MODIFIER, OperatorKind.CONSTRUCTION)
        is_a_word = self.kind in (EditKind.WORD, EditKind.MODIFIER)
        return operator.is_doubtful or (is_local and not operator.scope.direction and not is_a_word)
