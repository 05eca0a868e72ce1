"""A whole document or answer as paragraphs, with its findings in their places."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import groupby, islice
from typing import NamedTuple

from treewise.findings import AlignedSentence, Check, Diff, Span
from treewise.render.captions import is_in_doubt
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
class Block:
    """A paragraph, or a heading with a `level`, a `title` and the changes `to_read` under it."""

    passages: list[Passage]
    clause: str | None = None
    is_removed: bool = False
    is_item: bool = False
    level: int = 0
    title: str = ""
    to_read: set[int] = field(default_factory=set)


def of_diff(diff: Diff) -> list[Block]:
    in_order = sorted(diff.changes, key=lambda change: not change.changes_meaning)
    numbers = {id(change): number for number, change in enumerate(in_order, 1)}
    blocks: list[Block] = []
    headings: list[Block] = []
    old_clause = new_clause = None
    for sentences in _paragraphs(diff.aligned):
        old, new = ([s for x in sentences if (s := getattr(x, side))] for side in ("old", "new"))
        first, level = (new or old)[0], sentences[0].level or 0
        block = Block([], is_removed=not new, is_item=bool(first.lead_in), level=level)
        is_another = first.clause != (new_clause if new else old_clause)
        if is_another and not first.plain.startswith(first.clause or ""):
            block.clause = first.clause
        old_clause = old[-1].clause if old else old_clause
        new_clause = new[-1].clause if new else new_clause
        if level:
            block.title = first.plain
            headings = [*(each for each in headings if each.level < level), block]
        for sentence in sentences:
            change = sentence.change
            finding = (numbers[id(change)], label(change)) if change else (None, None)
            block.passages.append(Passage(list(_redline(sentence)), *finding))
            for heading in headings if change and change.changes_meaning else ():
                heading.to_read.add(numbers[id(change)])
        blocks.append(block)
    return blocks


def _paragraphs(aligned: list[AlignedSentence]) -> list[list[AlignedSentence]]:
    found: list[list[AlignedSentence]] = []
    for sentence in aligned:
        if not found or sentence.starts_paragraph or sentence.level != found[-1][0].level:
            found.append([])
        found[-1].append(sentence)
    return found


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


def of_check(check: Check) -> list[Block]:
    """A paragraph for each line of the answer."""
    placed: list[tuple[Span, Passage]] = [(s, Passage([(s.plain, None)])) for s in check.skipped]
    for number, claim in enumerate(check.claims, 1):
        pieces = [(text, "mark" if is_wrong else None) for text, is_wrong in marked_claim(claim)]
        kind = "in doubt" if claim.verdict == "supported" and is_in_doubt(claim) else claim.verdict
        placed.append((claim.claim, Passage(pieces, number, kind)))
    lines = groupby(sorted(placed, key=lambda each: each[0].start), lambda each: each[0].line)
    return [Block([passage for _, passage in line]) for _, line in lines]
