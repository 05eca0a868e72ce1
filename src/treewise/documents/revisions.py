"""What differs between two versions of a statement: its words, and what it depends on."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from treewise.documents.alignment import Match, align
from treewise.documents.asking import Pair
from treewise.documents.context import Context, contexts
from treewise.documents.references import References
from treewise.edits.word_diff import WordDiff
from treewise.judging.wording import Wording
from treewise.reading.statement import Document, Statement, bare_words

_LETTER = re.compile(r"^\((?:[a-z]|[ivx]+)\) ")  # as it is typed after a bullet


@dataclass(frozen=True)
class Revision:
    """A statement in both versions.

    Attributes:
        renumbered: The old words, with the new numbers of the clauses that they still refer to.
        headings: On each side, those that set its place apart from the other side's.
        antecedents: Each side's `Context.antecedent`, where those differ.
        has_other_lead: It is now an item of another list or, if a literal, has another place.
        is_misdirected: It has a reference whose number now belongs to another clause.
        doubt: What else has changed, which the judge would not see in `texts`.
    """

    match: Match
    old: Statement
    new: Statement
    renumbered: str
    headings: Pair
    antecedents: Pair
    has_other_lead: bool
    is_misdirected: bool
    doubt: str | None

    @property
    def is_literal(self) -> bool:
        return self.new.kind == "literal"

    @property
    def has_other_context(self) -> bool:
        return any(self.headings + self.antecedents)

    @property
    def is_only_under_other_headings(self) -> bool:
        """It has stayed as and where it was, and a heading above it has come, gone or moved."""
        has_stayed = self.match.is_verbatim and not (self.match.is_moved or self.has_other_lead)
        return has_stayed and any(self.headings) and not (self.doubt or any(self.antecedents))

    @property
    def is_same(self) -> bool:
        return self.match.is_verbatim and not (self.has_other_lead or self.has_other_context)

    @cached_property
    def texts(self) -> Pair:
        """What is judged. An item keeps one lead-in, since a change to that is reported once."""
        own, new = self.renumbered, self.new.span.plain
        if self.new.kind == "heading" and own.lower() == new.lower():
            own = new  # a heading's capitals are its style
        if self.new.kind == "item" and (letter := _LETTER.match(new)):
            own = _LETTER.sub(letter[0], own)
        old = (self.old if self.has_other_lead else self.new).as_read(own)
        before, after = (
            f"{headings}{antecedent} {text}" if antecedent else headings + text
            for headings, antecedent, text in zip(
                self.headings, self.antecedents, (old, self.new.reading), strict=True
            )
        )
        return before, after

    @cached_property
    def wording(self) -> Wording:
        return Wording(WordDiff(*self.texts))


class Versions:
    def __init__(self, old: Document, new: Document) -> None:
        self._old, self._new = old, new
        self.contexts = contexts(old) | contexts(new)
        self.matches = align(old.statements, new.statements, self.contexts)
        self._match_of = {old.statements[i]: match for match in self.matches for i in match.old}
        self._match_of |= {new.statements[j]: match for match in self.matches for j in match.new}
        self._references = References(old, new, self.matches)
        self._introducers: dict[Statement, Statement | None] = {}
        for statement, context in self.contexts.items():
            above = context.introducer
            # An introducer that is added or removed is reported itself, so look above it.
            is_gone = above is not None and not self._remains(above)
            self._introducers[statement] = (
                self._introducers.get(above) if above and is_gone else above
            )

    def revision(self, match: Match) -> Revision:
        firsts = self._old.statements[match.old[0]], self._new.statements[match.new[0]]
        old, new = self._old.joined(match.old), self._new.joined(match.new)
        before, after = (self.contexts[first] for first in firsts)
        has_other_lead = old.span.lead_in != new.span.lead_in and not self._are_paired(
            old.lead, new.lead
        )
        has_other_lead |= match.is_moved and before.rank != after.rank
        headings = self._other_headings(match, before, after)
        antecedents = self._other_antecedents(match, before, after)
        renumbered, misdirection = self._references.follow(match, old, new)
        doubt = misdirection
        if _has_other_code(old, new):
            doubt = "Its code or data differs."
        elif _is_attached_elsewhere(
            old, new, old.lead or before.antecedent, new.lead or after.antecedent
        ):
            doubt = "It belongs to other words of its sentence."
        elif not old.is_set_like(new):
            doubt = "Its quoting, brackets or indentation differ."
        elif not doubt and self._is_displaced(match):
            doubt = "It now comes after other text, on which it may depend."
        return Revision(
            match,
            old,
            new,
            renumbered,
            headings,
            antecedents,
            has_other_lead,
            bool(misdirection),
            doubt,
        )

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
        """Both empty if the antecedent was only added or removed, which is reported itself."""
        old, new = before.antecedent, after.antecedent
        is_in_both = bool(old and new and self._remains(old) and self._remains(new))
        if self._are_alike(old, new) or not (match.is_moved or is_in_both):
            return "", ""
        return old.span.plain if old else "", new.span.plain if new else ""

    def _other_headings(self, match: Match, before: Context, after: Context) -> Pair:
        """Both empty if a heading was only edited, added or removed, which is reported itself."""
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


def _has_other_code(old: Statement, new: Statement) -> bool:
    """Not if the same words have only been marked as code, which is layout."""
    plain, others = old.span.plain, set(old.code) ^ set(new.code)
    is_marking = plain == new.span.plain and all(piece in plain for piece in others)
    return old.code != new.code and not is_marking


def _is_attached_elsewhere(old: Statement, new: Statement, *sentences: Statement | None) -> bool:
    """Whether a link or a footnote now follows other words of its sentence.

    If the sentence is edited too, only a word that both versions have can show that.
    """
    if old.preceding == new.preceding:
        return False
    before, after = (bare_words(each.span.plain) if each else () for each in sentences)
    ends = {*old.preceding[-1:], *new.preceding[-1:]}
    is_at_other_word = old.preceding[-1:] != new.preceding[-1:] and ends <= {*before} & {*after}
    return before == after or is_at_other_word


def _as_prefix(headings: Sequence[Statement]) -> str:
    return "".join(f"{heading.span.plain.rstrip(':')}: " for heading in headings)
