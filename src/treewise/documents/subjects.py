"""What a document's structure says about the subjects of its statements."""

import re
import string
from typing import NamedTuple

from treewise.documents.context import contexts
from treewise.documents.words import content_stems, starts_with_pronoun
from treewise.english import words
from treewise.english.numerals import is_numeral
from treewise.reading.headings import NUMBERED_PART
from treewise.reading.serialising import BETWEEN_FIELDS
from treewise.reading.statement import Document, Statement, bare_words

_REQUIREMENT_LABEL = re.compile(
    r"^\[?[A-Z]+-?\d[\d.]*\]?[:.]? (?=[A-Z].*\b(?:shall|must|should)\b)"
)
_NOTE = re.compile(r"([^:]+): \S+(?: \S+)?")  # "Deadline: next Friday"
_FEWEST_WORDS = 3


class Assertion(NamedTuple):
    """A statement as it is judged. Its `headings` come outermost first."""

    text: str
    headings: tuple[str, ...]


def assertions(document: Document) -> dict[Statement, Assertion]:
    """Labels such as "REQ-4" and "Part 2" are left out: the judge would take them for subjects."""
    found = {}
    for statement, context in contexts(document).items():
        if statement.is_assertion and _says_something(statement.reading):
            headings = (_without_number(each.span.plain) for each in context.headings)
            text = _REQUIREMENT_LABEL.sub("", statement.reading)
            found[statement] = Assertion(text, tuple(filter(None, headings)))
    return found


def may_share_a_subject(first: Statement, second: Statement) -> bool:
    """A row is about its first cell, a short note about its name, and "it" about what precedes.

    Bare items of one list, as in "We accept: Visa, Mastercard", add to each other.
    """
    are_siblings = first.lead is not None and first.lead is second.lead
    if are_siblings and not any(_says_something(each.span.plain) for each in (first, second)):
        return False
    if first.kind == second.kind == "row" and first.group == second.group:
        return len({each.span.plain.partition(BETWEEN_FIELDS)[0] for each in (first, second)}) == 1
    one, other = (_NOTE.fullmatch(each.span.plain) for each in (first, second))
    if one and other and one[1] != other[1]:
        shared = content_stems(one[0]) & content_stems(other[0])
        return not shared.isdisjoint(content_stems(one[1]) | content_stems(other[1]))
    return first.group == second.group or not all(
        each.follows and starts_with_pronoun(each.span.plain) for each in (first, second)
    )


def headings_of_cases(first: Assertion, second: Assertion) -> tuple[str, str] | None:
    """The headings that set two cases apart: "Free plan" and "Team plan", or "Myths" and "Facts".

    The network takes about half of all topics for cases too, so other headings are left out.
    """
    one = ": ".join(each for each in first.headings if each not in second.headings)
    other = ": ".join(each for each in second.headings if each not in first.headings)
    ours, theirs = ({s for s in content_stems(x) if not s[0].isdigit()} for x in (one, other))
    are_parallel = ours & theirs and ours - theirs and theirs - ours
    is_denied = {not words.FRAMES.isdisjoint(bare_words(each)) for each in (one, other)}
    return (one, other) if one and other and (are_parallel or len(is_denied) == 2) else None


def _says_something(text: str) -> bool:
    """Unlike "Red wine" in a list. "Deadline: Friday" and "Smoking allowed." do."""
    n_words = len(text.split())
    return n_words >= _FEWEST_WORDS or (n_words > 1 and (": " in text or text.endswith((".", "!"))))


def _without_number(heading: str) -> str:
    """Of "Part 2: Fees" only the title is left, and of "Part time" all."""
    if part := NUMBERED_PART.match(heading):
        number = part[0].split()[1].rstrip(":")
        if number.isupper() or is_numeral(number.lower()):
            heading = heading[part.end() :].lstrip(string.digits + " .-–—")
    return heading.rstrip(".:")
