"""Write a PDF's paragraphs and tables into an outline."""

import re
from itertools import groupby, pairwise

from treewise.reading.numbering import find_marker
from treewise.reading.outline import PLAIN, Outline
from treewise.reading.pdf.layout import Grid, Paragraph
from treewise.reading.pdf.lines import Line, usual_size
from treewise.reading.pdf.pages import Word
from treewise.reading.tables import Cell
from treewise.reading.tags import write_link

_HEADING_SIZE = 1.12  # of the body's
_LONGEST_HEADING = 200
_END = Line([Word("", 0, 0, 0, 0)], 0, 0)
_WORD_ENDING = re.compile(r"[ts]ions?|ments?|ings?|ly|ers?|ed|ble|ity|ties|ness|[ae]nces?|ous")


class Writer:
    def __init__(self, outline: Outline, words: list[Word]) -> None:
        self._outline, self.size = outline, usual_size(words)
        self._bullets: list[float] = []  # where those of the open lists stand
        self._sizes = {round(word.size) for word in words}
        self._vocabulary = {_bare(word.text) for word in words}
        self._is_typewritten = 2 * sum(word.is_monospaced for word in words) > len(words)
        # A program that hyphenates gives itself away by a word that is whole elsewhere.
        self._hyphenates = any(
            a.text.endswith("-") and _bare(a.text[:-1] + b.text) in self._vocabulary
            for a, b in pairwise(words)
            if a.baseline != b.baseline and len(a.text) > 1
        )

    def write_all(self, parts: list[Paragraph | Grid]) -> None:
        for is_code, run in groupby(parts, key=self._is_code):
            if is_code:
                self._write_code(
                    [x for part in run if isinstance(part, Paragraph) for x in part.lines]
                )
                continue
            for part in run:
                if isinstance(part, Grid):
                    self._write_table(part)
                else:
                    self._write_paragraph(part.lines)

    def _is_code(self, part: Paragraph | Grid) -> bool:
        if isinstance(part, Grid) or self._is_typewritten:
            return False
        words = [word for line in part.lines for word in line.words]
        return all(word.is_monospaced and not (word.asides or word.style.literal) for word in words)

    def _write_code(self, lines: list[Line]) -> None:
        left, letter = min(line.left for line in lines), 0.6 * lines[0].size
        code = "\n".join(" " * min(80, round((x.left - left) / letter)) + x.text for x in lines)
        self._outline.set_aside("code", code, lines[0].number, lines[0].number)
        self._outline.end_block()

    def _write_table(self, grid: Grid) -> None:
        self._outline.open_table()
        for row in grid.rows:
            self._outline.open_row()
            for cell in row:
                self._outline.open_cell(Cell())
                self.write(cell.lines)
        self._outline.close_table()

    def _write_paragraph(self, lines: list[Line]) -> None:
        text = " ".join(line.text for line in lines)
        if not find_marker(text):
            self._bullets = []
        is_large = lines[0].size >= _HEADING_SIZE * self.size
        is_heading = is_large and len(text) <= _LONGEST_HEADING and not text.endswith(".")
        self._outline.block.indent = None
        self._outline.block.kind = "heading" if is_heading else "sentence"
        self._outline.block.level = 1 + sum(size > lines[0].size + 0.5 for size in self._sizes)
        self.write(lines)
        self._outline.end_block()

    def write(self, lines: list[Line]) -> None:
        outline = self._outline
        placed = [(line, word) for line in lines for word in line.words]
        is_title = len(lines) <= 3 and all(line.is_bold for line in lines)
        linked = ""
        for (line, word), (next_line, following) in pairwise([*placed, (_END, _END.words[0])]):
            place, text, gap = (line.number, line.number), word.text, " " * following.is_spaced
            if word is line.words[0]:
                outline.write(self._indent(line), *place)
            if next_line is not line:
                is_broken = self._is_broken(text, following.text)
                text, gap = (text[:-1], "") if is_broken else (text, "\n")
                if gap and is_title and text[-1:].isalpha() and not find_marker(next_line.text):
                    gap = " "
            if word.footnote:
                outline.set_aside("footnote", word.footnote, *place)
            else:
                outline.write(text, *place, word.style)
            linked = linked + text if word.link else ""
            if word.link and following.link != word.link:
                write_link(outline, word.link, linked.strip("<>().,;:"), *place)
                linked = ""
            self.write_asides(word, line.number)
            # A space is struck or raised only between words that are.
            outline.write(gap, *place, word.style if word.style == following.style else PLAIN)

    def write_asides(self, word: Word, place: int) -> None:
        for kind, content in word.asides:
            if kind == "link":
                write_link(self._outline, content, "", place, place)
            else:
                self._outline.set_aside(kind, content, place, place)

    def _indent(self, line: Line) -> str:
        """Spaces that show how deep a bullet lies among those before it."""
        if not (marker := find_marker(line.text)) or not marker.is_bullet:
            return ""
        self._bullets = [x for x in self._bullets if line.size / 2 < line.left - x < 12 * line.size]
        self._bullets.append(line.left)
        return "  " * (len(self._bullets) - 1)

    def _is_broken(self, head: str, tail: str) -> bool:
        """Whether a hyphen at a line's end is there only because the line ends."""
        if not (head.endswith("-") and head[-2:-1].isalpha() and tail[:1].islower()):
            return False
        if _bare(head[:-1] + tail) in self._vocabulary:
            return True
        is_compound = _bare(head + tail) in self._vocabulary
        return not is_compound and (self._hyphenates or bool(_WORD_ENDING.fullmatch(_bare(tail))))


def _bare(word: str) -> str:
    return word.strip("\"'“”‘’()[].,;:!?").lower()
