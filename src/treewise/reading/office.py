"""Take the text out of Word and PDF files, which need the `documents` extra."""

import io
import logging
import re
import zipfile
from collections import Counter

from treewise.data.files import library_faults
from treewise.errors import InputError, needing_extra

logger = logging.getLogger(__name__)

_MOST_UNZIPPED_BYTES = 100_000_000
_MOST_PAGES = 2000
_FOOTNOTE_LINK = re.compile(r'<a href="#(?:foot|end)note-[^>]*>[^<]*</a>')
_PAGE_NUMBER = re.compile(r"(?i)\bpage \d+( of \d+)?|^\W*\d+( ?(/|of) ?\d+)?\W*$|\| *\d+$")
_BULLET = re.compile("(?m)^ *[•◦▪●\uf0b7\x7f] *")
_BROKEN_WORD = re.compile(r"(?<=[a-z])-\n(?=[a-z])")


def word_as_html(content: bytes, name: str) -> str:
    """With tracked changes accepted."""
    with library_faults(name, "a Word file"):
        parts = zipfile.ZipFile(io.BytesIO(content)).infolist()
        if not any(part.filename.startswith("word/") for part in parts):
            raise InputError(f"{name}: is a zip archive or a workbook, not a document")
        if sum(p.file_size for p in parts if p.filename.endswith(".xml")) > _MOST_UNZIPPED_BYTES:
            raise InputError(f"{name}: unzips to over the limit of {_MOST_UNZIPPED_BYTES:,} bytes")
        with needing_extra("documents", f"{name}: a Word file"):
            import mammoth
        converted = mammoth.convert_to_html(
            io.BytesIO(content),
            convert_image=lambda image: [],
            style_map="p[style-name='Title'] => h1:fresh",
        )
    return _FOOTNOTE_LINK.sub("", converted.value)


def pdf_pages(content: bytes, name: str) -> list[str]:
    """Each page's text, without running heads and page numbers."""
    with needing_extra("documents", f"{name}: a PDF"):
        import pypdf
    with library_faults(name, "a PDF"):
        reader = pypdf.PdfReader(io.BytesIO(content))
        # Many files are locked only against editing, and open with no password.
        if reader.is_encrypted and not reader.decrypt(""):
            raise InputError(f"{name}: is encrypted; save a copy without the password")
        if len(reader.pages) > _MOST_PAGES:
            raise InputError(f"{name}: is longer than the limit of {_MOST_PAGES:,} pages")
        pages = [page.extract_text().strip().splitlines() for page in reader.pages]
    blank = [str(number) for number, lines in enumerate(pages, start=1) if not lines]
    if len(blank) == len(pages):
        raise InputError(f"{name}: has no text, so it may be a scan; run OCR on it first")
    if blank:
        logger.warning(f"{name}: no text on page {', '.join(blank):.60}; a scan is not read")
    texts = ("\n".join(lines) + "\n" for lines in _without_margins(pages))
    return [_BROKEN_WORD.sub("", _BULLET.sub("• ", text)) for text in texts]


def _without_margins(pages: list[list[str]]) -> list[list[str]]:
    """Drop a page's first or last lines where most pages have the same, but for the page number."""

    def margins(lines: list[str]) -> dict[int, str]:
        places = {0, 1, len(lines) - 2, len(lines) - 1}.intersection(range(len(lines)))
        return {place: _PAGE_NUMBER.sub("", lines[place].strip()) for place in places}

    counts = Counter(line for lines in pages for line in set(margins(lines).values()))
    running = {line for line, count in counts.items() if count > max(1, len(pages) / 2)}
    return [
        [line for place, line in enumerate(lines) if margins(lines).get(place) not in running]
        for lines in pages
    ]
