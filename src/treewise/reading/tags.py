"""What each HTML tag means, for a page and for the tags inside Markdown."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

from treewise.reading.blocks import HARD_BREAK, Block
from treewise.reading.css import styled
from treewise.reading.numbering import written_as
from treewise.reading.outline import Outline, Style
from treewise.reading.statement import TICKED, UNTICKED
from treewise.reading.symbols import fingerprint, picture
from treewise.reading.tables import Cell

Attributes = Mapping[str, str]

VOID = frozenset("area base br col embed hr img input link meta source track wbr".split())
_HEADINGS = frozenset("h1 h2 h3 h4 h5 h6".split())
_LISTS = frozenset("ul ol dl menu".split())
_BLOCKS = frozenset(
    "p div li dt dd hr blockquote section article main aside header footer address figure nav "
    "figcaption details summary caption form fieldset legend center body pre dialog text".split()
)
_MEDIA = frozenset("img image iframe embed object video audio source".split())
_OTHERS = frozenset(
    "a abbr b bdi bdo big button cite code colgroup del dfn em font html i ins kbd label mark "
    "meter noscript option picture progress q s samp small span strike strong sub sup table "
    "tbody td tfoot th thead tr tt u var".split()
)
KNOWN = VOID | _HEADINGS | _LISTS | _BLOCKS | _MEDIA | _OTHERS

_AS_CSS = (("color", "color"), ("bgcolor", "background"))
_NOT_TEXT = _MEDIA | {"pre", "math", "svg"}
# Attributes that a reader sees or follows, and that nothing else here reads.
_OTHER_SHOWN = {
    "area": ("href", "alt"),
    "bdo": ("dir",),
    "form": ("action",),
    "img": ("title",),
    "input": ("src", "title"),
    "textarea": ("placeholder",),
    "video": ("poster",),
}

_FIRST_NUMBERS = {"lower-alpha": "a", "upper-alpha": "A", "lower-roman": "i", "upper-roman": "I"}
_FIRST_NUMBERS |= {"lower-latin": "a", "upper-latin": "A"}
_LIST_STYLE = re.compile(rf"list-style(?:-type)?\s*:\s*({'|'.join(_FIRST_NUMBERS)})")
_OTHER_SHEET = ("stylesheet", "@import", "color-scheme")  # which may darken the page
_ADMONITION = re.compile(r"admonition|alert|callout")
_SEVERITIES = frozenset(
    "note tip hint info important attention caution warning danger error".split()
)
_ICON = re.compile(r"icon|\b(?:fa|bi|mdi)-")
_MOST_SPANNED = 1000  # as in browsers


class _Open(NamedTuple):
    tag: str
    outer: Style
    target: str
    icon: str  # its classes, which draw a picture if it has no text
    n_pieces: int  # that the block had when the tag opened


@dataclass
class _List:
    first: str  # "1", "a", "A", "i" or "I"
    last: int


class Tags:
    """Takes tags and text in order, and writes them into an outline."""

    def __init__(self, outline: Outline, source: str) -> None:
        is_on_white = not any(sign in source for sign in _OTHER_SHEET)
        self.outline, self.style = outline, Style(is_on_white=is_on_white)
        outline.quotes = outline.quotes or 0
        self._open: list[_Open] = []
        self._n_open: dict[str, int] = {}
        self._lists: list[_List | None] = []  # None for one with bullets

    def write(self, text: str, start: int, end: int) -> None:
        self.outline.write(text, start, end, self.style)

    def open(self, tag: str, attributes: Attributes, start: int, end: int) -> None:
        outline, outer = self.outline, self.style
        if tag == "table":
            outline.open_table()
        elif tag == "tr":
            outline.open_row()
        elif tag in ("td", "th"):
            spans = (_number(attributes, name, 1) for name in ("colspan", "rowspan"))
            n_columns, n_rows = (min(max(span, 1), _MOST_SPANNED) for span in spans)
            outline.open_cell(Cell(tag == "th", n_columns, n_rows))
        elif tag in _BLOCKS or tag in _HEADINGS or tag in _LISTS:
            self._open_block(tag, attributes, start, end)
        self.style = _styled_by_tag(outer, tag, attributes)
        old_style = (f"{css}:{attributes[name]};" for name, css in _AS_CSS if name in attributes)
        if css := "".join(old_style) + attributes.get("style", ""):
            self.style = styled(self.style, css)
        for state in ("disabled", "reversed"):
            # Markdown's task lists are shown with disabled boxes.
            if state in attributes and attributes.get("type") != "checkbox":
                outline.set_aside("state", f"({state})", start, end)
        for name in _OTHER_SHOWN.get(tag, ()):
            outline.set_aside("link", attributes.get(name, ""), start, end)
        if self.style.literal and tag in _NOT_TEXT:
            outline.set_aside("state", f"({self.style.literal})", start, end)
        if tag == "br":
            self.write(HARD_BREAK, start, end)
        elif tag == "input":
            self.write(_shown_by_input(attributes), start, end)
        elif tag in _MEDIA:
            self._write_media(attributes, start, end)
        elif tag in ("progress", "meter"):
            amount = f"{attributes.get('value', '?')} of {attributes.get('max', 1)}"
            self.write(f" {amount} ", start, end)
        elif tag in ("button", "q"):
            self.write("“" if tag == "q" else " ", start, end)
        if tag in VOID:
            self.style = outer
            return
        target = attributes.get("href", "") if tag == "a" else ""
        if tip := attributes.get("title"):
            target = f'{target} "{tip}"'.strip()
        classes = " ".join(sorted(attributes.get("class", "").split()))
        icon = classes if tag == "i" or (tag == "span" and _ICON.search(classes)) else ""
        self._open.append(_Open(tag, outer, target, icon, len(outline.block.pieces)))
        self._n_open[tag] = self._n_open.get(tag, 0) + 1

    def close(self, tag: str, start: int, end: int) -> None:
        """It also closes what was left open inside it."""
        while self._n_open.get(tag):
            opened = self._open.pop()
            self._n_open[opened.tag] -= 1
            self._close(opened, start, end)
            if opened.tag == tag:
                return

    def _open_block(self, tag: str, attributes: Attributes, start: int, end: int) -> None:
        outline = self.outline
        outline.end_block()
        if _ADMONITION.search(classes := attributes.get("class", "")):
            for severity in sorted(_SEVERITIES.intersection(re.split(r"[\s_-]", classes))):
                write_admonition(outline, severity, start, end)
        if tag == "blockquote":
            outline.quotes = (outline.quotes or 0) + 1
        elif tag in _HEADINGS:
            outline.block.kind, outline.block.level = "heading", int(tag[1])
        elif tag in _LISTS:
            named = _LIST_STYLE.search(attributes.get("style", ""))
            first = _FIRST_NUMBERS[named[1]] if named else attributes.get("type", "1")
            last = _number(attributes, "start", 1) - 1
            self._lists.append(_List(first, last) if tag == "ol" else None)
            outline.depth += 1
        elif tag == "li":
            if self._lists and (ordered := self._lists[-1]):
                number = _number(attributes, "value", ordered.last + 1)
                outline.block.marker = f"{written_as(number, ordered.first)}."
                if number != ordered.last + 1:
                    outline.set_aside("state", f"(numbered {number})", start, end)
                ordered.last = number
            else:
                outline.block.marker = "•"

    def _close(self, opened: _Open, start: int, end: int) -> None:
        outline, tag, self.style = self.outline, opened.tag, opened.outer
        if tag == "q":
            self.write("”", start, end)
        if opened.target:
            shown = "".join(outline.block.pieces[opened.n_pieces :])
            write_link(outline, opened.target, shown, start, end)
        if tag in ("code", "kbd", "samp", "tt"):
            write_code(outline, "".join(outline.block.pieces[opened.n_pieces :]), end)
        elif opened.icon and not outline.has_text_from(opened.n_pieces):
            write_picture(outline, "", opened.icon, start, end)
        if tag == "table":
            outline.close_table()
        elif tag in _BLOCKS or tag in _HEADINGS or tag in _LISTS:
            outline.end_block()
            if tag in _HEADINGS or tag == "li":
                outline.block = Block()
            elif tag == "blockquote":
                outline.quotes = (outline.quotes or 1) - 1
            elif tag in _LISTS:
                self._lists.pop()
                outline.depth -= 1

    def _write_media(self, attributes: Attributes, start: int, end: int) -> None:
        source = next(filter(None, map(attributes.get, ("src", "data", "href", "srcset"))), "")
        if inline := attributes.get("srcdoc") or (source if source.startswith("data:") else ""):
            source = fingerprint(inline.encode())
        write_picture(self.outline, attributes.get("alt", ""), source, start, end)


def write_link(outline: Outline, target: str, shown: str, start: int, end: int) -> None:
    """A target that the text itself spells out is compared there."""
    target = re.sub(r"^(\w+://[^/]*)/$", r"\1", target.strip())
    spellings = (target, target.removeprefix("mailto:"))
    if shown.strip().removesuffix("/") not in (each.removesuffix("/") for each in spellings):
        outline.set_aside("link", target, start, end)


def write_admonition(outline: Outline, kind: str, start: int, end: int) -> None:
    """Its kind, such as "warning", shows as an icon or a colour."""
    outline.set_aside("state", f"({kind.lower()})", start, end)
    outline.end_block()


def write_code(outline: Outline, code: str, place: int) -> None:
    """Note that what was just written is inline code. It stays in its sentence."""
    outline.set_aside("inline code", " ".join(code.split()), place, place)


def write_picture(outline: Outline, description: str, source: str, start: int, end: int) -> None:
    """In a table, a picture is its cell's value, such as a tick."""
    if outline.in_table:
        outline.write(f" {description.strip() or '[picture]'} ", start, end)
    if description or source:
        outline.set_aside("picture", picture(description, source), start, end)


def _styled_by_tag(style: Style, tag: str, attributes: Attributes) -> Style:
    if tag in ("b", "strong"):
        style = style._replace(is_bold=True)
    elif tag in ("sup", "sub"):
        style = style._replace(script="raised" if tag == "sup" else "lowered")
    is_closed = tag == "dialog" and "open" not in attributes
    if is_closed or "hidden" in attributes:
        return style._replace(literal="hidden")
    return style._replace(literal="struck") if tag in ("s", "del", "strike") else style


def _shown_by_input(attributes: Attributes) -> str:
    kind = attributes.get("type", "").lower()
    if kind in ("checkbox", "radio"):
        return f" {TICKED if 'checked' in attributes else UNTICKED} "
    if kind == "hidden":  # a token for the server, which changes with every visit
        return ""
    hint = attributes.get("placeholder") or attributes.get("alt")
    return f" {attributes.get('value') or (f'[{hint}]' if hint else '')} "


def _number(attributes: Attributes, name: str, default: int) -> int:
    digits = re.match(r"\s*(\d{1,9})", attributes.get(name, ""))
    return int(digits[1]) if digits else default
