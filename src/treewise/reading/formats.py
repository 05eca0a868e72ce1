"""Tell a document's format, and read it into statements."""

import io
import json
import os
import re
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate
from pathlib import Path
from typing import cast

from treewise.data.decoding import UNDECODED, decode_lines
from treewise.data.files import display_name, library_faults, open_bytes
from treewise.data.row import check_decoded
from treewise.data.source import make_source
from treewise.errors import InputError
from treewise.findings import Span
from treewise.reading.markup import html_blocks, line_starts, markdown_blocks
from treewise.reading.office import pdf_pages, word_as_html
from treewise.reading.outline import Block
from treewise.reading.sentences import segment
from treewise.reading.serialising import record_rows
from treewise.reading.statement import Document

MAX_CHARACTERS = 3_000_000  # about 1,000 pages
MAX_BYTES = 100_000_000

_PDF, _ZIP, _OLD_OFFICE, _RTF = b"%PDF-", b"PK\3\4", b"\xd0\xcf\x11\xe0", b"{\\rtf"
_HTML_START = re.compile(r"\s*(<\?xml[^>]*>\s*)?<(!doctype html|html|head|body)\b", re.IGNORECASE)
_HTML_SUFFIXES = (".html", ".htm", ".xhtml")
_MARKDOWN_SUFFIXES = (".md", ".markdown", ".mdx")
_CONTROL = re.compile("[\0-\x06\x0e-\x19]")


@dataclass(frozen=True)
class Upload:
    """A file's bytes with its name. Nothing is read from the disk."""

    name: str
    content: bytes


# A `str` is always the text itself, and never the name of a file.
DocumentLike = str | os.PathLike[str] | Upload


def read_document(document: DocumentLike) -> Document:
    if isinstance(document, str):
        text = check_decoded(document)
        return _read_text(text, None)
    if isinstance(document, Upload):
        return _read_bytes(document.content, document.name, None)
    if not isinstance(document, os.PathLike):
        raise InputError(f"expected a text, a Path or an Upload, not {document!r:.40}")
    source = make_source(document)
    with open_bytes(source.path) as stream:
        content = stream.read(MAX_BYTES + 1)
    return _read_bytes(content, display_name(source.path), source.encoding)


def _read_bytes(content: bytes, name: str, encoding: str | None) -> Document:
    if len(content) > MAX_BYTES:
        raise InputError(f"{name}: is larger than the limit of {MAX_BYTES:,} bytes")
    if content.startswith(_PDF):
        pages = pdf_pages(content, name)
        text = "".join(pages)
        _check_length(len(text), name)
        page_starts = list(accumulate(map(len, pages), initial=0))
        return _in_place(markdown_blocks(text, is_plain=True), text, name, page_starts)
    if content.startswith(_ZIP):
        return _extracted(html_blocks(word_as_html(content, name)), name, None)
    if content.startswith((_OLD_OFFICE, _RTF)):
        raise InputError(
            f"{name}: is an encrypted Word file, or an old .doc or .rtf; "
            "save it as .docx without a password"
        )
    stream = cast(io.BufferedReader, io.BufferedReader(io.BytesIO(content), len(content) + 1))
    text = "".join(decode_lines(stream, name, encoding, max_length=None, newline=""))
    if _CONTROL.search(text):
        raise InputError(f"{name}: is a binary file, not text, Markdown, HTML, Word or PDF")
    if damage := UNDECODED.search(text):
        line = bisect_right(line_starts(text), damage.start())
        raise InputError(f"{name}, line {line}: the text is not valid UTF-8; save it as UTF-8")
    return _read_text(text, name)


def _read_text(text: str, name: str | None) -> Document:
    suffix = Path((name or "").lower().removesuffix(".gz")).suffix
    if suffix in _HTML_SUFFIXES or _HTML_START.match(text):
        with library_faults(name or "the text", "HTML"):
            blocks = html_blocks(text)
        return _extracted(blocks, name, line_starts(text))
    _check_length(len(text), name)
    if (blocks_of_json := _json_blocks(text)) is not None:
        return _extracted(blocks_of_json, name, None)
    return _in_place(markdown_blocks(text, is_plain=suffix not in _MARKDOWN_SUFFIXES), text, name)


def _json_blocks(text: str) -> list[Block] | None:
    """None unless the text is a JSON object or array."""
    try:
        record = json.loads(text, parse_int=str, parse_float=str)
        rows = list(record_rows(record)) if isinstance(record, dict | list) else None
    except (ValueError, RecursionError):
        return None
    blocks = [Block("row") for _ in rows or ()]
    for number, (block, row) in enumerate(zip(blocks, rows or (), strict=True)):
        block.write(row, number, number)
    return blocks or None


def _in_place(
    blocks: list[Block], text: str, name: str | None, page_starts: Sequence[int] = ()
) -> Document:
    """Spans point into the text as it was given."""
    lines = line_starts(text)

    def locate(plain: str, start: int, end: int) -> Span:
        line, page = bisect_right(lines, start), bisect_right(page_starts, start) or None
        return Span(
            text=text[start:end], start=start, end=end, line=line, plain=plain, file=name, page=page
        )

    return Document(name, text, segment(blocks, locate))


def _extracted(blocks: list[Block], name: str | None, lines: Sequence[int] | None) -> Document:
    """Spans point into the statements, set one to a line. `lines` are those of the source."""
    _check_length(sum(len(block.starts) for block in blocks), name)
    lines = lines or [block.starts[0] for block in blocks]
    length = 0

    def locate(plain: str, start: int, end: int) -> Span:
        nonlocal length
        place, length = length, length + len(plain) + 1
        line = bisect_right(lines, start)
        return Span(text=plain, start=place, end=length - 1, line=line, plain=plain, file=name)

    statements = segment(blocks, locate)
    return Document(name, "\n".join(each.span.plain for each in statements), statements)


def _check_length(n_characters: int, name: str | None) -> None:
    if n_characters > MAX_CHARACTERS:
        raise InputError(
            f"{name or 'the text'}: has {n_characters:,} characters, and the limit is "
            f"{MAX_CHARACTERS:,}, about 1,000 pages; split it"
        )
