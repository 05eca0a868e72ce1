"""Whether two statements of the same documents conflict."""

import re
from statistics import mean

from treewise.data.labels import CONTRADICTION, UNKNOWN
from treewise.edits.terms import Kind
from treewise.edits.word_diff import OLD, WordDiff
from treewise.judging.comparison import CONFLICTING, Verdict, chance
from treewise.results import Prediction

# The mean probability of contradiction, over both directions, from which statements conflict.
SURE_OF_A_CONFLICT = 0.8
# Headings are tested by putting these under them. Under topics, such as "Travel" and "Expenses",
# they still contradict each other. Under cases, such as two plans, that probability falls this low.
OPPOSITES = "Receipts are required.", "Receipts are not required."
SEPARATE_CASES_BELOW = 0.2
_YEAR = re.compile(r"(?:19|20)\d\d")


def may_conflict(diff: WordDiff, forward: Prediction) -> bool:
    """Whether the other direction could still make it a conflict, and so is worth asking."""
    return mean((chance(forward, CONTRADICTION), 1)) >= SURE_OF_A_CONFLICT or _has_two_amounts(diff)


def find_conflict(diff: WordDiff, forward: Prediction, backward: Prediction) -> Verdict | None:
    """Whether two statements of one document conflict. A contradiction holds in both directions."""
    proved = [p for p in (forward, backward) if p.source == "logic" and p.label == CONTRADICTION]
    confidence = mean(chance(p, CONTRADICTION) for p in proved or (forward, backward))
    if confidence >= SURE_OF_A_CONFLICT:
        return Verdict(CONFLICTING, confidence, "logic" if proved else "network")
    return Verdict(CONFLICTING, 1.0, "text") if _has_two_amounts(diff) else None


def are_separate_cases(forward: Prediction, backward: Prediction) -> bool:
    """From the answers about `OPPOSITES` under two headings. Doubt keeps a conflict in sight."""
    answers = forward, backward
    if any(each.label == UNKNOWN for each in answers):
        return False
    return mean(chance(each, CONTRADICTION) for each in answers) < SEPARATE_CASES_BELOW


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
