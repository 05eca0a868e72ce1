"""Pair the statements of two versions, ask the judge about them, and order the changes."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from treewise.documents.alignment import Match, align
from treewise.documents.asking import Ask, Pair, Progress, both_ways, in_batches
from treewise.documents.context import Context, contexts
from treewise.documents.words import word_changes
from treewise.edits import describe
from treewise.edits.word_diff import WordDiff
from treewise.findings import Change, Diff
from treewise.judging import comparison
from treewise.judging.comparison import ADDED, EQUIVALENT, REMOVED, Judgement, Verdict
from treewise.reading.statement import Document, Statement, bare_words, notes_of

_LONGEST_LITERAL_MARKED = 2000  # characters; a word diff takes quadratic time


@dataclass(frozen=True)
class _Revision:
    """A statement in both versions.

    Attributes:
        headings: On each side, those that set its place apart from the other side's.
        antecedents: Each side's `Context.antecedent`, where those differ.
        has_other_lead: It is now an item of another list or, if a literal, has another place.
        doubt: What else has changed, which the judge would not see in `texts`.
    """

    match: Match
    old: Statement
    new: Statement
    headings: Pair
    antecedents: Pair
    has_other_lead: bool
    doubt: str | None

    @property
    def is_literal(self) -> bool:
        return self.new.kind == "literal"

    @property
    def has_other_context(self) -> bool:
        return any(self.headings + self.antecedents)

    @property
    def is_same(self) -> bool:
        return self.match.is_verbatim and not (self.has_other_lead or self.has_other_context)

    @cached_property
    def texts(self) -> Pair:
        """What is judged. An item keeps one lead-in, since a change to that is reported once."""
        old = self.old.reading if self.has_other_lead else self.new.as_read(self.old.span.plain)
        before, after = (
            f"{headings}{antecedent} {text}" if antecedent else headings + text
            for headings, antecedent, text in zip(
                self.headings, self.antecedents, (old, self.new.reading), strict=True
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
        self._introducers: dict[Statement, Statement | None] = {}
        for statement, context in self._contexts.items():
            above = context.introducer
            # One that comes or goes is itself the change.
            is_gone = above is not None and not self._remains(above)
            self._introducers[statement] = (
                self._introducers.get(above) if above and is_gone else above
            )

    def revision(self, match: Match) -> _Revision:
        firsts = self._old.statements[match.old[0]], self._new.statements[match.new[0]]
        old, new = self._old.joined(match.old), self._new.joined(match.new)
        before, after = (self._contexts[first] for first in firsts)
        has_other_lead = old.span.lead_in != new.span.lead_in and not self._are_paired(
            old.lead, new.lead
        )
        has_other_lead |= match.is_moved and before.rank != after.rank
        headings = self._other_headings(match, before, after)
        antecedents = self._other_antecedents(match, before, after)
        doubt = None
        if _has_other_code(old, new):
            doubt = "Its code or data differs."
        elif _has_other_place(
            old, new, old.lead or before.antecedent, new.lead or after.antecedent
        ):
            doubt = "It belongs to other words of its sentence."
        elif not old.is_set_like(new):
            doubt = "Its quoting, brackets or indentation differ."
        elif self._is_displaced(match):
            doubt = "It now comes after other text, on which it may depend."
        return _Revision(match, old, new, headings, antecedents, has_other_lead, doubt)

    def _is_displaced(self, match: Match) -> bool:
        """Whether it has moved away from what introduced it, or that has moved away from it."""
        left = self._other_introducers(match)
        if match.is_moved:
            return bool(left)
        # An introducer that is displaced itself is reported already.
        return any(each.is_moved and not self._other_introducers(each) for each in left)

    def _other_introducers(self, match: Match) -> set[Match]:
        firsts = self._old.statements[match.old[0]], self._new.statements[match.new[0]]
        introducers = (self._introducers[first] for first in firsts)
        old, new = (self._match_of[each] if each else None for each in introducers)
        return set() if old == new else set(filter(None, (old, new)))

    def _other_antecedents(self, match: Match, before: Context, after: Context) -> Pair:
        """An antecedent that is added or removed beside a statement is itself the change."""
        old, new = before.antecedent, after.antecedent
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
            changes.append(_unmatched(ADDED, new.joined(match.new)))
        elif not match.new:
            changes.append(_unmatched(REMOVED, old.joined(match.old)))
        elif match in judged:
            changes += _judged(revisions[match], judged[match])
        elif match.is_moved or revisions[match].doubt or not revisions[match].is_same:
            changes.append(_unjudged(revisions[match]))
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


def _has_other_code(old: Statement, new: Statement) -> bool:
    """To mark the same words as code is layout."""
    plain, others = old.span.plain, set(old.code) ^ set(new.code)
    is_marking = plain == new.span.plain and all(piece in plain for piece in others)
    return old.code != new.code and not is_marking


def _has_other_place(old: Statement, new: Statement, *sentences: Statement | None) -> bool:
    """For an aside. If its sentence is edited, only a word that both versions have can tell."""
    if old.preceding == new.preceding:
        return False
    before, after = (bare_words(each.span.plain) if each else () for each in sentences)
    ends = {*old.preceding[-1:], *new.preceding[-1:]}
    is_at_other_word = old.preceding[-1:] != new.preceding[-1:] and ends <= {*before} & {*after}
    return before == after or is_at_other_word


def _as_prefix(headings: Sequence[Statement]) -> str:
    return "".join(f"{heading.span.plain.rstrip(':')}: " for heading in headings)


def _change(verdict: Verdict, old: Statement | None, new: Statement | None, reason: str) -> Change:
    return Change(
        relation=verdict.relation,
        old=old.span if old else None,
        new=new.span if new else None,
        confidence=verdict.confidence,
        source=verdict.source,
        reason=reason,
    )


def _unmatched(verdict: Verdict, statement: Statement) -> Change:
    what = describe.rule_in(statement.reading) or "a statement"
    if statement.kind == "literal":
        what = "something that is not prose"
    if verdict == ADDED:
        return _change(verdict, None, statement, f"Adds {what}.")
    return _change(verdict, statement, None, f"Drops {what}.")


def _unjudged(revision: _Revision) -> Change:
    """A literal, or the same words."""
    old, new, doubt = revision.old, revision.new, revision.doubt
    if not revision.is_same:
        what = "stands in another context" if revision.match.is_verbatim else "differs"
        doubt = f"This is not prose, and it {what}."
    reason = doubt or "The same words, in another place."
    change = _change(comparison.relate_unjudged(doubt), old, new, reason)
    texts = old.span.plain, new.span.plain
    if revision.match.is_verbatim or sum(map(len, texts)) > _LONGEST_LITERAL_MARKED:
        return change
    return replace(change, words=word_changes(WordDiff(*texts)))


def _judged(revision: _Revision, judgements: tuple[Judgement, Judgement]) -> Iterator[Change]:
    old, new, ((forward, _), (backward, _)) = revision.old, revision.new, judgements
    for verdict in comparison.relate_versions(
        WordDiff(*revision.texts),
        judgements,
        has_other_context=revision.has_other_context,
        is_guess=revision.match.is_guess,
        doubt=revision.doubt,
    ):
        if verdict in (ADDED, REMOVED):
            yield _unmatched(verdict, new if verdict == ADDED else old)
            continue
        own_words = WordDiff(old.span.plain, new.span.plain)
        reason = _reason(revision, own_words)
        if revision.doubt and verdict.doubt == revision.doubt:
            reason = f"{revision.doubt} {reason}" if own_words.edits else revision.doubt
        change = _change(verdict, old, new, reason)
        yield replace(change, words=word_changes(own_words), forward=forward, backward=backward)


def _reason(revision: _Revision, own_words: WordDiff) -> str:
    if revision.has_other_lead:
        own_words = WordDiff(revision.old.reading, revision.new.reading)
    if not revision.has_other_context:
        return describe.summary(own_words)
    where, places = (
        ("under", revision.headings) if any(revision.headings) else ("after", revision.antecedents)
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
