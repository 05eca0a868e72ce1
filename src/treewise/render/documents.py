"""Findings in documents as lines for a terminal. Words that differ are in square brackets."""

from collections.abc import Iterable, Iterator, Sequence

from treewise.findings import Check, Conflicts, Diff, Span, WordChange
from treewise.render import findings
from treewise.render.findings import Entry, counted, place
from treewise.render.terminal import shorten, wrap

_CONTEXT_WORDS = 8
_LONGEST_SECTION, _MOST_PLACES = 50, 12


def format_diff(diff: Diff, width: int = 80, *, show_all: bool = False) -> str:
    folded = findings.entries(diff, folded=True)
    shown = findings.entries(diff, folded=False) + folded * show_all
    lines = wrap(f"{diff.old_file or 'old'} → {diff.new_file or 'new'}", width)
    lines += _opening(findings.diff_headline(diff), diff.notes, width)
    for entry in shown:
        lines += ["", *_entry(entry, width)]
    hint = " --all lists the rewordings and moves." if folded and not show_all else ""
    return "\n".join([*lines, "", *wrap(f"The rest: {findings.diff_remainder(diff)}{hint}", width)])


def format_check(check: Check, width: int = 80) -> str:
    lines = _opening(findings.check_headline(check), check.notes, width)
    for claim in check.claims:
        words = "".join(_bracketed(findings.marked_claim(claim)))
        text = " ".join(filter(None, (claim.claim.lead_in, *words.split())))
        lines += ["", *wrap(f"{claim.verdict.upper()}  {text}", width, 2)]
        lines += _indented("", claim.reason, width)
        for span in claim.evidence or claim.nearest[:1]:
            name = place(span, with_file=True) + _under(span)
            quote = f"{'' if claim.evidence else 'nearest, '}{name}: {_in_full(span)}"
            lines += _indented("> ", quote, width)
    for span in check.skipped:
        lines += ["", *wrap(f"SKIPPED  {span.plain}", width, 2)]
    return "\n".join(lines)


def format_conflicts(found: Conflicts, width: int = 80) -> str:
    lines = _opening(findings.conflicts_headline(found), found.notes, width)
    for conflict in found.conflicts:
        lines += ["", *wrap(f"CONFLICT  {conflict.reason}", width, 2)]
        for span, side in ((conflict.first, "old"), (conflict.second, "new")):
            words = "".join(_bracketed(findings.marked(span, conflict.words, side)))
            text = " ".join(filter(None, (span.lead_in, words)))
            lines += _indented("> ", f"{place(span, with_file=True)}{_under(span)}: {text}", width)
    return "\n".join(lines)


def _opening(headline: str, notes: Sequence[str], width: int) -> list[str]:
    return [line for text in (headline, *notes) for line in wrap(text, width)]


def _entry(entry: Entry, width: int) -> Iterator[str]:
    first, *others = entry.changes
    span = findings.shown_span(first)
    where = place(span) if first.new else f"old {place(span)}"
    if first.old and first.new and place(first.old) != where:
        where += f" (was {first.old.page or first.old.line})"
    yield from wrap(f"{entry.label.upper()}  {where}{_under(span)}", width, 2)
    if entry.is_passage:
        lead_in = None
        yield from _indented("", findings.gist(entry), width) if findings.gist(entry) else ()
        for each in map(findings.shown_span, entry.changes):
            if each.lead_in and each.lead_in != lead_in:
                yield from _indented("  ", each.lead_in, width)
            yield from _indented("+ " if first.new else "- ", each.plain, width)
            lead_in = each.lead_in or each.plain
        return
    yield from _indented("", first.reason, width)
    if first.relation == "moved":
        yield from _indented("  ", span.plain, width)
    elif first.old and first.new:
        is_shared = first.old.lead_in == first.new.lead_in
        if is_shared and span.lead_in:
            yield from _indented("  ", span.lead_in, width)
        for sign, each, side in (("- ", first.old, "old"), ("+ ", first.new, "new")):
            lead_in = "" if is_shared or not each.lead_in else f"{each.lead_in} "
            yield from _indented(sign, lead_in + _excerpt(each, first.words, side), width)
    if others:
        places = list(dict.fromkeys(place(findings.shown_span(change)) for change in others))
        listed = ", ".join(places[:_MOST_PLACES]) + ", …" * (len(places) > _MOST_PLACES)
        yield from _indented("", f"Likewise {counted(len(others), 'more time')}: {listed}", width)


def _under(span: Span) -> str:
    return f" · {shorten(span.section, _LONGEST_SECTION)}" if span.section else ""


def _excerpt(span: Span, words: Sequence[WordChange], side: str) -> str:
    """Long stretches between the changed words are left out."""
    pieces = list(_bracketed(findings.marked(span, words, side)))
    for number in range(0, len(pieces), 2) if len(pieces) > 1 else ():
        same = pieces[number].split(" ")
        if len(same) > 3 * _CONTEXT_WORDS:
            pieces[number] = " ".join([*same[:_CONTEXT_WORDS], "…", *same[-_CONTEXT_WORDS:]])
    return "".join(pieces)


def _bracketed(pieces: Iterable[tuple[str, bool]]) -> Iterator[str]:
    return (f"[{text}]" if is_marked else text for text, is_marked in pieces)


def _in_full(span: Span) -> str:
    return f"{span.lead_in} {span.plain}" if span.lead_in else span.plain


def _indented(sign: str, text: str, width: int) -> list[str]:
    first, *rest = wrap(text, width - 2 - len(sign))
    return [f"  {sign}{first}", *(" " * (2 + len(sign)) + line for line in rest)]
