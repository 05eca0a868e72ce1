"""Whether two statements that look alike are about the same thing."""

import re
from itertools import pairwise

from treewise.documents.words import content_stems, starts_with_pronoun, words_of
from treewise.english import dictionary
from treewise.english.numerals import is_numeral
from treewise.reading.statement import Statement

_REQUIREMENT_LABEL = re.compile(
    r"^\[?[A-Z]+-?\d[\d.]*\]?[:.]? (?=[A-Z].*\b(?:shall|must|should)\b)"
)
_SUBJECT_WORDS = 3


def have_one_subject(first: Statement, second: Statement) -> bool:
    """A table row is about what its first cell names, and "it" about the sentence before."""
    if first.reading == second.reading:
        return False
    if first.kind == second.kind == "row" and first.group == second.group:
        return len({each.span.plain.partition("; ")[0] for each in (first, second)}) == 1
    if first.group != second.group and all(
        starts_with_pronoun(s.span.plain) and s.follows for s in (first, second)
    ):
        return False
    return not _are_about_others(*map(_unlabelled, (first, second)))


def as_compared(first: Statement, second: Statement) -> tuple[str, str]:
    """Headings that set two cases apart, as "Free plan" and "Team plan" do, are read too."""
    headings = [each.span.section or "" for each in (first, second)]
    one, other = ({s for s in content_stems(each) if not s[0].isdigit()} for each in headings)
    if one & other and one - other and other - one:
        return f"{headings[0]}: {_unlabelled(first)}", f"{headings[1]}: {_unlabelled(second)}"
    return _unlabelled(first), _unlabelled(second)


def _unlabelled(statement: Statement) -> str:
    return _REQUIREMENT_LABEL.sub("", statement.reading)


def _are_about_others(first: str, second: str) -> bool:
    """Each opens with a name that the other lacks. If nothing else differs, one may be wrong."""
    names = [_opening_names(first), _opening_names(second)]
    norms = [{word.norm for word in words_of(text)} for text in (first, second)]
    are_others = names[0] - norms[1] and names[1] - norms[0]
    return bool(are_others) and norms[0] - names[0] != norms[1] - names[1]


def _opening_names(text: str) -> set[str]:
    """A number after a capital is a name too, as in "Room 4"."""
    words = words_of(text)[:_SUBJECT_WORDS]
    numbered = (
        word
        for before, word in pairwise(words)
        if is_numeral(word.norm) and before.text.istitle() and content_stems(before.text)
    )
    return {
        word.norm
        for word in (*numbered, *(w for w in words if dictionary.is_name(w.text, text, w.start)))
    }
