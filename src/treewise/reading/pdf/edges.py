"""Take the running headers, footers and footnotes out of a PDF's pages."""

import re
from dataclasses import replace
from itertools import pairwise

from treewise.reading.margins import find_running
from treewise.reading.pdf.lines import Line
from treewise.reading.pdf.pages import Word
from treewise.reading.symbols import RAISED_DIGITS

_EDGE_ROWS = 3
_FOOTNOTE_MARK = re.compile(rf"[\d{RAISED_DIGITS}]{{1,3}}|[*†‡]+|[a-z]")
_OPENING_MARK = re.compile(rf"(?:{_FOOTNOTE_MARK.pattern})(?=[A-Z“\"]|$)")
# A mark that is not set apart by its size follows a whole word: "returned.1".
_TYPED_MARK = re.compile(rf"(?<=[a-z]{{3}})[.,;:)]?([\d{RAISED_DIGITS}]{{1,2}})$")
_PLAIN_DIGITS = str.maketrans(RAISED_DIGITS, "0123456789")


def take_margins(
    pages: list[tuple[float, list[Line]]], size: float, leading: float
) -> list[tuple[str, list[Line]]]:
    """Remove the running headers and footers, and return their texts: headers first."""
    edges = [(_edge(lines, leading, 1), _edge(lines, leading, -1)) for _, lines in pages]
    margins = []
    for side in (0, 1):
        rows = [edge[side] for edge in edges]
        running = find_running([["\t".join(x.text for x in row) for row in each] for each in rows])
        for (height, lines), candidates, texts in zip(pages, rows, running, strict=True):
            for row, text in zip(candidates, texts, strict=True):
                if text is None and len(pages) == 1 and _is_margin(row, lines, height, size):
                    text = "\t".join(line.text for line in row)
                if text is None or row[0] not in lines:
                    break
                margins.append((text, row))
                lines[:] = [line for line in lines if line not in row]
    return margins


def _edge(lines: list[Line], leading: float, direction: int) -> list[list[Line]]:
    """The rows nearest the top or the bottom, short of one that may be a table's header."""
    ordered = sorted((x for x in lines if x.text), key=lambda x: direction * x.baseline)
    rows: list[list[Line]] = []
    for line in ordered:
        if rows and line.is_beside(rows[-1][0]):
            rows[-1].append(line)
        elif len(rows) > _EDGE_ROWS:
            break
        else:
            rows.append([line])
    for number, (row, inner) in enumerate(pairwise(rows)):
        if (
            len(row) > 1
            and len(inner) > 1
            and abs(row[0].baseline - inner[0].baseline) < 2 * leading * row[0].size
        ):
            del rows[number:]
            break
    return [sorted(row, key=lambda line: line.left) for row in rows[:_EDGE_ROWS]]


def _is_margin(row: list[Line], lines: list[Line], height: float, size: float) -> bool:
    """With one page nothing repeats, so only a line's place can tell."""
    line = row[0]
    others = (abs(x.baseline - line.baseline) for x in lines if x not in row)
    is_outside = not 0.09 * height < line.baseline < 0.91 * height
    is_note = _FOOTNOTE_MARK.fullmatch(line.words[0].text) and len(line.words) + len(row) > 2
    return is_outside and line.size <= size and min(others, default=0) > 2.2 * size and not is_note


def take_footnotes(lines: list[Line], size: float) -> list[tuple[str, list[Line]]]:
    """Remove and return them, each with its label. One opens with a mark of the text above it."""
    marks: dict[str, list[tuple[Line, Word]]] = {}
    for line in lines:
        for at, word in enumerate(line.words):
            if at and word.style.script == "raised" and _FOOTNOTE_MARK.fullmatch(word.text):
                marks.setdefault(word.text, []).append((line, word))
            elif typed := _TYPED_MARK.search(word.text):
                marks.setdefault(typed[1].translate(_PLAIN_DIGITS), []).append((line, word))
    notes: list[tuple[str, list[Line]]] = []
    for above, line in pairwise(lines if marks else []):
        first = line.words[0]
        opening = _OPENING_MARK.match(first.text)
        mark = opening[0].translate(_PLAIN_DIGITS) if opening else ""
        found = [(x, word) for x, word in marks.get(mark, []) if x.baseline < line.baseline]
        is_apart = line.size < 0.95 * size or line.baseline - above.baseline > 4 * size
        if found and (notes or is_apart or first.style.script):
            # The same digit may also be a power, which follows a number or a short unit.
            _set_mark(*max(found, key=lambda each: _is_after_a_word(*each)), str(line.number))
            del marks[mark]
            first.text = first.text[len(mark) :]
            notes.append((str(line.number), [line]))
        elif notes and above is notes[-1][1][-1] and _continues_a_note(above, line):
            notes[-1][1].append(line)
    taken = {line for _, of_one_note in notes for line in of_one_note}
    lines[:] = [line for line in lines if line not in taken]
    return notes


def _is_after_a_word(line: Line, mark: Word) -> bool:
    before = line.words[line.words.index(mark) - 1].text
    return bool(mark.style.script) and len(before) > 2 and not before[-1].isdigit()


def _set_mark(line: Line, word: Word, label: str) -> None:
    if typed := _TYPED_MARK.search(word.text):
        mark = replace(word, text=typed[1], is_spaced=False, footnote=label, asides=[])
        line.words.insert(line.words.index(word) + 1, mark)
        word.text = word.text[: typed.start(1)]
    else:
        word.footnote = label


def _continues_a_note(above: Line, line: Line) -> bool:
    is_alike = line.size <= above.size + 0.5 or not above.text
    return is_alike and -line.size < line.baseline - above.baseline < 2 * line.size
