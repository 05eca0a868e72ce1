"""Pair the statements of two versions, ask the judge about them, and order the changes."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from treewise.data.labels import UNKNOWN
from treewise.documents.alignment import Match, align
from treewise.documents.asking import Ask, Pair, Progress, both_ways, in_batches
from treewise.documents.context import Context, contexts
from treewise.documents.words import word_changes
from treewise.edits import describe
from treewise.edits.word_diff import WordDiff
from treewise.findings import Change, Diff
from treewise.judging.comparison import EQUIVALENT, Judgement, relate
from treewise.reading.statement import Document, Statement, notes_of

_STEP = re.compile(r"\d+[.)]?")
_LONGEST_LITERAL_MARKED = 2000  # characters; a word diff takes quadratic time


@dataclass(frozen=True)
class _Revision:
    """A statement in both versions.

    Attributes:
        headings: On each side, those that set its place apart from the other side's.
        owners: Each side's `Context.owner`, where those differ.
        has_other_lead: It is now an item of another list or, if a literal, has another place.
    """

    match: Match
    old: Statement
    new: Statement
    headings: Pair
    owners: Pair
    has_other_lead: bool

    @property
    def is_literal(self) -> bool:
        return self.new.kind == "literal"

    @property
    def has_other_context(self) -> bool:
        return any(self.headings + self.owners)

    @property
    def is_same(self) -> bool:
        return self.match.is_verbatim and not (self.has_other_lead or self.has_other_context)

    @cached_property
    def texts(self) -> Pair:
        """What is judged. An item keeps one lead-in, since a change to that is reported once."""
        old = self.old.reading if self.has_other_lead else self.new.as_read(self.old.span.plain)
        before, after = (
            f"{headings}{owner} {text}" if owner else headings + text
            for headings, owner, text in zip(
                self.headings, self.owners, (old, self.new.reading), strict=True
            )
        )
        return before, after


class _Versions:
    def __init__(self, old: Document, new: Document) -> None:
        self._old, self._new = old, new
        self._contexts = contexts(old) | contexts(new)
        self.matches = align(old.statements, new.statements, self._contexts)
        self._match_of = {old.statements[i]: match for match in self.matches for i in match.old}
        self._match_of |= {new.statements[j]: match for match in self.matches for j in match.new}

    def revision(self, match: Match) -> _Revision:
        firsts = self._old.statements[match.old[0]], self._new.statements[match.new[0]]
        old, new = self._old.joined(match.old), self._new.joined(match.new)
        before, after = (self._contexts[first] for first in firsts)
        has_other_lead = old.span.lead_in != new.span.lead_in and not self._are_paired(
            old.lead, new.lead
        )
        has_other_lead |= match.is_moved and before.rank != after.rank
        headings = self._other_headings(match, before, after)
        return _Revision(
            match, old, new, headings, self._other_owners(match, before, after), has_other_lead
        )

    def _other_owners(self, match: Match, before: Context, after: Context) -> Pair:
        """An owner that is added or removed beside a statement is itself the change."""
        old, new = before.owner, after.owner
        is_in_both = bool(old and new and self._remains(old) and self._remains(new))
        if self._are_alike(old, new) or not (match.is_moved or is_in_both):
            return "", ""
        return old.span.plain if old else "", new.span.plain if new else ""

    def _other_headings(self, match: Match, before: Context, after: Context) -> Pair:
        """A heading that is edited, added or removed above a statement is itself the change."""
        old = [a for a in before.headings if not any(self._are_alike(a, b) for b in after.headings)]
        new = [b for b in after.headings if not any(self._are_alike(a, b) for a in before.headings)]
        if not match.is_moved and not any(map(self._remains, old + new)):
            return "", ""
        return _as_prefix(old), _as_prefix(new)

    def _are_paired(self, old: Statement | None, new: Statement | None) -> bool:
        return old is not None and new is not None and self._match_of[old] == self._match_of[new]

    def _are_alike(self, old: Statement | None, new: Statement | None) -> bool:
        return (old and old.span.plain) == (new and new.span.plain) or self._are_paired(old, new)

    def _remains(self, statement: Statement) -> bool:
        """Whether it is in both versions."""
        return bool(self._match_of[statement].old and self._match_of[statement].new)


def diff(old: Document, new: Document, ask: Ask, progress: Progress | None = None) -> Diff:
    versions = _Versions(old, new)
    revisions = {m: versions.revision(m) for m in versions.matches if m.old and m.new}
    in_question = [each for each in revisions.values() if not (each.is_same or each.is_literal)]
    judged: dict[Match, tuple[Judgement, Judgement]] = {}
    for batch in in_batches(in_question, progress):
        answers = both_ways(ask, (each.texts for each in batch))
        judged.update(zip((each.match for each in batch), answers, strict=True))

    changes: list[Change] = []
    unchanged = 0
    for match in versions.matches:
        if not match.old:
            changes.append(_unmatched("added", new.joined(match.new)))
        elif not match.new:
            changes.append(_unmatched("removed", old.joined(match.old)))
        elif match in judged:
            changes += _judged(revisions[match], *judged[match])
        elif not revisions[match].is_same:
            changes.append(_changed_literal(revisions[match]))
        elif match.is_moved:
            changes.append(_moved(revisions[match].old, revisions[match].new))
        else:
            unchanged += 1
    changes.sort(key=lambda change: (not change.changes_meaning, change.relation == EQUIVALENT))
    return Diff(
        changes=changes,
        unchanged=unchanged,
        old_file=old.file,
        new_file=new.file,
        notes=notes_of([old, new]),
    )


def _as_prefix(headings: Sequence[Statement]) -> str:
    return "".join(f"{heading.span.plain.rstrip(':')}: " for heading in headings)


def _unmatched(relation: str, statement: Statement) -> Change:
    what = describe.rule_in(statement.reading) or "a statement"
    if statement.kind == "literal":
        what = "something that is not prose"
    old, new = (None, statement.span) if relation == "added" else (statement.span, None)
    reason = f"{'Adds' if new else 'Drops'} {what}."
    return Change(relation=relation, old=old, new=new, confidence=1, source="text", reason=reason)


def _moved(old: Statement, new: Statement) -> Change:
    """The steps of a numbered list are done in order, so a new order may be a new meaning."""
    relation, reason = "moved", "The same words, in another place."
    if all(each.kind == "item" and _STEP.fullmatch(each.marker or "") for each in (old, new)):
        relation, reason = UNKNOWN, "The same step, at another place in its numbered list."
    return Change(
        relation=relation, old=old.span, new=new.span, confidence=1, source="text", reason=reason
    )


def _changed_literal(revision: _Revision) -> Change:
    old, new = revision.old.span, revision.new.span
    is_short = len(old.plain) + len(new.plain) <= _LONGEST_LITERAL_MARKED
    what = "stands in another context" if revision.match.is_verbatim else "differs"
    return Change(
        relation=UNKNOWN,
        old=old,
        new=new,
        confidence=1,
        source="text",
        reason=f"This is not prose, and it {what}.",
        words=word_changes(WordDiff(old.plain, new.plain)) if is_short else [],
    )


def _judged(revision: _Revision, forward: Judgement, backward: Judgement) -> Iterator[Change]:
    old, new = revision.old.span, revision.new.span
    # A network attends to the sentence that is the same, and reads past its context.
    needs_proof = revision.has_other_context
    verdict = relate(WordDiff(*revision.texts), forward, backward, needs_proof=needs_proof)
    if revision.match.is_guess and verdict.relation == "independent":
        yield _unmatched("removed", revision.old)
        yield _unmatched("added", revision.new)
        return
    own_words = WordDiff(old.plain, new.plain)
    yield Change(
        relation=verdict.relation,
        old=old,
        new=new,
        confidence=verdict.confidence,
        source=verdict.source,
        reason=_reason(revision, own_words),
        words=word_changes(own_words),
        forward=forward[0],
        backward=backward[0],
    )


def _reason(revision: _Revision, own_words: WordDiff) -> str:
    if revision.has_other_lead:
        own_words = WordDiff(revision.old.reading, revision.new.reading)
    if not revision.has_other_context:
        return describe.summary(own_words)
    where, places = (
        ("under", revision.headings) if any(revision.headings) else ("after", revision.owners)
    )
    was, now = (f"{where} {describe.quoted(each.removesuffix(': '))}" for each in places)
    place = (
        f"Now {now}, was {was}."
        if all(places)
        else f"Now {now}."
        if places[1]
        else f"No longer {was}."
    )
    return f"{place} {describe.summary(own_words)}" if own_words.edits else place
