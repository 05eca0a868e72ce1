"""What the words alone show of a pair, before any parsing.

Parsing and aligning cost ten times what the network does, and a loose pair of plain sentences gains
nothing from them.
"""

from collections.abc import Sequence
from functools import cache, lru_cache
from typing import NamedTuple

from treewise.logic.analysis.determiners import FUSED_PRONOUNS
from treewise.logic.analysis.emoji import new_emoji
from treewise.logic.analysis.operators import OperatorMatch, matches_at, opening_words
from treewise.logic.lexicon.lexicon import Lexicon, Term
from treewise.logic.lexicon.wordnet import ADJECTIVE, NOUN, VERB
from treewise.logic.quantities.numerals import is_numeral
from treewise.logic.relations import Relation
from treewise.syntax.sentence import Sentence
from treewise.syntax.tokeniser import Token

_FUNCTION_WORDS = frozenset(
    "a an the this that these those some there here be am is are was were been being do does did "
    "has have had 's i you he she it we they me him her us them his its our their your my who "
    "which and or but while as of in on at to for from with by into onto over under up down out "
    "off through across along around near next behind not no".split()
)
_SUPPORTS = {Relation.EQUIVALENCE, Relation.FORWARD}
_FEW, _MAX_COUNTED, _MAX_COMPARED = 2, 4, 60
_MAX_REMEMBERED = 50_000


class Entry(NamedTuple):
    """A word in every part of speech that it commonly has."""

    forms: frozenset[str]
    terms: tuple[Term, ...]


class Glance(NamedTuple):
    """Counts are of content words."""

    n_shared: int
    n_lost: int  # of the premise, which the hypothesis lacks
    n_new: int  # of the hypothesis, which nothing in the premise implies
    n_unrelated: int  # those new words that are not even related to a lost one
    has_opposites: bool
    is_logical: bool  # there is a name, digit or comparison, or an operator other than an article
    has_two_numbers: bool  # the premise has a number, and the hypothesis another
    is_shifted: bool  # shared words are reordered, a number or emoji is new, or there is a "was"

    @property
    def may_align(self) -> bool:
        if not (self.n_new and self.n_lost) or self.n_new + self.n_lost <= _FEW:
            return True
        # An amount may be restated in several new words: "2.5 kg" as "more than 2000 grams".
        if self.has_two_numbers and self.n_shared >= _FEW:
            return True
        if self.has_opposites and self.n_new == 1 and self.n_shared:
            return True
        if self.is_logical:
            return not self.n_unrelated or self.n_lost <= _FEW or self.n_shared > self.n_new
        return self.n_shared >= 3 * self.n_new + 1 or (self.n_lost <= _FEW and not self.n_unrelated)

    @property
    def may_hide_a_hazard(self) -> bool:
        return self.is_logical or self.is_shifted

    @property
    def cues(self) -> list[str]:
        """For calibrating a network."""
        counts = (("new", self.n_new), ("lost", self.n_lost))
        cues = [f"{name} words: {min(count, _MAX_COUNTED)}" for name, count in counts]
        return cues + ["opposite words"] * self.has_opposites


class Glancer:
    def __init__(self, lexicon: Lexicon) -> None:
        self._lexicon = lexicon
        self._entry = lru_cache(_MAX_REMEMBERED)(self._look_up)

    def glance(self, premise: Sentence, hypothesis: Sentence) -> Glance:
        first, second = premise.norms, hypothesis.norms
        old, new = self._content(first), self._content(second)[:_MAX_COMPARED]
        place_of = {form: place for place, a in reversed(list(enumerate(old))) for form in a.forms}
        places = [min((place_of[f] for f in b.forms if f in place_of), default=None) for b in new]
        shared = [place for place in places if place is not None]
        kept = {form for b in new for form in b.forms}
        lost = [a for a in old if a.forms.isdisjoint(kept)][:_MAX_COMPARED]
        relations = (
            self._relations(lost, b) for b, i in zip(new, places, strict=True) if i is None
        )
        unsupported = [found for found in relations if not found & _SUPPORTS]
        has_new_number = any(is_numeral(word) and word not in first for word in second)
        return Glance(
            n_shared=len(shared),
            n_lost=len(lost),
            n_new=len(unsupported),
            n_unrelated=sum(not found for found in unsupported),
            has_opposites=any(Relation.ALTERNATION in found for found in unsupported),
            is_logical=_is_logical(premise.tokens) or _is_logical(hypothesis.tokens),
            has_two_numbers=has_new_number and any(map(is_numeral, first)),
            is_shifted=shared != sorted(shared)
            or has_new_number
            or bool(new_emoji(premise, hypothesis))
            or not {"was", "were"}.isdisjoint(first),
        )

    def _content(self, words: Sequence[str]) -> list[Entry]:
        return [self._entry(w) for w in words if w[0].isalnum() and w not in _FUNCTION_WORDS]

    def _look_up(self, word: str) -> Entry:
        wordnet, terms = self._lexicon.wordnet, []
        for pos in (NOUN, VERB, ADJECTIVE):
            term = Term((*(wordnet.base_forms(word, pos) if pos != ADJECTIVE else ()), word), pos)
            terms += [term] if any(wordnet.common_senses(form, pos) for form in term.forms) else []
        forms = {word, *(form for term in terms for form in term.forms)}
        return Entry(frozenset(forms), tuple(terms) or (Term((word,), NOUN),))

    def _relations(self, old: list[Entry], new: Entry) -> set[Relation]:
        relate = self._lexicon.relate
        found = {relate(a, b) for b in new.terms for e in old for a in e.terms if a.pos == b.pos}
        return set(filter(None, found))


@lru_cache(4)  # for a premise that meets several hypotheses in a row
def _is_logical(tokens: tuple[Token, ...]) -> bool:
    words, openers = [token.norm for token in tokens], _openers()
    return any(
        word[0].isdigit()
        or word == "than"
        or (index and tokens[index].text[0].isupper())
        or FUSED_PRONOUNS.get(word, ("some",))[0] != "some"
        or (word in openers and any(map(_acts, matches_at(words, words, index)[:1])))
        for index, word in enumerate(words)
    )


@cache
def _openers() -> set[str]:
    """Articles and the commonest prepositions are passed over, but for "at least" and the like."""
    return opening_words() - {"a", "an", "the", "in", "on"}


def _acts(match: OperatorMatch) -> bool:
    operator = match.operator
    if operator.kind == "determiner":
        is_vague_count = list(operator.grades[:1]) in (["several"], ["many"])
        return not (
            operator.definite or operator.names_one or operator.bounds == "bare" or is_vague_count
        )
    return operator.kind in ("adverb", "modal", "marker", "focus") and not operator.only_over
