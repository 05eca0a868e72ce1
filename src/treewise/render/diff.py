"""A diff in words, and as lines for a terminal. Words that differ are in square brackets."""

from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from typing import NamedTuple

from treewise.findings import (
    Change,
    Diff,
    Span,
    WordChange,
)
from treewise.render.findings import (
    bracketed,
    counted,
    indented,
    marked,
    opening,
    place,
    under,
)
from treewise.render.terminal import wrap

_FEWEST_REPEATS = 3
_WIDEST_GAP = 20  # characters of markup between two sentences of a passage
_CONTEXT_WORDS = 8
_MOST_PLACES = 12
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


def format_diff(diff: Diff, width: int = 80, *, show_all: bool = False) -> str:
    folded = entries(diff, folded=True)
    shown = entries(diff, folded=False) + folded * show_all
    lines = wrap(f"{diff.old_file or 'old'} → {diff.new_file or 'new'}", width)
    lines += opening(diff_headline(diff), diff.notes, width)
    for entry in shown:
        lines += ["", *_entry(entry, width)]
    hint = " --all lists the rewordings and moves." if folded and not show_all else ""
    return "\n".join([*lines, "", *wrap(f"The rest: {diff_remainder(diff)}{hint}", width)])


def _entry(entry: Entry, width: int) -> Iterator[str]:
    first, *others = entry.changes
    span = shown_span(first)
    where = place(span) if first.new else f"old {place(span)}"
    if first.old and first.new and place(first.old) != where:
        where += f" (was {first.old.page or first.old.line})"
    yield from wrap(f"{entry.label.upper()}  {where}{under(span)}", width, 2)
    if entry.is_passage:
        lead_in = None
        yield from indented("", gist(entry), width) if gist(entry) else ()
        for each in map(shown_span, entry.changes):
            if each.lead_in and each.lead_in != lead_in:
                yield from indented("  ", each.lead_in, width)
            yield from indented("+ " if first.new else "- ", each.plain, width)
            lead_in = each.lead_in or each.plain
        return
    yield from indented("", first.reason, width)
    if first.relation == "moved":
        yield from indented("  ", span.plain, width)
    elif first.old and first.new:
        is_shared = first.old.lead_in == first.new.lead_in
        if is_shared and span.lead_in:
            yield from indented("  ", span.lead_in, width)
        for sign, each, side in (("- ", first.old, "old"), ("+ ", first.new, "new")):
            lead_in = "" if is_shared or not each.lead_in else f"{each.lead_in} "
            yield from indented(sign, lead_in + _excerpt(each, first.words, side), width)
    if others:
        places = list(dict.fromkeys(place(shown_span(change)) for change in others))
        listed = ", ".join(places[:_MOST_PLACES]) + ", …" * (len(places) > _MOST_PLACES)
        yield from indented("", f"Likewise {counted(len(others), 'more time')}: {listed}", width)


def _excerpt(span: Span, words: Sequence[WordChange], side: str) -> str:
    """Long stretches between the changed words are left out."""
    pieces = list(bracketed(marked(span, words, side)))
    for number in range(0, len(pieces), 2) if len(pieces) > 1 else ():
        same = pieces[number].split(" ")
        if len(same) > 3 * _CONTEXT_WORDS:
            pieces[number] = " ".join([*same[:_CONTEXT_WORDS], "…", *same[-_CONTEXT_WORDS:]])
    return "".join(pieces)
