"""The one segmenter: from blocks to statements that keep their place in the source."""

import re
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import groupby, pairwise, starmap

from treewise.findings import Span
from treewise.reading import limits
from treewise.reading.blocks import Aside, Block, Paragraph, plain_text
from treewise.reading.clauses import number_clauses
from treewise.reading.headings import looks_like_a_heading
from treewise.reading.language import is_foreign
from treewise.reading.numbering import (
    Marker,
    are_layout,
    as_marker,
    find_marker,
    find_unpunctuated,
    with_roman_numerals,
    with_unpunctuated,
)
from treewise.reading.sentences import (
    LONGEST_STATEMENT,
    RULE,
    TICK_BOX,
    sentence_ends,
    within_limit,
)
from treewise.reading.statement import TICKED, UNTICKED, LiteralKind, Statement, bare_words
from treewise.reading.wrapping import line_breaks, wrapping_width
from treewise.stopping import stop_if_asked

# Makes a span from its plain text and its start and end in the source. Keywords go to `Span`.
Locator = Callable[..., Span]

_MOST_LEAD_INS = 4
_WORDS_BEFORE_AN_ASIDE = 12
_FINISHED = re.compile(r"""[.!?]["'”’)]*$""")
# Code and formulas that are typed out. Prices, as in "$5 or $6", close no formula.
_TYPED_CODE = re.compile(r"`[^`]++`|(?<![\w$])\$(?!\s)[^$]++(?<!\s)\$(?!\w)")
# Without these, hiding a sentence would leave the same words to compare.
_SHOWN_AS = {"struck": "~~{}~~", "hidden": "(hidden) {}", "comment": "(comment) {}"}


def segment(blocks: Sequence[Block], locate: Locator, *, infer_headings: bool) -> list[Statement]:
    """The body comes first, then footnotes, whose marks are known by then, then the margins."""
    # Each section of a file may repeat the same header.
    margins = {(b.text.strip(), *(a.content for a in b.asides)): b for b in blocks if b.in_margin}
    body = (block for block in blocks if not block.in_margin)
    ordered = [*sorted(body, key=lambda block: block.footnote is not None), *margins.values()]
    width = wrapping_width(block.text for block in ordered)
    paragraphs = [paragraph for block in ordered for paragraph in _paragraphs(block, width)]
    limits.LINES.check(len(paragraphs))
    # A long text's sentences are counted first, so that a refusal is quick.
    if sum(paragraph.end - paragraph.start for paragraph in paragraphs) > 4 * limits.LINES.most:
        limits.LINES.check(sum(1 for paragraph in paragraphs for _ in _sentences(paragraph)))
    _take_markers(paragraphs)
    if infer_headings:
        _infer_headings([p for p in paragraphs if p.start < p.end])
    _take_outlines(paragraphs)
    number_clauses(paragraphs)
    footnotes = {block.footnote: block for block in reversed(ordered)}
    writer = _Writer(locate, footnotes)
    for _, of_one_block in groupby(paragraphs, key=lambda paragraph: id(paragraph.block)):
        writer.write(list(of_one_block))
    return writer.statements


def _paragraphs(block: Block, wrapped_at: float) -> Iterator[Paragraph]:
    stop_if_asked()
    text = block.text
    is_whole = block.kind == "heading" or (block.kind == "row" and len(text) <= LONGEST_STATEMENT)
    cuts = [0, *([] if is_whole else line_breaks(text, wrapped_at)), len(text)]
    last: Paragraph | None = None
    for start, end in pairwise(cuts):
        line = text[start:end]
        if RULE.fullmatch(line) and block.kind != "row":
            # A rule as long as the line above it underlines a heading.
            if last and abs(len(last.plain) - len(line.strip())) <= 3 and last.plain[-1] != ".":
                last.kind = "heading"
        elif plain_text(line):
            if last:
                yield last
            last = Paragraph(block, text, start, end, block.kind)
    yield last or Paragraph(block, text, 0, 0, block.kind)


def _take_markers(paragraphs: list[Paragraph]) -> None:
    # A row has no marker, whatever its first cell holds.
    places = [
        (p.text, p.start, p.start if p.block.is_tabular or p.kind == "row" else p.end)
        for p in paragraphs
    ]
    typed = with_unpunctuated(
        [*starmap(find_marker, places)], [*starmap(find_unpunctuated, places)]
    )
    are_free = [True] + [
        p.kind != "sentence" or bool(_FINISHED.search(p.plain[-4:])) for p in paragraphs[:-1]
    ]
    verdicts = are_layout(typed, are_free[: len(typed)])
    previous = None
    for paragraph, marker, is_layout in zip(paragraphs, typed, verdicts, strict=True):
        block = paragraph.block
        if block.marker and block is not previous:
            # The list has its own marker, so a number after it is the text's.
            paragraph.marker = as_marker(block.marker)
        elif marker and (is_layout or (paragraph.kind == "heading" and marker.text[-1] == ".")):
            paragraph.marker, paragraph.start = marker, marker.end
        if paragraph.kind == "sentence" and (paragraph.marker or block.depth):
            paragraph.kind = "item"
        previous = block
    markers = with_roman_numerals(paragraph.marker for paragraph in paragraphs)
    for paragraph, marker in zip(paragraphs, markers, strict=True):
        indent = paragraph.block.indent or 0
        paragraph.marker = marker and marker._replace(indent=marker.indent + indent)


def _take_outlines(paragraphs: list[Paragraph]) -> None:
    """Notes that are indented under each other are a list, even with no bullets."""
    for _, of_one_block in groupby(paragraphs, key=lambda paragraph: id(paragraph.block)):
        notes = [p for p in of_one_block if p.kind == "sentence"]
        are_lines = all("\n" not in p.text[p.start : p.end].strip() for p in notes)
        if are_lines and len(notes) > 1 and len({note.indent for note in notes}) > 1:
            for note in notes:
                note.kind, note.marker = "item", Marker("", "", "", None, note.start, note.indent)


def _infer_headings(paragraphs: list[Paragraph]) -> None:
    def style(paragraph: Paragraph | None) -> str | None:
        return paragraph.marker.style if paragraph and paragraph.marker else None

    for number in reversed(range(len(paragraphs) - 1)):
        paragraph, below = paragraphs[number : number + 2]
        above, block = paragraphs[number - 1] if number else None, paragraph.block
        if paragraph.kind in ("heading", "row") or paragraph.end - paragraph.start > 200:
            continue
        if below.block.footnote or below.block.in_margin or (above and above.plain[-1:] == ":"):
            continue
        if above and above.block is block and not above.marker and above.plain[-1:].isalnum():
            continue  # it is one of several notes
        if paragraph.marker:
            is_apart = style(paragraph) not in (style(above), style(below))
        else:
            is_apart = not block.depth and (
                block.is_bold or below.kind != "sentence" or any(c in below.plain for c in ".:?!")
            )
        if is_apart and looks_like_a_heading(
            paragraph.plain, paragraph.marker, is_bold=block.is_bold
        ):
            paragraph.kind = "heading"


class _Writer:
    def __init__(self, locate: Locator, footnotes: dict[str | None, Block]) -> None:
        self.statements: list[Statement] = []
        self._locate, self._footnotes = locate, footnotes
        self._section: str | None = None
        self._clause: str | None = None
        self._latest: dict[int, Statement] = {}  # for each depth of list, its last statement
        # For each footnote, the statement that carries its mark, and the words before the mark.
        self._marked: dict[str | None, tuple[Statement, tuple[str, ...]]] = {}
        self._last: Statement | None = None  # that is not an aside

    def write(self, paragraphs: list[Paragraph]) -> None:
        block = paragraphs[0].block
        anchor, preceding = self._marked.get(block.footnote, (None, ()))
        if block.footnote or block.in_margin:
            self._section, self._latest = anchor.span.section if anchor else None, {}
            for paragraph in paragraphs:
                paragraph.clause = anchor.span.clause if anchor else None
        asides = deque(aside for aside in block.asides if aside.kind != "inline code")
        code = deque(aside for aside in block.asides if aside.kind == "inline code")
        text, last = paragraphs[0].text, (0, 0)

        def write_asides(limit: int) -> None:
            for aside in _take_until(asides, limit):
                before = text[last[0] : min(aside.offset, last[1])]
                self._write_aside(
                    aside, block, bare_words(plain_text(before))[-_WORDS_BEFORE_AN_ASIDE:]
                )

        for paragraph in paragraphs:
            depth, self._clause = paragraph.depth, paragraph.clause
            if paragraph.start == paragraph.end:
                continue
            for number, (start, end) in enumerate(_sentences(paragraph)):
                write_asides(start)
                self._latest = {d: each for d, each in self._latest.items() if d < depth}
                lead = None if number else anchor or _lead_in(self._latest)
                if prose := self._prose(paragraph, start, end, lead, bool(number)):
                    marked = (each.content for each in _take_until(code, end + 1))
                    exact = (*marked, *_TYPED_CODE.findall(prose.span.plain))
                    statement = replace(prose, code=exact, preceding=preceding)
                    self._latest[depth] = self._last = self._add(statement)
                    last, preceding = (start, end), ()
                write_asides(end)
        write_asides(len(text))

    def _prose(
        self, paragraph: Paragraph, start: int, end: int, lead: Statement | None, follows: bool
    ) -> Statement | None:
        block, kind = paragraph.block, paragraph.kind
        if not (plain := plain_text(paragraph.text[start:end])):
            return None
        plain, n_boxes = TICK_BOX.subn(_as_box, plain)
        literal: LiteralKind | None = None
        if n_boxes:
            literal = "tick box"
        elif not any(map(str.isalnum, plain)):
            literal = "symbol"
        elif kind != "heading" and is_foreign(plain):
            literal = "foreign"
        if kind == "heading" and not block.is_tabular:
            self._section, lead = plain, None
        span = self._span(plain, *_place(block, start, end), lead)
        marker = paragraph.marker.text if paragraph.marker and not follows else None
        kind = "literal" if literal else kind
        level = block.level if kind == "heading" else None
        fields = block.fields if len(paragraph.text) <= LONGEST_STATEMENT else ()
        return Statement(
            span,
            kind,
            block.group,
            lead,
            follows,
            marker or None,
            literal,
            level,
            depth=paragraph.depth,
            nesting=None if lead or follows or block.is_tabular else paragraph.nesting,
            quotes=block.quotes,
            fields=fields,
        )

    def _write_aside(self, aside: Aside, block: Block, preceding: tuple[str, ...] = ()) -> None:
        kind, content = aside.kind, aside.content
        assert kind != "inline code"
        if kind == "footnote":
            footnote = self._footnotes.get(content)
            if footnote and content not in self._marked and self._last:
                self._marked[content] = self._last, preceding
                return
            # A footnote is read with its first mark. Any other is a link to it.
            kind, content = (
                "link",
                f"(footnote) {plain_text(footnote.text)[:60] if footnote else content}",
            )
        elif kind in _SHOWN_AS:
            content = _SHOWN_AS[kind].format(plain_text(content))
        span = self._span(content, aside.start, aside.end)
        self._add(Statement(span, "literal", block.group, literal=kind, preceding=preceding))

    def _span(self, plain: str, start: int, end: int, lead: Statement | None = None) -> Span:
        context = {"section": self._section, "clause": self._clause}
        return self._locate(plain, start, end, lead_in=lead and lead.reading, **context)

    def _add(self, statement: Statement) -> Statement:
        stop_if_asked()
        self.statements.append(statement)
        limits.LINES.check(len(self.statements))
        return statement


def _take_until(asides: deque[Aside], offset: int) -> Iterator[Aside]:
    while asides and asides[0].offset <= offset:
        yield asides.popleft()


def _place(block: Block, start: int, end: int) -> tuple[int, int]:
    """A row may end in a cell that hangs down from an earlier one."""
    return block.starts[start], max(block.ends[start:end], default=block.ends[end - 1])


def _as_box(box: re.Match[str]) -> str:
    return {"[ ]": UNTICKED, "[x]": TICKED, "[X]": TICKED}.get(box[0], box[0])


def _lead_in(latest: dict[int, Statement]) -> Statement | None:
    above = latest[max(latest)] if latest and len(latest) <= _MOST_LEAD_INS else None
    if above is None:
        return None
    is_unfinished = above.kind not in ("heading", "row") and above.span.plain[-1].isalpha()
    is_leading = above.span.plain.endswith((":", "—")) or is_unfinished
    return above if is_leading and len(above.reading) <= LONGEST_STATEMENT else None


def _sentences(paragraph: Paragraph) -> Iterator[tuple[int, int]]:
    text, start, end = paragraph.text, paragraph.start, paragraph.end
    is_whole = (
        paragraph.kind == "heading"
        or (paragraph.kind == "row" and len(text) <= LONGEST_STATEMENT)
        or TICK_BOX.match(text[start:end].lstrip())  # the box is for all of its paragraph
    )
    stops = [] if is_whole else sentence_ends(text, start, end)
    for sentence in pairwise([start, *stops, end]):
        for first, last in within_limit(text, *sentence):
            piece = text[first:last]
            first += len(piece) - len(piece.lstrip())
            yield first, first + len(piece.strip())
