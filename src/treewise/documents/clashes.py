"""What in the words of two statements could make them conflict.

A network is apt to overlook one number or negation in a long statement.
"""

import re
from itertools import product

from treewise.documents import dictionary
from treewise.documents.wording.edits import OLD, Wording
from treewise.documents.words import SIGNS, numbers_in, words_of
from treewise.english.word_classes import FUNCTION_WORDS, NEGATIONS
from treewise.logic.quantities.numerals import is_numeral

_YEAR = re.compile(r"(?:19|20)\d\d")
_PERIODS = frozenset("hourly daily weekly monthly quarterly yearly annually".split())
_ABSOLUTES = frozenset("always only every all regardless".split())


def clash(first: str, second: str) -> bool:
    """Whether they differ in a negation, an amount, a word such as "always", or by opposites."""
    one, other = ([word.norm for word in words_of(text)] for text in (first, second))
    amounts = [{*numbers_in(norms), *_PERIODS.intersection(norms)} for norms in (one, other)]
    own_words = ({*a} - {*b} - FUNCTION_WORDS for a, b in ((one, other), (other, one)))
    return bool(
        _n_denials(one) != _n_denials(other)
        or (amounts[0] - amounts[1] and amounts[1] - amounts[0])
        or _ABSOLUTES & ({*one} ^ {*other})
        or any(dictionary.are_opposites(*pair) for pair in product(*own_words))
    )


def is_one_amount_apart(wording: Wording) -> bool:
    """As "up to $50" and "up to $75" are, which logic finds consistent and a reader does not.

    A number without a unit, as in "Room 4" or "in 2020", may be what the statement is about.
    """
    if len(wording.real_edits) != 1:
        return False
    (edit,) = wording.real_edits
    if not all(
        len(side) == 1 and is_numeral(side[0].norm.split()[0]) for side in wording.sides(edit)
    ):
        return False
    terms = wording.terms[OLD]
    before, after = terms[: edit.old.start][-1:], terms[edit.old.stop :][:1]
    is_label = any(t.text.istitle() and t.norm not in FUNCTION_WORDS for t in before)
    is_year = bool(_YEAR.fullmatch(terms[edit.old.start].text))
    has_unit = any(term.norm not in FUNCTION_WORDS for term in after)
    return any(term.norm in SIGNS for term in before) or (has_unit and not (is_label or is_year))


def _n_denials(norms: list[str]) -> int:
    return sum(norm in NEGATIONS for norm in norms)
