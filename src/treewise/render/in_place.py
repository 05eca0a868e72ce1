"""A whole document or answer as paragraphs, with its findings in their places."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import groupby, islice
from typing import NamedTuple

from treewise.findings import AlignedSentence, Check, Diff, Span
from treewise.render.check import marked_claim
from treewise.render.diff import label

_TOKEN = re.compile(r"\w+|\S")

Piece = tuple[str, str | None]  # a text, and the HTML element that marks it


class Passage(NamedTuple):
    """A sentence, with the number and the kind of the finding that reports it."""

    pieces: list[Piece]
    number: int | None = None
    kind: str | None = None


@dataclass
class Paragraph:
    """A heading has a `level`, a `title`, and the changes of meaning `to_read` before the next."""

    passages: list[Passage] = field(default_factory=list)
    clause: str | None = None
    level: int | None = None
    is_item: bool = False
    to_read: set[int] = field(default_factory=set)
    title: str = ""


def of_diff(diff: Diff) -> list[Paragraph]:
    numbers = {id(change): number for number, change in enumerate(diff.changes, 1)}
    paragraphs: list[Paragraph] = []
    heading, clause = Paragraph(), None
    for sentence in diff.aligned:
        span, change = sentence.new or sentence.old, sentence.change
        assert span is not None
        if not paragraphs or sentence.starts_paragraph or sentence.level != paragraphs[-1].level:
            paragraphs.append(Paragraph(level=sentence.level, is_item=bool(span.lead_in)))
            if sentence.level:
                heading = paragraphs[-1]
                heading.title = span.plain
            if span.clause != clause and not span.plain.startswith(span.clause or ""):
                paragraphs[-1].clause = span.clause
            clause = span.clause
        finding = (numbers[id(change)], label(change)) if change else (None, None)
        paragraphs[-1].passages.append(Passage(list(_redline(sentence)), *finding))
        if change and change.changes_meaning:
            heading.to_read.add(numbers[id(change)])
    return paragraphs


def _redline(sentence: AlignedSentence) -> Iterator[Piece]:
    """The new text, with the words that it lost where they stood."""
    old, new = (span.plain if span else "" for span in (sentence.old, sentence.new))
    if not (old and new) or (sentence.change and old != new and not sentence.words):
        yield from ((old, "del"), (new, "ins"))
        return
    in_old = in_new = 0
    for change in sentence.words:
        if change.new:
            start, end = change.new.start, change.new.end
        elif change.old:
            start = end = _after_as_many(old[in_old : change.old.start], new, in_new)
        yield new[in_new:start], None
        if change.old:
            is_spaced = not change.new and old[: change.old.start].endswith(" ")
            yield from ((" " * is_spaced, None), (change.old.text, "del"))
        yield new[max(start, in_new) : end], "ins"
        in_old = change.old.end if change.old else _after_as_many(new[in_new:start], old, in_old)
        in_new = max(end, in_new)
    yield new[in_new:], None


def _after_as_many(same: str, text: str, start: int) -> int:
    """The place in `text` that is as many tokens past `start` as `same` has."""
    tokens = islice(_TOKEN.finditer(text, start), len(_TOKEN.findall(same)))
    return max((token.end() for token in tokens), default=start)


def of_check(check: Check) -> list[Paragraph]:
    """A paragraph for each line of the answer."""
    placed: list[tuple[Span, Passage]] = [(s, Passage([(s.plain, None)])) for s in check.skipped]
    for number, claim in enumerate(check.claims, 1):
        pieces = [(text, "mark" if is_wrong else None) for text, is_wrong in marked_claim(claim)]
        placed.append((claim.claim, Passage(pieces, number, claim.verdict)))
    lines = groupby(sorted(placed, key=lambda each: each[0].start), lambda each: each[0].line)
    return [Paragraph([passage for _, passage in line]) for _, line in lines]
