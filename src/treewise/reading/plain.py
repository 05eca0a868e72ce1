"""Read plain text, in which only white space, rules and frames are layout, and source code."""

import re
from collections.abc import Iterator
from itertools import groupby, pairwise
from typing import NamedTuple

from treewise.reading.blocks import LINE_END
from treewise.reading.margins import find_running
from treewise.reading.numbering import is_marker
from treewise.reading.outline import Outline
from treewise.reading.sentences import RULE
from treewise.reading.tables import Cell

_LINE = re.compile(r"([^\r\n\f]*)(\r\n|[\r\n\f]|\Z)")
_RUN_OF_LINES = re.compile(r"\s*+([^\r\n]++(?:(?>\r\n?|\n)[ \t]*+\S[^\r\n]*+)*+)")
_FRAMED = re.compile(r"\s*([*#])(\s.*\s|\s)\1\s*")
_TABLE_RULE = re.compile(r"(?=.*[-=]{2})[\s|+:=-]*|(?:\s*\|:?-:?)+\|?")
_WIDEST_TABLE = 400


class _Line(NamedTuple):
    text: str
    start: int

    def part(self, start: int, end: int | None = None) -> "_Line":
        return _Line(self.text[start:end], self.start + start)

    def write(self, outline: Outline) -> None:
        outline.write(self.text, self.start, self.start + len(self.text))


def read_plain(source: str, outline: Outline) -> None:
    lines, margins = _without_margins(source)
    for is_blank, paragraph in groupby(_unframed(lines), key=lambda line: not line.text.strip()):
        if not is_blank:
            _read_paragraph(list(paragraph), outline)
    outline.in_margin = True
    for text, line in margins.items():
        outline.write(text, line.start, line.start + len(line.text))
        outline.end_block()


def read_code(source: str, outline: Outline) -> None:
    """Each run of lines is a literal, with its indentation and the blank lines above it."""
    for run in _RUN_OF_LINES.finditer(source.rstrip()):
        outline.set_aside("code", LINE_END.sub("\n", run[0]).removeprefix("\n\n"), *run.span(1))
        outline.end_block()


def _without_margins(source: str) -> tuple[list[_Line], dict[str, _Line]]:
    """Form feeds end the pages. Each running header or footer is kept once."""
    pages: list[list[_Line]] = [[]]
    for found in _LINE.finditer(source):
        pages[-1].append(_Line(found[1], found.start()))
        if found[2] == "\f":
            pages.append([])
    if len(pages) == 1:
        return pages[0], {}
    pages = list(filter(None, map(_trimmed, pages)))
    edges = list(map(_edges, pages))
    running = find_running([[re.sub(r"\s{2,}", "\t", e.text.strip()) for e in p] for p in edges])
    lines: list[_Line] = []
    margins: dict[str, _Line] = {}
    for page, candidates, texts in zip(pages, edges, running, strict=True):
        found_here = {
            e: text for e, text in zip(candidates, texts, strict=True) if text is not None
        }
        for line, text in found_here.items():
            margins.setdefault(text, line)
        body = _trimmed([line for line in page if line not in found_here])
        if lines and body and not _runs_on(lines[-1].text, body[0].text):
            lines.append(_Line("", body[0].start))
        lines += body
    return lines, margins


def _edges(page: list[_Line]) -> list[_Line]:
    """Its first and last line, if a blank one sets them apart."""
    if len(page) < 3:
        return []
    return [page[edge] for edge, inner in ((0, 1), (-1, -2)) if not page[inner].text.strip()]


def _runs_on(last: str, first: str) -> bool:
    return first.lstrip()[:1].islower() or last.rstrip()[-1:].islower() or last.endswith(",")


def _trimmed(lines: list[_Line]) -> list[_Line]:
    filled = [number for number, line in enumerate(lines) if line.text.strip()]
    return lines[filled[0] : filled[-1] + 1] if filled else []


def _unframed(lines: list[_Line]) -> Iterator[_Line]:
    """A frame of stars opens with a rule."""
    in_frame = False
    for line in lines:
        if in_frame and (framed := _FRAMED.fullmatch(line.text)):
            yield line.part(*framed.span(2))
        else:
            in_frame = bool(RULE.fullmatch(line.text))
            yield line


def _read_paragraph(lines: list[_Line], outline: Outline) -> None:
    if rows := _as_table([line for line in lines if not _TABLE_RULE.fullmatch(line.text)]):
        outline.open_table()
        for row in rows:
            outline.open_row()
            for cell in row:
                outline.open_cell(Cell())
                cell.write(outline)
        outline.close_table()
        return
    for line in lines:
        line.write(outline)
        outline.write("\n", line.start + len(line.text), line.start + len(line.text))
    outline.end_block()


def _as_table(lines: list[_Line]) -> list[list[_Line]] | None:
    """Columns are set apart by bars, by tabs, or by gaps that run down every line."""
    if len(lines) < 2:
        return None
    for delimiter in "|\t":
        if all(delimiter in line.text.strip().strip("|") for line in lines):
            rows = [_split(line, delimiter) for line in lines]
            break
    else:
        rows = _split_at_gaps(lines)
    # A clause's number hangs in a column of its own, and a sentence may end in two spaces.
    firsts = [row[0].text.strip() for row in rows]
    is_hanging = all(not first or is_marker(first) for first in firsts)
    n_split = sum(sum(bool(cell.text.strip()) for cell in row) > 1 for row in rows)
    is_prose = any(first.endswith(".") and " " in first for first in firsts)
    return rows if n_split > 1 and not is_hanging and not is_prose else None


def _split(line: _Line, delimiter: str) -> list[_Line]:
    cuts = [-1, *(m.start() for m in re.finditer(re.escape(delimiter), line.text)), len(line.text)]
    cells = [line.part(start + 1, end) for start, end in pairwise(cuts)]
    if line.text.lstrip().startswith("|"):
        return cells[1 : -1 if line.text.rstrip().endswith("|") else None]
    return cells


def _split_at_gaps(lines: list[_Line]) -> list[list[_Line]]:
    width = max(len(line.text) for line in lines)
    if width > _WIDEST_TABLE or sum("  " in line.text.strip() for line in lines) < 2:
        return [[line] for line in lines]
    columns = zip(*(line.text.ljust(width) for line in lines), strict=True)
    ink = "".join("x" if "".join(column).strip() else " " for column in columns)
    cuts = [0, *(gap.end() for gap in re.finditer(r"(?<=x) {2,}(?=x)", ink)), width]
    rows = [[line.part(start, end) for start, end in pairwise(cuts)] for line in lines]
    # Justified sentences have wide gaps all over, of which some line up by chance.
    is_ragged = any(re.search(r"\w {2,}\w", cell.text) for row in rows for cell in row)
    is_justified = is_ragged and lines[-1].text.rstrip().endswith((*".!?:",))
    return [[line] for line in lines] if is_justified else rows
