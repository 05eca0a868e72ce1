"""Changes that a reviewer reads as one: a whole passage, or one edit made throughout."""

import re
from collections import defaultdict
from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import replace

from treewise.documents.context import Context
from treewise.documents.definitions import defined_terms
from treewise.documents.revisions import Revision
from treewise.edits import describe
from treewise.edits.terms import Kind
from treewise.findings import Change
from treewise.judging.priority import OF_A_RENAMING
from treewise.reading.statement import Document, Statement

_WORDS = (Kind.TERM, Kind.NAME, Kind.OTHER)
_FEWEST_UNDER_A_HEADING = 5  # fewer are worth reading one by one


def passages(
    places: Sequence[int], document: Document, contexts: Mapping[Statement, Context]
) -> Iterator[range]:
    """Cut the statements that only one version has into sections, clauses and paragraphs."""
    run = range(0)
    for place in sorted(places):
        first, statement = document.statements[run.start], document.statements[place]
        if run and run.stop == place and _belongs_to(first, statement, contexts[statement]):
            run = range(run.start, place + 1)
            continue
        yield from [run] if run else []
        run = range(place, place + 1)
    yield from [run] if run else []


def as_one(document: Document, run: range) -> Statement:
    """A link's target is in the span's `text`, and would only clutter its `plain`."""
    whole, statements = document.joined(run), [document.statements[place] for place in run]
    read = [each for each in statements if each.literal != "link"] or statements
    return replace(whole, span=replace(whole.span, plain=" ".join(s.span.plain for s in read)))


def repeated(
    edits: Sequence[tuple[Revision, Change]], old: Document, new: Document
) -> Iterator[tuple[Change, list[Revision]]]:
    """Each edit of words or headings that is the only one in several statements, and those."""
    groups: dict[Hashable, list[tuple[Revision, Change]]] = defaultdict(list)
    for revision, change in edits:
        if change.changes_meaning and (key := _sole_edit(revision, change)):
            groups[key].append((revision, change))
    old_terms = {term for each in old.statements for term in defined_terms(each)}
    for group in (each for each in groups.values() if len(each) > 1):
        revisions, changes = [each for each, _ in group], [each for _, each in group]
        if revisions[0].has_other_context and len(group) < _FEWEST_UNDER_A_HEADING:
            continue
        was, now = _replaced_words(revisions[0])
        is_named = any(each.effect for each in changes) or was in old_terms
        if was and now and is_named and not _has(new, was):
            reason = f"Renames {describe.quoted(was)} to {describe.quoted(now)}."
            changes = [
                replace(
                    each, reason=reason, effect=None, party=None, priority=OF_A_RENAMING, uses=[]
                )
                for each in changes
            ]
        if not any(each.effect for each in changes):
            first = max(changes, key=lambda each: each.priority)
            yield replace(first, repeats=[each for each in changes if each is not first]), revisions


def _belongs_to(first: Statement, statement: Statement, context: Context) -> bool:
    if statement.span.start < first.span.start:  # a footnote may be anywhere in its file
        return False
    if first.kind == "heading" and (first in context.headings or statement.group == first.group):
        return True
    lead = statement.lead
    while lead and lead.group != first.group:
        lead = lead.lead
    own, other = first.span.clause, statement.span.clause or ""
    opens_a_clause = first.marker and not first.follows and first.marker[0] not in "-*+•"
    is_in_clause = bool(own and opens_a_clause and re.match(rf"{re.escape(own)}(?:[.(]|$)", other))
    is_in_paragraph = statement.group == first.group and (
        statement.follows or statement.kind in ("literal", "row")
    )
    return statement.kind != "heading" and (is_in_paragraph or bool(lead) or is_in_clause)


def _sole_edit(revision: Revision, change: Change) -> Hashable:
    """None if there are several, or if it is to an amount, a negation or the like."""
    if revision.is_only_under_other_headings:
        return ("headings", *revision.headings)
    if revision.doubt or revision.has_other_context or revision.has_other_lead:
        return None
    if revision.is_literal:
        marked = [(each.old and each.old.text, each.new and each.new.text) for each in change.words]
        return ("link", *marked) if marked and revision.new.literal == "link" else None
    sides = [revision.wording.sides(each) for each in revision.wording.differences]
    if any(item.kind not in _WORDS for pair in sides for side in pair for item in side):
        return None
    keys = {tuple(_name([item.key for item in side]) for side in pair) for pair in sides}
    return keys.pop() if len(keys) == 1 else None


def _name(keys: list[str]) -> str:
    """The same for "a Vendor", "Vendors" and "the Vendor's"."""
    return " ".join(key.removesuffix("s") for key in keys if key not in ("a", "an", "the", "'s"))


def _replaced_words(revision: Revision) -> tuple[str, str]:
    """Without their articles. Both are empty unless they have capitals, as a defined term does."""
    if revision.is_literal or revision.has_other_context:
        return "", ""
    sides = revision.wording.sides(revision.wording.differences[0])
    was, now = (
        " ".join(text[item.start : item.end] for item in side if item.kind is not Kind.OTHER)
        for text, side in zip(revision.texts, sides, strict=True)
    )
    return (was, now) if was[:1].isupper() and now[:1].isupper() else ("", "")


def _has(document: Document, phrase: str) -> bool:
    pattern = re.compile(rf"(?<!\w){re.escape(phrase)}(?!\w)")
    return any(pattern.search(each.span.plain) for each in document.statements)
