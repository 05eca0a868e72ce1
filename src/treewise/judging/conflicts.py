"""Whether two statements of the same documents conflict."""

import math
import re
from collections.abc import Sequence

from treewise.data.labels import CONTRADICTION
from treewise.edits.terms import Kind
from treewise.edits.word_diff import OLD, WordDiff
from treewise.judging.comparison import CONFLICTING, Verdict, chance
from treewise.results import Prediction

# The probability of contradiction, over both directions, from which statements conflict.
SURE_OF_A_CONFLICT = 0.8
# Most false alarms are about two different things. Twins, which differ in one short phrase, seldom
# are, so they need less.
SURE_OF_TWINS = 0.35
_LONGEST_SWAP = 2  # terms
_YEAR = re.compile(r"(?:19|20)\d\d")


def may_conflict(diff: WordDiff, forward: Prediction) -> bool:
    """Whether the other direction could still make it a conflict, and so is worth asking."""
    return math.sqrt(chance(forward, CONTRADICTION)) >= _threshold(diff) or _has_two_amounts(diff)


def find_conflict(diff: WordDiff, forward: Prediction, backward: Prediction) -> Verdict | None:
    """Whether two statements of one document conflict. A contradiction holds in both directions."""
    proved = [p for p in (forward, backward) if p.source == "logic" and p.label == CONTRADICTION]
    confidence = contradiction(proved or (forward, backward))
    if confidence >= _threshold(diff):
        return Verdict(CONFLICTING, confidence, "logic" if proved else "network")
    return Verdict(CONFLICTING, 1.0, "text") if _has_two_amounts(diff) else None


def contradiction(answers: Sequence[Prediction]) -> float:
    """The geometric mean, which is low if either direction is."""
    return math.pow(math.prod(chance(each, CONTRADICTION) for each in answers), 1 / len(answers))


def _threshold(diff: WordDiff) -> float:
    sides = [side for edit in diff.content_edits for side in diff.sides(edit)]
    are_twins = len(sides) == 2 and all(0 < len(side) <= _LONGEST_SWAP for side in sides)
    return SURE_OF_TWINS if are_twins and diff.share_kept > 0.5 else SURE_OF_A_CONFLICT


def _has_two_amounts(diff: WordDiff) -> bool:
    """One rule with two amounts: "up to $50" and "up to $75" are consistent, but not to a reader.

    A number without a unit, as in "Room 4" or "in 2020", may be what its statement is about.
    """
    edits = diff.content_edits
    if len(edits) != 1 or any([t.kind for t in s] != [Kind.NUMBER] for s in diff.sides(edits[0])):
        return False
    terms, place = diff.terms[OLD], edits[0].old.start
    before, after = terms[:place][-1:], terms[place + 1 :][:1]
    is_label = any(term.text.istitle() and term.kind in (Kind.NAME, Kind.TERM) for term in before)
    has_unit = any(term.kind in (Kind.UNIT, Kind.TERM) for term in after)
    is_money = any(term.kind is Kind.UNIT and not term.key.isalpha() for term in before)
    return is_money or (has_unit and not is_label and not _YEAR.fullmatch(terms[place].text))
