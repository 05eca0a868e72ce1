"""A diff in words, and as lines for a terminal. Words that differ are in square brackets."""

from collections import Counter
from collections.abc import Iterator, Sequence

from treewise.findings import Change, Diff, Span, WordChange
from treewise.render.findings import bracketed, citation, counted, indented, listed, marked, place
from treewise.render.terminal import shorten, wrap

_TOP = 5
_LONGEST_GIST = 140  # characters of a reason in the summary
_CONTEXT_WORDS = 8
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


def label(change: Change) -> str:
    return _LABELS.get(change.relation, change.relation)


def meaning(change: Change) -> str:
    return _MEANINGS[change.relation]


def shown_span(change: Change) -> Span:
    span = change.new or change.old
    assert span is not None
    return span


def cited(change: Change) -> str:
    """As "7.1(b) Payment · line 30 (was 28)". What is removed is cited in the old version."""
    old, new, span = change.old, change.new, shown_span(change)
    clause, where = citation(span), place(span)
    if old and new:
        clause += f" (was {old.clause})" * bool(clause and old.clause not in (None, new.clause))
        where += f" (was {old.page or old.line})" * (place(old) != where)
    elif old:
        clause, where = (f"old {clause}" if old.clause else clause), f"old {where}"
    return f"{clause} · {where}" if clause else where


def elsewhere(change: Change) -> list[str]:
    """A sentence on where the change is repeated, and one on where its term is used."""
    repeats, lines = list(map(shown_span, change.repeats)), []
    if repeats:
        lines.append(f"Likewise {counted(len(repeats), 'more time')}: {_places(repeats)}")
    if change.uses:
        lines.append(f"Used in: {_places(change.uses)}")
    return lines


def _places(spans: Sequence[Span]) -> str:
    return listed(span.clause or place(span) for span in spans) + "."


def summary(diff: Diff) -> list[str]:
    """How many changes there are, which way they go for each party, and the top five."""
    return [diff_headline(diff), *by_party(diff), *top_changes(diff)]


def diff_headline(diff: Diff) -> str:
    counts = Counter(label(change) for change in diff.changes if change.changes_meaning)
    if not counts:
        return "No change of meaning found."
    order = ("changed", "may have changed", "added", "removed")
    parts = ", ".join(f"{counts[each]:,} {each}" for each in order if counts[each])
    return f"{counted(counts.total(), 'change')} to read: {parts}."


def by_party(diff: Diff) -> list[str]:
    """As "Customer: 3 stricter, 1 looser.", with the party that is most affected first."""
    names: dict[str, str] = {}
    effects: dict[str, Counter[str]] = {}
    for change in diff.changes:
        if change.effect:
            party = change.party or "no party named"
            name = names.setdefault(party.casefold(), party[0].upper() + party[1:])
            effects.setdefault(name, Counter())[change.effect] += 1
    return [
        f"{name}: {', '.join(f'{counts[x]:,} {x}' for x in ('stricter', 'looser') if counts[x])}."
        for name, counts in sorted(effects.items(), key=lambda item: -item[1].total())
    ]


def top_changes(diff: Diff) -> list[str]:
    """Numbered lines. There are none if they would list every change."""
    changes = [change for change in diff.changes if change.changes_meaning]
    spans = map(shown_span, changes[:_TOP] if changes[_TOP:] else [])
    return [
        f"{number}. {citation(span) or place(span)}: {shorten(change.reason, _LONGEST_GIST)}"
        for number, (span, change) in enumerate(zip(spans, changes, strict=False), 1)
    ]


def diff_remainder(diff: Diff) -> str:
    counts = Counter(change.relation for change in diff.changes if not change.changes_meaning)
    parts = ((counts["equivalent"], "reworded"), (counts["moved"], "moved"))
    listed = [f"{number:,} {label}" for number, label in parts if number]
    return ", ".join([*listed, f"{diff.unchanged:,} unchanged"]) + "."


def diff_title(diff: Diff) -> str:
    return f"{diff.old_file or 'old'} → {diff.new_file or 'new'}"


def format_diff(diff: Diff, width: int = 80, *, show_all: bool = False) -> str:
    lines = format_report(diff, width, show_all=show_all)
    return "\n".join([*wrap(diff_title(diff), width), *lines])


def format_report(diff: Diff, width: int, *, show_all: bool) -> list[str]:
    shown = [change for change in diff.changes if change.changes_meaning or show_all]
    lines = [line for text in (*summary(diff), *diff.notes) for line in wrap(text, width, 3)]
    for change in shown:
        lines += ["", *wrap(f"{label(change).upper()}  {cited(change)}", width, 2)]
        for sign, text in (("", change.reason), *quotes(change)):
            lines += indented(sign, text, width)
        lines += [line for text in elsewhere(change) for line in indented("", text, width)]
    hint = " --all lists the rewordings and moves." * (len(shown) < len(diff.changes))
    return [*lines, "", *wrap(f"The rest: {diff_remainder(diff)}{hint}", width)]


def quotes(change: Change) -> Iterator[tuple[str, str]]:
    """Each with its sign. A lead-in that is the same on both sides is quoted once."""
    if change.relation == "moved":
        yield "  ", shown_span(change).plain
        return
    lead_ins = {span.lead_in for span in (change.old, change.new) if span}
    if len(lead_ins) == 1:
        yield from (("  ", lead_in) for lead_in in lead_ins if lead_in)
    for sign, span, side in (("- ", change.old, "old"), ("+ ", change.new, "new")):
        if span:
            lead_in = f"{span.lead_in} " if span.lead_in and len(lead_ins) > 1 else ""
            yield sign, lead_in + _excerpt(span, change.words, side)


def _excerpt(span: Span, words: Sequence[WordChange], side: str) -> str:
    """Long stretches between the changed words are left out."""
    pieces = list(bracketed(marked(span, words, side)))
    for number in range(0, len(pieces), 2) if len(pieces) > 1 else ():
        same = pieces[number].split(" ")
        if len(same) > 3 * _CONTEXT_WORDS:
            pieces[number] = " ".join([*same[:_CONTEXT_WORDS], "…", *same[-_CONTEXT_WORDS:]])
    return "".join(pieces)
