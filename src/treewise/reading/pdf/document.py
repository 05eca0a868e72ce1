"""Read a PDF's pages into one outline, across their margins and footnotes."""

import re
import threading
import zlib
from collections.abc import Iterator
from contextlib import closing, suppress
from itertools import accumulate, chain, pairwise

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from treewise.errors import InputError
from treewise.reading import limits
from treewise.reading.numbering import find_marker
from treewise.reading.outline import Outline
from treewise.reading.pdf.edges import take_footnotes, take_margins
from treewise.reading.pdf.layout import (
    Grid,
    Paragraph,
    arrange,
    usual_leading,
    with_wrapped_cells_joined,
)
from treewise.reading.pdf.lines import Line, find_lines
from treewise.reading.pdf.pages import read_page
from treewise.reading.pdf.writing import Writer
from treewise.reading.symbols import fingerprint, picture
from treewise.reading.tags import write_link
from treewise.stopping import stop_if_asked

_PDFIUM = threading.Lock()  # it serves one thread at a time
_STREAM = re.compile(rb">>\s*stream\r?\n")
_STREAM_BYTES = limits.Limit(20_000_000, "bytes of drawing commands on a page")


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

    writer = Writer(outline, [word for lines in bodies for line in lines for word in line.words])
    leading = usual_leading(bodies)
    margins = take_margins(pages, writer.size, leading)
    footnotes = [note for lines in bodies for note in take_footnotes(lines, writer.size)]
    writer.write_all(list(_across_pages([list(arrange(lines, leading)) for lines in bodies])))
    for outline.footnote, lines in footnotes:
        writer.write(lines)
        outline.end_block()
    outline.footnote, outline.in_margin = None, True
    for text, row in margins:
        outline.write(text, row[0].number, row[0].number)
        for word in (word for line in row for word in line.words):
            writer.write_asides(word, row[0].number)
        for link in dict.fromkeys(word.link for line in row for word in line.words if word.link):
            write_link(outline, link, text, row[0].number, row[0].number)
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
    n_characters = n_objects = 0
    for page in document:
        stop_if_asked()
        with closing(page):
            limits.PDF_OBJECTS.check(n_objects := n_objects + raw.FPDFPage_CountObjects(page))
            limits.CHARACTERS.check(
                n_characters := n_characters + page.get_textpage().count_chars()
            )


def _lines_of(document: pdfium.PdfDocument, number: int) -> tuple[float, list[Line]]:
    stop_if_asked()
    page = read_page(document, number)
    return page.height, find_lines(page)


def _across_pages(pages: list[list[Paragraph | Grid]]) -> Iterator[Paragraph | Grid]:
    """Join what the end of a page or of a column has cut in two."""
    last: Paragraph | Grid | None = None
    for parts in pages:
        for number, part in enumerate(parts):
            if isinstance(last, Grid) and isinstance(part, Grid):
                if number == 0 and len(last.rows[0]) == len(part.rows[0]):
                    repeats_header = _texts(part.rows[0]) == _texts(last.rows[0])
                    last.rows[-1:] = with_wrapped_cells_joined(
                        last.rows[-1:] + part.rows[repeats_header:]
                    )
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
