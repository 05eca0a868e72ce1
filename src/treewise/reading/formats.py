"""Tell a document's format, and read it into statements."""

import os
import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from treewise.data.decoding import UNDECODED, decode
from treewise.data.files import STANDARD_STREAM, display_name, library_faults, open_bytes
from treewise.data.row import check_decoded, located
from treewise.data.source import make_source
from treewise.errors import InputError, needing_extra
from treewise.findings import Span
from treewise.reading import limits
from treewise.reading.blocks import line_starts
from treewise.reading.html import read_html
from treewise.reading.markdown import read_markdown
from treewise.reading.outline import Outline
from treewise.reading.plain import read_code, read_plain
from treewise.reading.records import (
    check_json,
    is_plainly_csv,
    parse_json,
    read_csv,
    read_json,
    without_fence,
)
from treewise.reading.segmenting import segment
from treewise.reading.statement import Document
from treewise.reading.word.document import read_word

MAX_CHARACTERS = limits.CHARACTERS.most
MAX_BYTES = limits.BYTES.most

_PDF, _ZIP, _OLD_OFFICE, _RTF = b"%PDF-", b"PK\3\4", b"\xd0\xcf\x11\xe0", b"{\\rtf"
_HTML_START = re.compile(r"\s*(<\?xml[^>]*>\s*)?<(!doctype html|html|head|body)\b", re.IGNORECASE)
_HTML_SUFFIXES = (".html", ".htm", ".xhtml")
_MARKDOWN_SUFFIXES = (".md", ".markdown", ".mdx")
_CSV_SUFFIXES = (".csv", ".tsv")
# Suffixes, or whole names, of source and configuration files.
_CODE = frozenset(
    "py pyi js mjs jsx ts tsx java kt scala c h cc cpp hpp cs go rs rb php pl lua r swift hs sh "
    "bash zsh ps1 bat sql css scss xml yaml yml toml ini cfg conf env properties tf hcl proto "
    "graphql jsonc json5 gradle cmake mk makefile dockerfile gitignore".split()
)
_CONTROL = re.compile("[\0-\x06\x0e-\x19]")


@dataclass(frozen=True)
class Upload:
    """A file's bytes with its name. Nothing is read from the disk."""

    name: str
    content: bytes


# A `str` is always the text itself, and never the name of a file.
DocumentLike = str | os.PathLike[str] | Upload


def read_document(document: DocumentLike, *, as_written: bool = False) -> Document:
    """A `str` read `as_written` is Markdown even if it is JSON or HTML, so spans point into it."""
    if isinstance(document, str):
        return _read_text(check_decoded(document), None, as_written=as_written)
    if isinstance(document, Upload):
        return _read_bytes(document.content, document.name, None)
    if not isinstance(document, os.PathLike):
        raise InputError(f"expected a text, a Path or an Upload, not {document!r:.40}")
    source = make_source(document)
    with open_bytes(source.path) as stream:
        content = stream.read(MAX_BYTES + 1)
    return _read_bytes(content, display_name(source.path), source.encoding)


@contextmanager
def _reading(name: str | None, kind: str) -> Iterator[Outline]:
    with library_faults(name or "the text", kind), located(name or "the text"):
        yield Outline()


def _read_bytes(content: bytes, name: str, encoding: str | None) -> Document:
    with located(name):
        limits.BYTES.check(len(content))
    if content.startswith(_PDF):
        with needing_extra("documents", f"{name}: a PDF"):
            from treewise.reading.pdf.document import read_pdf
        with _reading(name, "a PDF") as outline:
            page_starts = read_pdf(content, outline)
            return _extracted(outline, name, page_starts)
    if content.startswith(_ZIP):
        with _reading(name, "a Word file") as outline:
            read_word(content, outline)
            return _extracted(outline, name)
    if content.startswith((_OLD_OFFICE, _RTF)):
        raise InputError(
            f"{name}: is an encrypted Word file, or an old .doc or .rtf; "
            "save it as .docx without a password"
        )
    with located(name):
        limits.SOURCE_LINES.check(max(content.count(b"\n"), content.count(b"\r")))
    text = decode(content, name, encoding)
    if _CONTROL.search(text):
        raise InputError(f"{name}: is a binary file, not text, Markdown, HTML, Word or PDF")
    if damage := UNDECODED.search(text):
        line = bisect_right(line_starts(text[: damage.end()]), damage.start())
        raise InputError(f"{name}, line {line}: the text is not valid UTF-8; save it as UTF-8")
    return _read_text(text, name)


def _read_text(text: str, name: str | None, *, as_written: bool = False) -> Document:
    path = Path((name or "").lower().removesuffix(".gz"))
    suffix, is_code = path.suffix, path.name.rpartition(".")[2] in _CODE
    if suffix in _HTML_SUFFIXES or (_HTML_START.match(text) and not as_written):
        with _reading(name, "HTML") as outline:
            read_html(text, outline)
            return _extracted(outline, name)
    with _reading(name, "text") as outline:
        limits.CHARACTERS.check(len(text))
        limits.LINES.check(max(text.count("\n"), text.count("\r")) + text.count("\f"))
        if suffix in (*_CSV_SUFFIXES, ".json"):
            text = without_fence(text)
        if suffix in _CSV_SUFFIXES or (not (as_written or is_code) and is_plainly_csv(text)):
            read_csv(text, outline)
            return _extracted(outline, name)
        if not as_written and (records := parse_json(text)) is not None:
            read_json(records, outline)
            return _extracted(outline, name)
        if suffix == ".json":
            check_json(text)
        is_pasted = name in (None, display_name(STANDARD_STREAM))
        if is_pasted or suffix in _MARKDOWN_SUFFIXES:
            read_markdown(text, outline, is_pasted=is_pasted)
        elif is_code:
            read_code(text, outline)
        else:
            read_plain(text, outline)
        return _in_place(outline, text, name, is_pasted=is_pasted)


def _in_place(outline: Outline, text: str, name: str | None, *, is_pasted: bool) -> Document:
    """Spans point into the text as it was given, and statements keep its order."""
    lines = line_starts(text)

    def locate(plain: str, start: int, end: int, **context: Any) -> Span:
        place: dict[str, Any] = {"start": start, "end": end, "line": bisect_right(lines, start)}
        return Span(text=text[start:end], plain=plain, file=name, **place, **context)

    # A short line of an answer is a claim to check, however much it looks like a heading.
    statements = segment(outline.finish(), locate, infer_headings=not is_pasted)
    statements.sort(key=lambda statement: statement.span.start)
    return Document(name, text, statements, tuple(outline.notes))


def _extracted(outline: Outline, name: str | None, page_starts: Sequence[int] = ()) -> Document:
    """Spans point into the statements, set one to a line."""
    length = 0

    def locate(plain: str, line: int, _: int, **context: Any) -> Span:
        nonlocal length
        start, length = length, length + len(plain) + 1
        page = bisect_right(page_starts, line) or None
        place: dict[str, Any] = {"start": start, "end": length - 1, "line": line, "page": page}
        return Span(text=plain, plain=plain, file=name, **place, **context)

    statements = segment(outline.finish(), locate, infer_headings=True)
    text = "\n".join(each.span.plain for each in statements)
    return Document(name, text, statements, tuple(outline.notes))
