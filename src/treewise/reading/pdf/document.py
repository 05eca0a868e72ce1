"""Read a PDF's pages into one outline, across their margins and footnotes."""

import re
import threading
import zlib
from collections.abc import Iterator
from contextlib import closing, suppress
from itertools import accumulate, chain, groupby, pairwise

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from treewise.errors import InputError
from treewise.reading import limits
from treewise.reading.margins import find_running
from treewise.reading.numbering import find_marker
from treewise.reading.outline import PLAIN, Outline
from treewise.reading.pdf.layout import Grid, Paragraph, arrange, usual_leading
from treewise.reading.pdf.lines import Line, find_lines, usual_size
from treewise.reading.pdf.pages import Page, Word, read_page
from treewise.reading.symbols import fingerprint, picture
from treewise.reading.tables import Cell
from treewise.reading.tags import write_link
from treewise.stopping import stop_if_asked

_PDFIUM = threading.Lock()  # it serves one thread at a time
_STREAM = re.compile(rb">>\s*stream\r?\n")
_STREAM_BYTES = limits.Limit(20_000_000, "bytes of drawing commands on a page")
_EDGE_ROWS = 3
_HEADING_SIZE = 1.12  # of the body's
_LONGEST_HEADING = 200
_FOOTNOTE_MARK = re.compile(r"\d{1,3}|[*†‡]+|[a-z]")
_WORD_ENDING = re.compile(r"(?:[ts]ions?|ments?|ings?|ly|ers?|ed|ble|ity|ties|ness|[ae]nces?|ous)")


def read_pdf(content: bytes, outline: Outline) -> list[int]:
    """A place is the number of a line. Returns that of each page's first."""
    _check_unpacked_size(content)
    with _PDFIUM, closing(_open(content)) as document:
        _check_size(document)
        pages = [_lines_of(document, number) for number in range(len(document))]
        attached = [document.get_attachment(n) for n in range(document.count_attachments())]
        files = [picture(each.get_name(), fingerprint(bytes(each.get_data()))) for each in attached]
    bodies = [lines for _, lines in pages]
    wordless = [n for n, lines in enumerate(bodies, start=1) if not any(x.text for x in lines)]
    if len(wordless) == len(pages):
        raise InputError("has no text, so it may be a scan; run OCR on it first")
    if scans := [str(number) for number in wordless if bodies[number - 1]]:
        outline.notes.append(f"Page {', '.join(scans)} has no text, and is read as a picture.")
    for number, line in enumerate(chain.from_iterable(bodies), start=1):
        line.number = number
    page_starts = list(accumulate(map(len, bodies[:-1]), initial=1))

    writer = _Writer(outline, [word for lines in bodies for line in lines for word in line.words])
    leading = usual_leading(bodies)
    margins = _take_margins(pages, writer.size, leading)
    footnotes = [note for lines in bodies for note in _take_footnotes(lines, writer.size)]
    writer.write_all(list(_across_pages([list(arrange(lines, leading)) for lines in bodies])))
    for outline.footnote, lines in footnotes:
        writer.write(lines)
        outline.end_block()
    outline.footnote, outline.in_margin = None, True
    for text, row in margins:
        outline.write(text, row[0].number, row[0].number)
        for kind, literal in (aside for x in row for word in x.words for aside in word.asides):
            outline.set_aside(kind, literal, row[0].number, row[0].number)
        outline.end_block()
    for file in files:
        outline.set_aside("picture", file, page_starts[-1], page_starts[-1])
    return page_starts


def _open(content: bytes) -> pdfium.PdfDocument:
    try:
        document = pdfium.PdfDocument(content)
    except pdfium.PdfiumError as error:
        if error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
            raise InputError("is encrypted; save a copy without the password") from None
        raise
    if document.get_formtype() == raw.FORMTYPE_XFA_FULL:
        document.close()
        raise InputError("is an XFA form, whose pages are not in the file; print it to a new PDF")
    document.init_forms()
    return document


def _check_unpacked_size(content: bytes) -> None:
    """PDFium would unpack a page's commands whole, however large. Pictures stay packed."""
    total, view = 0, memoryview(content)
    starts = [found.end() for found in _STREAM.finditer(content)]
    for start, end in pairwise([*starts, len(content)]):
        heading = content[max(0, start - 2000) : start].rpartition(b" obj")[2]
        if not re.search(rb"/Image\b|/EmbeddedFile|/Length1\b", heading):
            with suppress(zlib.error):
                size = len(zlib.decompressobj().decompress(view[start:end], _STREAM_BYTES.most + 1))
                _STREAM_BYTES.check(size)
                limits.UNPACKED_BYTES.check(total := total + size)


def _check_size(document: pdfium.PdfDocument) -> None:
    limits.PAGES.check(len(document))
    n_characters = 0
    for page in document:
        stop_if_asked()
        with closing(page):
            n_objects = raw.FPDFPage_CountObjects(page)
            limits.TAGS.check(n_objects)
            limits.CHARACTERS.check(n_characters := n_characters + page.get_textpage().count_chars())


def _lines_of(document: pdfium.PdfDocument, number: int) -> tuple[float, list[Line]]:
    stop_if_asked()
    page: Page = read_page(document, number)
    return page.height, find_lines(page)


def _take_margins(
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
        if len(row) > 1 and len(inner) > 1 and abs(row[0].baseline - inner[0].baseline) < 2 * leading * row[0].size:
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


def _take_footnotes(lines: list[Line], size: float) -> Iterator[tuple[str, list[Line]]]:
    """A footnote opens, below the text, with a mark that stands raised in the text."""
    marks: dict[str, list[tuple[Line, Word]]] = {}
    for line in lines:
        for word in line.words[1:]:
            if word.style.script == "raised" and _FOOTNOTE_MARK.fullmatch(word.text):
                marks.setdefault(word.text, []).append((line, word))
    notes: list[tuple[str, list[Line]]] = []
    for above, line in pairwise(lines if marks else []):
        first = line.words[0]
        found = [(x, word) for x, word in marks.get(first.text, []) if x.baseline < line.baseline]
        is_apart = line.size < 0.95 * size or line.baseline - above.baseline > 2.5 * size
        if found and (notes or is_apart or first.style.script):
            # The same digit may also be a power, which follows a number or a short unit.
            _, mark = max(found, key=lambda each: _is_after_a_word(*each))
            del marks[first.text]
            mark.footnote = str(line.number)
            first.text = ""
            notes.append((mark.footnote, [line]))
        elif notes and above is notes[-1][1][-1] and _continues_a_note(above, line):
            notes[-1][1].append(line)
    taken = {line for _, of_one_note in notes for line in of_one_note}
    lines[:] = [line for line in lines if line not in taken]
    return iter(notes)


def _is_after_a_word(line: Line, mark: Word) -> bool:
    before = next(a.text for a, b in pairwise(line.words) if b is mark)
    return len(before) > 2 and not before[-1].isdigit()


def _continues_a_note(above: Line, line: Line) -> bool:
    is_alike = line.size <= above.size + 0.5 or not above.text
    return is_alike and -line.size < line.baseline - above.baseline < 2 * line.size


def _across_pages(pages: list[list[Paragraph | Grid]]) -> Iterator[Paragraph | Grid]:
    """Join what the end of a page or of a column has cut in two."""
    last: Paragraph | Grid | None = None
    for parts in pages:
        for number, part in enumerate(parts):
            if isinstance(last, Grid) and isinstance(part, Grid):
                if number == 0 and len(last.rows[0]) == len(part.rows[0]):
                    repeats_header = _texts(part.rows[0]) == _texts(last.rows[0])
                    last.rows += part.rows[repeats_header:]
                    continue
            elif isinstance(last, Paragraph) and isinstance(part, Paragraph):
                above, below = last.lines[-1], part.lines[0]
                is_cut = number == 0 or below.baseline < above.baseline
                is_alike = abs(above.size - below.size) < 0.6 and above.is_bold == below.is_bold
                runs_on = below.text[:1].islower() and not find_marker(below.text)
                if is_alike and above.text[-1:] not in ".:;!?" and (is_cut or runs_on):
                    last.lines += part.lines
                    continue
            if last:
                yield last
            last = part
    if last:
        yield last


def _texts(row: list[Paragraph]) -> list[str]:
    return [" ".join(line.text for line in cell.lines) for cell in row]


class _Writer:
    def __init__(self, outline: Outline, words: list[Word]) -> None:
        self._outline, self.size = outline, usual_size(words)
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
                self._write_code([x for part in run if isinstance(part, Paragraph) for x in part.lines])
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
        is_large = lines[0].size >= _HEADING_SIZE * self.size
        is_heading = is_large and len(text) <= _LONGEST_HEADING and not text.endswith(".")
        self._outline.block.kind = "heading" if is_heading else "sentence"
        self.write(lines)
        self._outline.end_block()

    def write(self, lines: list[Line]) -> None:
        outline = self._outline
        for number, line in enumerate(lines):
            place, ending = (line.number, line.number), "\n"
            for following in lines[number + 1 : number + 2]:
                if self._is_broken(line.words[-1].text, following.words[0].text):
                    line.words[-1].text, ending = line.words[-1].text[:-1], ""
            for at, word in enumerate(line.words):
                if at and word.is_spaced:  # a space is struck only between struck words
                    is_inside = word.style == line.words[at - 1].style
                    outline.write(" ", *place, word.style if is_inside else PLAIN)
                if word.footnote:
                    outline.set_aside("footnote", word.footnote, *place)
                else:
                    outline.write(word.text, *place, word.style)
                for kind, content in word.asides:
                    if kind == "link":
                        write_link(outline, content, "", *place)
                    else:
                        outline.set_aside(kind, content, *place)
            is_struck = all(x.words[at].style.literal for x, at in zip(lines[number : number + 2], (-1, 0), strict=False))
            outline.write(ending, *place, line.words[-1].style if is_struck else PLAIN)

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
