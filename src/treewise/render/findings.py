"""The words and the grouping that the terminal and the pages share for findings in documents."""

from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from typing import NamedTuple

from treewise.findings import (
    VERDICTS,
    Change,
    Check,
    CheckedClaim,
    Conflicts,
    Diff,
    Span,
    WordChange,
)
from treewise.render import plain
from treewise.results import Prediction

_FEWEST_REPEATS = 3
_WIDEST_GAP = 20  # characters of markup between two sentences of a passage
_LABELS = {
    "conflicting": "changed",
    "independent": "changed",
    "more specific": "changed",
    "less specific": "changed",
    "unknown": "may have changed",
    "equivalent": "reworded",
}
_MEANINGS = {
    "conflicting": "The two versions cannot both hold.",
    "independent": "Each version says something that the other does not.",
    "more specific": "The old version said something that the new one does not.",
    "less specific": "The new version says something that the old one did not.",
    "unknown": "This may be a mere rewording, but that is not certain: read it.",
    "equivalent": "Both versions say the same.",
    "added": "Nothing in the old version matches this.",
    "removed": "Nothing in the new version matches this.",
    "moved": "The words are the same, and their place is not.",
}
_ANSWERS = {"entailment": "Yes", "contradiction": "No, they conflict", "unknown": "Cannot tell"}


class Entry(NamedTuple):
    """Changes that are read as one: a passage that came or went, or one edit made many times."""

    label: str
    changes: list[Change]

    @property
    def is_passage(self) -> bool:
        return self.label in ("added", "removed")


def entries(diff: Diff, *, folded: bool) -> list[Entry]:
    found: list[Entry] = []
    by_edit: dict[Hashable, Entry] = {}
    repeats = Counter(map(_edit, diff.changes))
    for change in (change for change in diff.changes if change.changes_meaning != folded):
        label = _LABELS.get(change.relation, change.relation)
        entry = Entry(label, [])
        if not entry.is_passage:
            is_repeated = not folded and repeats[_edit(change)] >= _FEWEST_REPEATS
            entry = by_edit.setdefault(_edit(change), entry) if is_repeated else entry
        elif found and found[-1].label == label and _follows(found[-1].changes[-1], change):
            entry = found[-1]
        found += [] if entry.changes else [entry]
        entry.changes.append(change)
    return found


def _edit(change: Change) -> Hashable:
    """A reason may leave words out, so those must be the same too."""
    phrases = (phrase for each in change.words for phrase in (each.old, each.new))
    return change.reason, frozenset(phrase.text for phrase in phrases if phrase)


def _follows(first: Change, second: Change) -> bool:
    before, after = shown_span(first), shown_span(second)
    return before.section == after.section and 0 <= after.start - before.end <= _WIDEST_GAP


def gist(entry: Entry) -> str:
    """Of a passage that came or went: the bans and duties in it."""
    reasons = dict.fromkeys(change.reason for change in entry.changes)
    return " ".join(reason for reason in reasons if not reason.endswith("a statement."))


def shown_span(change: Change) -> Span:
    span = change.new or change.old
    assert span is not None
    return span


def meaning(change: Change) -> str:
    return _MEANINGS[change.relation]


def answer(prediction: Prediction) -> str:
    """To the question whether one text follows from another."""
    short = _ANSWERS.get(prediction.label, "No")
    if prediction.label == "unknown":
        return f"{short}."
    return f"{short} ({plain.standing(prediction)}). {plain.why(prediction)}"


def place(span: Span, *, with_file: bool = False) -> str:
    unit = "paragraph" if (span.file or "").lower().endswith(".docx") else "line"
    where = f"page {span.page}" if span.page else f"{unit} {span.line}"
    return f"{span.file}, {where}" if with_file and span.file else where


def marked(span: Span, words: Sequence[WordChange], side: str) -> Iterator[tuple[str, bool]]:
    """The span in pieces, each with whether it differs. `side` is "old" or "new"."""
    done = 0
    for phrase in filter(None, (getattr(change, side) for change in words)):
        yield span.plain[done : phrase.start], False
        yield phrase.text, True
        done = phrase.end
    yield span.plain[done:], False


def marked_claim(claim: CheckedClaim) -> Iterator[tuple[str, bool]]:
    """The claim as it was written, in pieces, each with whether it is a wrong phrase."""
    span, done = claim.claim, 0
    for phrase in (phrase for phrase in claim.phrases if phrase.text != span.text):
        yield span.text[done : phrase.start - span.start], False
        yield phrase.text, True
        done = phrase.end - span.start
    yield span.text[done:], False


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def diff_headline(diff: Diff) -> str:
    counts = Counter(_LABELS.get(c.relation, c.relation) for c in diff.changes if c.changes_meaning)
    if not counts:
        return "No change of meaning found."
    order = ("changed", "may have changed", "added", "removed")
    parts = ", ".join(f"{counts[label]:,} {label}" for label in order if counts[label])
    return f"{counted(counts.total(), 'sentence')} to read: {parts}."


def diff_remainder(diff: Diff) -> str:
    counts = Counter(change.relation for change in diff.changes if not change.changes_meaning)
    parts = ((counts["equivalent"], "reworded"), (counts["moved"], "moved"))
    listed = [f"{number:,} {label}" for number, label in parts if number]
    return ", ".join([*listed, f"{diff.unchanged:,} unchanged"]) + "."


def check_headline(check: Check) -> str:
    counts = Counter(claim.verdict for claim in check.claims)
    parts = ", ".join(f"{counts[each]:,} {each}" for each in reversed(VERDICTS) if counts[each])
    return f"{counted(len(check.claims), 'claim')}: {parts}." if parts else "It claims nothing."


def conflicts_headline(found: Conflicts) -> str:
    number = counted(len(found.conflicts), "conflict") if found.conflicts else "No conflict"
    return f"{number} found among {counted(found.statements, 'statement')}."
