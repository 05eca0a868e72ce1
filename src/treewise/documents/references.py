"""Follow a reference such as "clause 2" through a renumbering."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from treewise.documents.alignment import Match
from treewise.edits.describe import quoted
from treewise.edits.word_diff import NEW, OLD
from treewise.english import words
from treewise.reading.statement import Document, Statement

_ITEM = r"\([a-z]{1,4}\)"
_NUMBER = re.compile(rf"(?:\b(?:\d++|[IVX]++|[A-Z])(?:\.\d++)*+\b|{_ITEM})(?:{_ITEM})*+")
# A "section 5 of the Act" is in another document.
_REFERENCE = re.compile(
    rf"(?i:(?P<word>\b(?:{'|'.join(sorted(words.DIVISIONS))})|§)(?:s? |(?<=§)§?))"
    rf"(?P<numbers>{_NUMBER.pattern}(?:(?:,? (?:and|or|to|through) |, |[-–]){_NUMBER.pattern})*+)"
    r"(?! of (?!this\b|these\b|the (?:Agreement|Terms)\b))"
)
_LABEL = re.compile(r"[A-Z][A-Za-z]{5}|§")
_PART = re.compile(r"[.(]|$")


class _Reference(NamedTuple):
    """One number, at `start` in its sentence. `name` is as "clause 2"."""

    name: str
    number: str
    start: int


class References:
    def __init__(self, old: Document, new: Document, matches: Sequence[Match]) -> None:
        self._statements = old.statements, new.statements
        self._clauses = _clauses(old.statements), _clauses(new.statements)
        self._lone_labels = _lone_label(old), _lone_label(new)
        paired = [match for match in matches if match.old and match.new]
        self._matches = (
            {i: match for match in paired for i in match.old},
            {j: match for match in paired for j in match.new},
        )

    def follow(self, match: Match, old: Statement, new: Statement) -> tuple[str, str | None]:
        """The old words with each reference that has kept its target renumbered as in the new.

        Also a sentence to say so, if a number no longer stands for the same clause.
        """
        text, doubt = old.span.plain, None
        if self._lone_labels == (old.marker, new.marker) and old.span.clause != new.span.clause:
            doubt = f"Now {quoted(new.marker or '')}, was {quoted(old.marker or '')}."
        before, after = list(_references(old)), list(_references(new))
        if len(before) != len(after):
            after = before = [a for a in before if any(a.number == b.number for b in after)]
        for was, now in reversed(list(zip(before, after, strict=True))):
            first = self._target(OLD, was.number, match.old.start)
            second = self._target(NEW, now.number, match.new.start)
            olds, news = self._kept(OLD, first), self._kept(NEW, second)
            if 2 * len(olds & news) > min(len(olds), len(news)):
                text = text[: was.start] + now.number + text[was.start + len(was.number) :]
            elif was.number == now.number and first and (olds or news or not second):
                names = self._name(NEW, second), self._name(OLD, first)
                doubt = f"The reference to {now.name} now points to {names[0]}, was {names[1]}."
        return text, doubt

    def _target(self, side: int, number: str, place: int) -> range:
        """Of the clauses with this number, a heading's comes first, and then the nearest."""
        statements = self._statements[side]
        if number.startswith("("):
            number = (statements[place].span.clause or "").partition("(")[0] + number
        return min(
            self._clauses[side].get(number, ()),
            key=lambda run: (statements[run.start].kind != "heading", abs(run.start - place)),
            default=range(0),
        )

    def _kept(self, side: int, run: range) -> set[Match]:
        return {self._matches[side][place] for place in run if place in self._matches[side]}

    def _name(self, side: int, run: range) -> str:
        return quoted(self._statements[side][run.start].span.plain) if run else "nothing"


def _lone_label(document: Document) -> str:
    """A "Section 4" that is the only one is part of no series, so no renumbering explains it."""
    labels = {each.marker for each in document.statements if _LABEL.match(each.marker or "")}
    return labels.pop() or "" if len(labels) == 1 else ""


def _references(statement: Statement) -> Iterator[_Reference]:
    if statement.kind == "literal":
        return
    plain = statement.span.plain
    for found in _REFERENCE.finditer(plain):
        if found.start() or statement.kind != "heading":  # that would be its own number
            numbers = _NUMBER.finditer(plain, *found.span("numbers"))
            yield from (_Reference(f"{found['word']} {n[0]}", n[0], n.start()) for n in numbers)


def _clauses(statements: Sequence[Statement]) -> dict[str, list[range]]:
    """For each number, the runs of statements under it. Those of 7.1(b) are under 7.1 and 7."""
    runs: dict[str, list[range]] = defaultdict(list)
    for place, statement in enumerate(statements):
        clause = statement.span.clause or ""
        for number in filter(None, (clause[: cut.start()] for cut in _PART.finditer(clause))):
            is_continued = runs[number] and runs[number][-1].stop == place
            runs[number].append(
                range(runs[number].pop().start if is_continued else place, place + 1)
            )
    return runs
