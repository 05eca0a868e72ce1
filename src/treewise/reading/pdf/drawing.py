"""What a PDF's page shows besides its letters: rules, bullets, boxes, pictures and backgrounds.

Coordinates are in points, with y growing down the page.
"""

import ctypes
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from itertools import pairwise
from typing import Any, NamedTuple

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from treewise.reading.statement import TICKED, UNTICKED
from treewise.reading.symbols import WHITE, Colour, are_alike, fingerprint, picture

_THICKEST_RULE = 2.5
_LARGEST_BULLET, _LARGEST_TICK_BOX = 7, 16
_BAND = 20  # areas are looked up by bands of this height
_MOST_LAYERS = 100  # that are looked at in one band
_PIXELS, _LEAST_CONTRAST = 1200, 40  # along a page that is drawn to see what it shows

_Point = tuple[int, float, float]  # with the kind of segment that leads to it


class Box(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float

    @property
    def middle(self) -> float:
        return (self.top + self.bottom) / 2

    @property
    def size(self) -> tuple[float, float]:
        return self.right - self.left, self.bottom - self.top

    def holds(self, x: float, y: float) -> bool:
        return self.left <= x <= self.right and self.top <= y <= self.bottom


class _Area(NamedTuple):
    """`colour` is None unless it is a plain, opaque rectangle. A later `order` is on top."""

    box: Box
    colour: Colour | None
    order: int


class Drawing:
    """`marks` are the shapes that may be a bullet or a tick box, if a line of text follows them."""

    def __init__(self, page: pdfium.PdfPage) -> None:
        left, bottom, right, self.top = page.get_bbox()
        self.sheet = self.box(left, bottom, right, self.top)
        self._page = page
        self.rules: list[Box] = []
        self.marks: list[tuple[Box, str]] = []
        self._images: list[tuple[Box, str]] = []
        self._strokes: list[tuple[Box, bytes]] = []
        self._areas: dict[int, list[_Area]] = defaultdict(list)
        self._written_on: set[_Area] = set()
        self._orders: dict[bytes, int] = {}  # by the bytes of a text object's pointer
        for order, each in enumerate(page.get_objects()):
            if each.type == raw.FPDF_PAGEOBJ_TEXT:
                self._orders[bytes(each.raw)] = order
            elif each.type != raw.FPDF_PAGEOBJ_FORM:
                self._read(each, order)

    def box(self, left: float, bottom: float, right: float, top: float) -> Box:
        low, high = sorted((bottom, top))
        return Box(min(left, right), self.top - high, max(left, right), self.top - low)

    def ink_of(self, text: Any) -> tuple[Colour | None, int]:
        """A text object's colour, or None if it is drawn with none, and its order."""
        colour, is_clear = _fill(text)
        mode = raw.FPDFTextObj_GetTextRenderMode(text)
        if mode == raw.FPDF_TEXTRENDERMODE_STROKE:
            colour = (0, 0, 0)
        is_unseen = is_clear or mode == raw.FPDF_TEXTRENDERMODE_INVISIBLE
        return None if is_unseen else colour, self._orders.get(bytes(text), 0)

    def hides(self, x: float, y: float, colour: Colour | None, order: int) -> bool:
        """Whether a letter is off the sheet, covered, or the colour of what is behind it."""
        if not self.sheet.holds(x, y):
            return True
        for area in self._areas.get(int(y // _BAND), [])[: -_MOST_LAYERS - 1 : -1]:
            if area.box.holds(x, y) and (area.colour or area.order < order or not colour):
                self._written_on.add(area)
                if area.colour is None:  # such as a scan, whose words OCR writes with no colour
                    return False
                return area.order > order or not colour or are_alike(colour, area.colour)
        return not colour or are_alike(colour, WHITE)

    def shows(self, left: float, right: float, baseline: float, size: float) -> bool:
        """Whether a word's place has ink. `hides` may err, since PDFium calls gradients white."""
        corners = (left + 1, baseline - 0.5 * size), (right - 1, baseline - 0.1 * size)
        place = self._bitmap.get_posconv(self._page)
        columns, rows = zip(*(place.to_bitmap(x, self.top - y) for x, y in corners), strict=True)
        spans = (slice(max(min(each), 0), max(*each, 0)) for each in (rows, columns))
        pixels = self._bitmap.to_numpy()[*spans]
        return bool(pixels.size) and int(pixels.max()) - int(pixels.min()) > _LEAST_CONTRAST

    @cached_property
    def _bitmap(self) -> pdfium.PdfBitmap:
        scale = _PIXELS / max(*self._page.get_size(), 1)
        return self._page.render(scale, grayscale=True, draw_annots=False, may_draw_forms=False)

    def pictures(self) -> Iterator[tuple[Box, str]]:
        """To be called after `hides`, which finds the areas that are only backgrounds."""
        yield from self._images
        # Strokes that follow each other and lie close are one drawing.
        groups: list[list[tuple[Box, bytes]]] = []
        for box, shape in self._strokes:
            if not groups or abs(box.middle - groups[-1][-1][0].middle) > box.size[1] + 4:
                groups.append([])
            groups[-1].append((box, shape))
        for group in groups:
            yield group[0][0], picture("drawing", fingerprint(b"".join(x for _, x in group)))
        # Bars stand on one line and differ in length, as the cells of a table do not.
        charts: dict[tuple[str, int, int], list[Box]] = defaultdict(list)
        for area in dict.fromkeys(area for band in self._areas.values() for area in band):
            if area.colour not in (None, WHITE) and area not in self._written_on:
                width, height = map(round, area.box.size)
                charts["upright", round(area.box.bottom), width].append(area.box)
                charts["level", round(area.box.left), height].append(area.box)
        for bars in charts.values():
            sizes = [tuple(map(round, bar.size)) for bar in bars]
            if len(set(sizes)) > 1:
                yield bars[0], picture("chart", fingerprint(repr(sizes).encode()))

    def _read(self, drawn: pdfium.PdfObject, order: int) -> None:
        box = self.box(*_on_the_page(drawn))
        width, height = box.size
        if isinstance(drawn, pdfium.PdfImage):
            self._images.append((box, picture("", fingerprint(bytes(drawn.get_data())))))
        if drawn.type != raw.FPDF_PAGEOBJ_PATH:
            self._add_area(_Area(box, None, order))
        elif height <= _THICKEST_RULE:
            self.rules.append(box)
        elif width > _THICKEST_RULE:
            self._read_shape(drawn, box, order)

    def _read_shape(self, path: pdfium.PdfObject, box: Box, order: int) -> None:
        points, (width, height), (colour, _) = list(_points(path)), box.size, _fill(path)
        is_filled, is_stroked = ctypes.c_int(), ctypes.c_int()
        raw.FPDFPath_GetDrawMode(path, is_filled, is_stroked)
        is_inked = is_filled.value and not are_alike(colour, WHITE)
        if is_slanted := _is_slanted(points):
            _, from_x, from_y = points[0]  # so that it is the same wherever it is drawn
            shape = [(round(x - from_x), round(y - from_y)) for _, x, y in points]
            self._strokes.append((box, repr(shape).encode()))
        if max(width, height) <= _LARGEST_TICK_BOX and (is_slanted or abs(width - height) < 1):
            if is_slanted or width <= _LARGEST_BULLET:
                is_round = any(kind == raw.FPDF_SEGMENT_BEZIERTO for kind, _, _ in points)
                bullet = ("•" if is_round else "▪") if is_filled.value else "◦"
                self.marks.append((box, "" if is_slanted else bullet))
            else:
                self.marks.append((box, TICKED if is_inked else UNTICKED))
        if is_filled.value:
            is_plain = len(points) <= 6 and not is_slanted
            is_plain = is_plain and not raw.FPDFPageObj_HasTransparency(path)
            self._add_area(_Area(box, colour if is_plain else None, order))

    def _add_area(self, area: _Area) -> None:
        top, bottom = max(area.box.top, 0), min(area.box.bottom, self.sheet.bottom, 20_000)
        for band in range(int(top // _BAND), int(bottom // _BAND) + 1):
            self._areas[band].append(area)


def _fill(drawn: Any) -> tuple[Colour, bool]:
    """Its colour, and whether that is wholly transparent."""
    red, green, blue, alpha = (ctypes.c_uint(start) for start in (0, 0, 0, 255))
    raw.FPDFPageObj_GetFillColor(drawn, red, green, blue, alpha)
    return (red.value, green.value, blue.value), not alpha.value


def _on_the_page(drawn: pdfium.PdfObject) -> tuple[float, float, float, float]:
    bounds, container = drawn.get_bounds(), drawn.container
    while container is not None:
        bounds, container = container.get_matrix().on_rect(*bounds), container.container
    return bounds


def _points(path: pdfium.PdfObject) -> Iterator[_Point]:
    x, y = ctypes.c_float(), ctypes.c_float()
    for index in range(raw.FPDFPath_CountSegments(path)):
        segment = raw.FPDFPath_GetPathSegment(path, index)
        raw.FPDFPathSegment_GetPoint(segment, x, y)
        yield raw.FPDFPathSegment_GetType(segment), x.value, y.value


def _is_slanted(points: list[_Point]) -> bool:
    """Frames and shading, even with round corners, have no slanted lines and few curves."""
    n_curves = sum(kind == raw.FPDF_SEGMENT_BEZIERTO for kind, _, _ in points) // 3
    return n_curves > 32 or any(
        kind == raw.FPDF_SEGMENT_LINETO and min(abs(x - from_x), abs(y - from_y)) > 1.5
        for (_, from_x, from_y), (kind, x, y) in pairwise(points)
    )
