"""Tell from the bare words of a pair that parsing it cannot pay.

A proof in plain text only drops words or puts related ones in their place. Under an operator it
may add a phrase, but then it keeps most of the premise.
"""

from functools import cache, lru_cache
from typing import NamedTuple

from treewise.english import words
from treewise.english.numerals import is_numeral
from treewise.english.units import UNITS
from treewise.english.wordnet import ADJECTIVE, NOUN, VERB
from treewise.logic.amounts import MONTHS
from treewise.logic.analysis.operators import OperatorKind, patterns_by_first_word
from treewise.logic.lexicon.lexicon import MAX_REMEMBERED, Lexicon, Term
from treewise.syntax.sentence import Sentence

_FEW, _MAX_COMPARED = 2, 60


class _Entry(NamedTuple):
    """A word in every part of speech that it commonly has."""

    forms: frozenset[str]
    terms: tuple[Term, ...]


class Screen:
    def __init__(self, lexicon: Lexicon) -> None:
        self._lexicon = lexicon
        self._grammar = words.FUNCTION_WORDS.union(UNITS, MONTHS, patterns_by_first_word())
        self._links = self._grammar - {
            *UNITS,
            *MONTHS,
            *words.ARTICLES,
            *words.BE,
            *words.DO,
            "there",
        }
        self._entry = lru_cache(MAX_REMEMBERED)(self._look_up)

    def passes(self, premise: Sentence, hypothesis: Sentence) -> bool:
        old, new = self._content(premise), self._content(hypothesis)
        lost, added = _missing(old, new), _missing(new, old)
        n_changed = len(lost) + len(added)
        is_near = n_changed <= 3 * _FEW and min(len(lost), len(added)) <= _FEW
        is_one_way = is_near or not (lost and added)
        if n_changed <= _FEW or (is_one_way and self._turning(premise) & self._turning(hypothesis)):
            return True
        links = self._links.intersection(hypothesis.norms).difference(premise.norms)
        is_one_sentence = words.STOPS.isdisjoint(premise.norms[:-1])
        if len(links) > _FEW or (is_one_sentence and len(lost) * (1 + len(links)) > 5 * _FEW):
            return False
        # A fact's term may be several words, none of which has a relative by itself.
        unknown = [entry for entry in added if entry.forms.isdisjoint(self._lexicon.fact_words)]
        return len(unknown) <= 2 * _FEW and all(self._has_a_relative(new, lost) for new in unknown)

    def _turning(self, text: Sentence) -> set[str]:
        forms = {form for word in text.norms for form in self._entry(word).forms}
        return forms & _turning_words()

    def _content(self, text: Sentence) -> list[_Entry]:
        spelled = (word for word in text.norms if word[0].isalpha() and not is_numeral(word))
        return [self._entry(word) for word in spelled if word not in self._grammar]

    def _look_up(self, word: str) -> _Entry:
        wordnet, terms = self._lexicon.wordnet, []
        for pos in (NOUN, VERB, ADJECTIVE):
            term = Term((*wordnet.base_forms(word, pos), word), pos)
            terms += [term] if any(wordnet.common_senses(form, pos) for form in term.forms) else []
        forms = {word, *(form for term in terms for form in term.forms)}
        return _Entry(frozenset(forms), tuple(terms) or (Term((word,), NOUN),))

    def _has_a_relative(self, new: _Entry, lost: list[_Entry]) -> bool:
        old = (term for entry in lost[:_MAX_COMPARED] for term in entry.terms)
        return any(self._lexicon.relate(a, b) for a in old for b in new.terms if a.pos == b.pos)


def _missing(entries: list[_Entry], others: list[_Entry]) -> list[_Entry]:
    forms = {form for entry in others for form in entry.forms}
    return [entry for entry in entries if entry.forms.isdisjoint(forms)]


@cache
def _turning_words() -> set[str]:
    """Those that may put a phrase in a place that is not upward."""
    return {
        word
        for word, rows in patterns_by_first_word().items()
        for pattern, operator in rows
        if min(operator.scope.direction, operator.restrictor.direction) < 1 or operator.unlicensed
        if len(pattern) == 1 and not (operator.definite or operator.kind is OperatorKind.MODIFIER)
    } | {*words.FUSED_PRONOUNS, "than", "must", "most", "exactly"}
