"""The one segmenter: from blocks to statements that keep their place in the source."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

from treewise.english.word_classes import FUNCTION_WORDS
from treewise.findings import Span
from treewise.reading.markup import HARD_BREAK
from treewise.reading.outline import Block
from treewise.reading.statement import Kind, Statement
from treewise.stopping import stop_if_asked
from treewise.syntax.normalise import ABBREVIATIONS

# Makes the span of a sentence from its plain text and its start and end in the source.
Locator = Callable[[str, int, int], Span]

LONGEST_STATEMENT = 900  # characters; two such statements fit the network's window
_WIDEST_WRAPPING = 160
_SHORT_LINE = 0.7  # of the longest in its paragraph
_MOST_LEAD_INS = 3

_STOP = re.compile(r"""(?<![.!?…])[.!?…]+["'”’)\]]*(?:\[\d+\])*\s+(?=\S)|[。！？]""")
_LAST_WORD = re.compile(r"[\w.]*$")
_INITIALS = re.compile(r"(?:[^\W\d]\.)*[^\W\d]|ph\.d")
_BEFORE_A_NUMBER = frozenset("no nos art sec fig p pp para ch ref ext tel mar apr jun jul".split())
_OPENERS = frozenset("The This These It We You They If In He She I A An Our Your All Any".split())
_ITEM_MARK = r"[•◦▪●‣·–]|\(?(?:[a-z]|[ivx]{1,5}|\d{1,2})\)|[a-z]\.(?=\s)"
_SECTION_MARK = (
    r"(?:(?:Section|Article|Clause|§)\s?)?(?:\d{1,3}(?:\.\d{1,3})*[.:](?=\s)|[A-Z]\.(?=\s)"
    r"|[IVX]{1,5}\.(?=\s)|\d{1,3}(?:\.\d{1,3})+(?=\s+[A-Z“\"][a-z ]))"
)
_NUMBERING = re.compile(rf"\s*(?:(?P<item>{_ITEM_MARK})|{_SECTION_MARK})\s+")
_CLAUSE_END = re.compile(r"""(?:[.:;!?]["”)]?|[;,] (?:and|or))$""")
_INVISIBLE = dict.fromkeys(map(ord, "\xad\u200b\u2060\ufeff"))


class _Piece(NamedTuple):
    start: int
    end: int
    is_item: bool  # its line is marked as one, as by "(a)"
    opens_line: bool  # so it may complete a lead-in


def segment(blocks: Iterable[Block], locate: Locator) -> list[Statement]:
    statements: list[Statement] = []
    section = None
    # For each depth of list, the last statement at that depth.
    latest: dict[int, Statement] = {}
    for block in blocks:
        text = block.text
        for start, end, is_item, opens_line in _pieces(text, block.kind):
            stop_if_asked()
            plain = " ".join(text[start:end].translate(_INVISIBLE).split()).replace(" ; ", "; ")
            if not any(map(str.isalnum, plain)):
                continue
            depth = block.depth + is_item
            latest = {level: each for level, each in latest.items() if level < depth}
            lead = _lead_in(latest) if opens_line else None
            section = plain if block.kind == "heading" and "; " not in plain else section
            span = locate(plain, block.starts[start], block.ends[end - 1])
            span = replace(span, section=section, lead_in=lead.reading if lead else None)
            kind: Kind = "item" if is_item and block.kind == "sentence" else block.kind
            statements.append(Statement(span, kind, block.group, lead, not opens_line))
            latest[depth] = statements[-1]
    return statements


def _lead_in(latest: dict[int, Statement]) -> Statement | None:
    above = latest[max(latest)] if latest and len(latest) <= _MOST_LEAD_INS else None
    if above is None:
        return None
    is_unfinished = above.kind != "heading" and above.span.plain[-1].isalpha()
    is_leading = above.span.plain.endswith((":", "—")) or is_unfinished
    return above if is_leading and len(above.reading) <= LONGEST_STATEMENT else None


def _pieces(text: str, kind: Kind) -> Iterator[_Piece]:
    is_whole = kind == "heading" or (kind == "row" and len(text) <= LONGEST_STATEMENT)
    breaks = [] if is_whole else _line_breaks(text)
    for start, end in pairwise([0, *breaks, len(text)]):
        numbering = _NUMBERING.match(text, start, end)
        start = numbering.end() if numbering else start
        stops = [] if is_whole else _sentence_ends(text, start, end)
        for sentence in pairwise([start, *stops, end]):
            for first, last in _within_limit(text, *sentence):
                piece = text[first:last]
                first += len(piece) - len(piece.lstrip())
                is_item = bool(numbering and numbering["item"])
                yield _Piece(first, first + len(piece.strip()), is_item, sentence[0] == start)


def _line_breaks(text: str) -> Iterator[int]:
    """The line ends that end a statement, as in notes kept one to a line, and are not wrapping."""
    lines = re.split(f"[\n{HARD_BREAK}]", text)
    width = max(map(len, lines))
    has_no_stops = not any(_CLAUSE_END.search(line.rstrip()) for line in lines)
    is_a_list = has_no_stops or not any(line.lstrip()[:1].islower() for line in lines)
    place = 0
    for line, following in pairwise(lines):
        place += len(line) + 1
        before, after = line.split(), following.split()
        if not before or not after:
            yield place
        elif _NUMBERING.match(following):
            if _CLAUSE_END.search(line.rstrip()) or len(line) < _SHORT_LINE * width:
                yield place
        elif before[-1].lower() in FUNCTION_WORDS or line.rstrip().endswith((",", ".")):
            continue
        elif has_no_stops and (len(lines) > 2 or not after[0][0].islower()):
            yield place
        elif not after[0][0].islower():
            is_short = len(line) + len(after[0]) < _SHORT_LINE * width
            is_forced = text[place - 1] == HARD_BREAK or width > _WIDEST_WRAPPING
            if is_short or is_forced or (is_a_list and not _CLAUSE_END.search(lines[-1].rstrip())):
                yield place


def _sentence_ends(text: str, start: int, end: int) -> Iterator[int]:
    for stop in _STOP.finditer(text, start, end):
        word = _LAST_WORD.findall(text[max(start, stop.start() - 20) : stop.start()])[0].lower()
        following = "".join(text[stop.end() : stop.end() + 20].split()[:1])
        is_full_stop = stop[0].rstrip() == "."
        if is_full_stop and (word in ABBREVIATIONS or _INITIALS.fullmatch(word)):
            is_end = following in _OPENERS and word not in ("e.g", "i.e", "vs", "v")
        elif is_full_stop and word in _BEFORE_A_NUMBER:
            is_end = not following[:1].isdigit()
        else:
            is_end = not following[:1].islower() or (is_full_stop and len(word) > 3)
        if is_end:
            yield stop.end()


def _within_limit(text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    while end - start > LONGEST_STATEMENT:
        window = start + LONGEST_STATEMENT // 3, start + LONGEST_STATEMENT
        cuts = (text.rfind(mark, *window) + 1 for mark in ";, ")
        cut = next(filter(None, cuts), window[1])
        yield start, cut
        start = cut
    yield start, end
