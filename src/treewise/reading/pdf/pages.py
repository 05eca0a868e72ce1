"""Ask PDFium what each page shows: its words and where they are, its pictures and its forms."""

import ctypes
import math
import re
from bisect import bisect_left
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from treewise.errors import InputError
from treewise.reading.outline import PLAIN, Style
from treewise.reading.pdf.drawing import Box, Drawing
from treewise.reading.statement import TICKED, UNTICKED, LiteralKind
from treewise.reading.symbols import SYMBOL_FONT, fingerprint, picture, symbol

_BOLD = re.compile(r"(?i)bold|black|heavy|CMBX|-Medi")
_MONOSPACED = re.compile(r"(?i)mono|courier|consol|menlo|CMTT")
_LINE_END_HYPHENS = (0x2, 0xFFFE)  # PDFium's codes for them
_LONGEST_ADDRESS = 65_536
_WIDGET_BOXES = (raw.FPDF_FORMFIELD_CHECKBOX, raw.FPDF_FORMFIELD_RADIOBUTTON)
_TEXT_MARKS = (raw.FPDF_ANNOT_HIGHLIGHT, raw.FPDF_ANNOT_UNDERLINE, raw.FPDF_ANNOT_SQUIGGLY)


@dataclass(slots=True, eq=False)
class Word:
    """Letters that touch, in one font. `is_spaced` says that the file has a space before them."""

    text: str
    left: float
    right: float
    baseline: float
    size: float
    style: Style = PLAIN
    is_spaced: bool = False
    is_monospaced: bool = False
    footnote: str | None = None  # that it is the mark of
    link: str | None = None
    asides: list[tuple[LiteralKind, str]] = field(default_factory=list)


@dataclass
class Page:
    """`words` are in the order in which the file draws them, and the rest is yet to be placed."""

    height: float
    words: list[Word] = field(default_factory=list)
    marks: list[tuple[Box, str]] = field(default_factory=list)
    fields: list[tuple[Box, str, str]] = field(default_factory=list)  # each with name and value
    links: list[tuple[Box, str]] = field(default_factory=list)
    literals: list[tuple[Box, LiteralKind, str]] = field(default_factory=list)


def read_page(document: pdfium.PdfDocument, number: int) -> Page:
    source = document[number]
    try:
        reader = _PageReader(document, source)
        reader.read_annotations()
        reader.read_words(number + 1)
        reader.page.literals += [(box, "picture", x) for box, x in reader.drawing.pictures()]
        return reader.page
    finally:
        source.close()


class _Font(NamedTuple):
    """That of one text object."""

    name: str
    size: float
    baseline: float
    cosine: float
    sine: float
    style: Style
    is_monospaced: bool


class _PageReader:
    def __init__(self, document: pdfium.PdfDocument, source: pdfium.PdfPage) -> None:
        self._document, self._source, self.drawing = document, source, Drawing(source)
        self.page = Page(self.drawing.sheet.bottom, marks=self.drawing.marks)

    def read_words(self, number: int) -> None:
        text = self._source.get_textpage()
        handle, words = text.raw, self.page.words
        rules = sorted(self.drawing.rules, key=lambda rule: rule.middle)
        heights = [rule.middle for rule in rules]
        rectangle, n_unknown = raw.FS_RECTF(), 0
        text_object, is_spaced, is_joined = None, False, False
        font, strikes = _Font("", 0, 0, 1, 0, PLAIN, False), rules[:0]
        for index in range(n_characters := text.count_chars()):
            code = raw.FPDFText_GetUnicode(handle, index)
            if code <= 0x10FFFF and chr(code).isspace():
                is_spaced |= raw.FPDFText_IsGenerated(handle, index) != 1
                is_joined = False
                continue
            found = raw.FPDFText_GetTextObject(handle, index)
            if bytes(found) != text_object:  # the pointer's own bytes
                text_object, previous, font = bytes(found), font, self._font(handle, index)
                ink = self.drawing.ink_of(found)
                is_joined &= previous == font
                low, high = (font.baseline - share * font.size for share in (0.5, 0.15))
                strikes = rules[bisect_left(heights, low) : bisect_left(heights, high)]
            raw.FPDFText_GetLooseCharBox(handle, index, rectangle)
            left, right = rectangle.left, rectangle.right
            if font.cosine < 0.99:
                along = (y * font.sine for y in (rectangle.top, rectangle.bottom))
                ends = [x * font.cosine + y for y in along for x in (left, right)]
                left, right = min(ends), max(ends)
            style = font.style
            if strikes and any(r.left <= (left + right) / 2 <= r.right for r in strikes):
                style = style._replace(literal="struck")
            x, y = (rectangle.left + rectangle.right) / 2, (rectangle.top + rectangle.bottom) / 2
            if self.drawing.hides(x, self.drawing.top - y, *ink):
                style = style._replace(literal="hidden")
            letter = _letter(code, font.name)
            n_unknown += raw.FPDFText_HasUnicodeMapError(handle, index) == 1
            last = words[-1] if is_joined else None
            if last and last.style == style and abs(left - last.right) < font.size:
                last.text, last.right = last.text + letter, max(right, last.right)
            else:
                place = left, right, font.baseline, font.size
                words.append(Word(letter, *place, style, is_spaced, font.is_monospaced))
            is_spaced, is_joined = False, code not in _LINE_END_HYPHENS
        if n_unknown > max(20, n_characters / 2):
            raise InputError(
                f"page {number} has fonts that do not name their letters; run OCR on it"
            )
        for word in words:
            place = word.left, word.right, word.baseline, word.size
            if word.style.literal == "hidden" and (
                self.drawing.shows(*place) or not any(map(str.isalnum, word.text))
            ):
                word.style = word.style._replace(literal=None)
            if not word.text.isascii():  # PDFium gives a rare character in two halves
                word.text = word.text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")

    def _font(self, text: Any, index: int) -> _Font:
        matrix, name = raw.FS_MATRIX(), ctypes.create_string_buffer(128)
        x, y = ctypes.c_double(), ctypes.c_double()
        raw.FPDFText_GetMatrix(text, index, matrix)
        raw.FPDFText_GetCharOrigin(text, index, x, y)
        raw.FPDFText_GetFontInfo(text, index, name, len(name), None)
        angle = math.atan2(matrix.b, matrix.a)
        cosine, sine = math.cos(angle), math.sin(angle)
        size = abs(raw.FPDFText_GetFontSize(text, index) * (matrix.d * cosine - matrix.c * sine))
        baseline = self.drawing.top - (y.value * cosine - x.value * sine)
        family = name.value.decode("latin-1").rpartition("+")[2]
        style, is_monospaced = Style(bool(_BOLD.search(family))), bool(_MONOSPACED.search(family))
        return _Font(
            family, round(size, 1) or 1, round(baseline, 1), cosine, sine, style, is_monospaced
        )

    def read_annotations(self) -> None:
        for index in range(raw.FPDFPage_GetAnnotCount(self._source)):
            annotation = raw.FPDFPage_GetAnnot(self._source, index)
            try:
                self._read_annotation(annotation)
            finally:
                raw.FPDFPage_CloseAnnot(annotation)

    def _read_annotation(self, annotation: Any) -> None:
        kind, place, page = raw.FPDFAnnot_GetSubtype(annotation), raw.FS_RECTF(), self.page
        raw.FPDFAnnot_GetRect(annotation, place)
        box = self.drawing.box(place.left, place.bottom, place.right, place.top)
        contents = _string(raw.FPDFAnnot_GetStringValue, annotation, b"Contents")
        if raw.FPDFAnnot_GetFlags(annotation) & raw.FPDF_ANNOT_FLAG_HIDDEN:
            shown = self._field(annotation)[1] if kind == raw.FPDF_ANNOT_WIDGET else contents
            page.literals.append((box, "hidden", shown))
        elif kind == raw.FPDF_ANNOT_WIDGET:
            page.fields.append((box, *self._field(annotation)))
        elif kind == raw.FPDF_ANNOT_LINK:
            action = raw.FPDFLink_GetAction(raw.FPDFAnnot_GetLink(annotation))
            address = ctypes.create_string_buffer(_LONGEST_ADDRESS)
            raw.FPDFAction_GetURIPath(self._document, action, address, len(address))
            raw.FPDFAction_GetFilePath(action, address, len(address))
            if address.value:
                page.links.append((box, address.value.decode(errors="replace")))
        elif kind != raw.FPDF_ANNOT_POPUP:  # which repeats another's comment
            page.literals.append((box, "comment", contents))
            if kind == raw.FPDF_ANNOT_STRIKEOUT:
                self.drawing.rules += self._struck_lines(annotation) or [box]
            elif kind not in (*_TEXT_MARKS, raw.FPDF_ANNOT_TEXT, raw.FPDF_ANNOT_FREETEXT):
                # Such as a stamp, a signature in ink or a blacked-out passage.
                name = _string(raw.FPDFAnnot_GetStringValue, annotation, b"Name")
                drawn = _string(
                    raw.FPDFAnnot_GetAP, annotation, raw.FPDF_ANNOT_APPEARANCEMODE_NORMAL
                )
                content = fingerprint(f"{kind} {drawn}".encode())
                page.literals.append((box, "picture", picture(name, content)))

    def _struck_lines(self, annotation: Any) -> list[Box]:
        lines, corners = [], raw.FS_QUADPOINTSF()
        for index in range(raw.FPDFAnnot_CountAttachmentPoints(annotation)):
            raw.FPDFAnnot_GetAttachmentPoints(annotation, index, corners)
            xs, ys = ([getattr(corners, f"{axis}{n}") for n in "1234"] for axis in "xy")
            lines.append(self.drawing.box(min(xs), min(ys), max(xs), max(ys)))
        return lines

    def _field(self, widget: Any) -> tuple[str, str]:
        if (form := self._document.formenv) is None:
            name, shown = (_string(raw.FPDFAnnot_GetStringValue, widget, k) for k in (b"T", b"V"))
            return name, shown
        name = _string(raw.FPDFAnnot_GetFormFieldName, form, widget)
        if raw.FPDFAnnot_GetFormFieldType(form, widget) in _WIDGET_BOXES:
            return name, TICKED if raw.FPDFAnnot_IsChecked(form, widget) else UNTICKED
        options = range(raw.FPDFAnnot_GetOptionCount(form, widget))
        chosen = [n for n in options if raw.FPDFAnnot_IsOptionSelected(form, widget, n)]
        labels = ", ".join(_string(raw.FPDFAnnot_GetOptionLabel, form, widget, n) for n in chosen)
        return name, labels or _string(raw.FPDFAnnot_GetFormFieldValue, form, widget)


def _letter(code: int, font: str) -> str:
    if code in _LINE_END_HYPHENS:
        return "-"
    if code >> 8 == 0xF0:
        family = SYMBOL_FONT.search(font)
        return symbol(family[0] if family else font, code)
    if code == 0x7F:  # where some writers put the bullet
        return "•"
    return chr(code) if 0x20 <= code <= 0x10FFFF else f"[{font} {code}]"


def _string(function: Callable[..., int], *arguments: object) -> str:
    """PDFium gives a string's length at the first call, and its UTF-16 at the second."""
    n_bytes = function(*arguments, None, 0)
    buffer = (ctypes.c_ushort * (n_bytes // 2 + 1))()
    function(*arguments, buffer, n_bytes)
    return bytes(buffer).decode("utf-16-le", "replace").rstrip("\0")
