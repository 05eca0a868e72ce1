"""How soon a reviewer should read a change, from 0 to 1."""

from collections.abc import Iterable
from enum import Enum

from treewise.edits.terms import Kind
from treewise.english import clauses
from treewise.judging.wording import Wording
from treewise.reading.statement import bare_words


class Signal(Enum):
    """What raises a change's priority."""

    PROSE = "it is not just a link, code or the like"
    CERTAIN = "it is not a possible rewording"
    RULE = "it is in a duty, a right, a ban or a definition"
    EFFECT = "it is stricter or looser for someone"
    TERMS = "it changes an amount, a time, a negation, a modal or a condition"
    STAKES = "its sentence is about money, termination, ownership or the like"
    LIABILITY = "its sentence is about liability"


# Set by judgement, since there are no labelled priorities. With `_LEAST` they add up to 1.
_WEIGHTS = {
    Signal.PROSE: 0.1,
    Signal.CERTAIN: 0.15,
    Signal.RULE: 0.15,
    Signal.EFFECT: 0.15,
    Signal.TERMS: 0.2,
    Signal.STAKES: 0.1,
    Signal.LIABILITY: 0.1,
}
_LEAST = 0.05  # what is folded has 0
_TERMS = (Kind.NEGATION, Kind.NUMBER, Kind.UNIT, Kind.MODAL, Kind.OPERATOR)


def priority(signals: Iterable[Signal]) -> float:
    return round(_LEAST + sum(_WEIGHTS[signal] for signal in set(signals)), 2)


OF_A_RENAMING = priority([Signal.PROSE, Signal.CERTAIN])


def signals_of_topic(text: str) -> set[Signal]:
    found = set(bare_words(text))
    topics = {
        Signal.STAKES: clauses.STAKES | clauses.LIABILITY,
        Signal.LIABILITY: clauses.LIABILITY,
    }
    return {Signal.PROSE} | {signal for signal, topic in topics.items() if found & topic}


def signals_of_edits(wording: Wording) -> set[Signal]:
    """A network's doubt about an amount or a negation does not make its change less certain."""
    old, new = (
        sorted(
            item.meaning
            for difference in wording.differences
            for item in wording.sides(difference)[side]
            if item.kind in _TERMS
        )
        for side in range(2)
    )
    is_reversed = Kind.NEGATION in wording.diff.kinds
    return {Signal.TERMS, Signal.CERTAIN} if old != new or is_reversed else set()
