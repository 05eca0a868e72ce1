"""Walk a Word file's XML. An unknown element is entered, and its text is kept as a literal."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache
from xml.etree.ElementTree import Element

from treewise.data.decoding import decode
from treewise.errors import InputError
from treewise.reading import limits
from treewise.reading.blocks import HARD_BREAK, Block
from treewise.reading.html import read_html
from treewise.reading.margins import PAGE, without_page_number
from treewise.reading.numbering import is_marker
from treewise.reading.outline import Outline
from treewise.reading.statement import TICKED, UNTICKED
from treewise.reading.symbols import TICKS, fingerprint, symbol
from treewise.reading.tables import Cell
from treewise.reading.tags import write_link, write_picture
from treewise.reading.word.package import Package, is_on, value
from treewise.reading.word.styles import (
    Numbering,
    Settings,
    Styles,
    heading_level,
    in_font,
    indent_of,
    text_style,
)

TRACKED_CHANGES = "Tracked changes are read as accepted."

_REMOVED = ("del", "moveFrom")
_TRACKED = (*_REMOVED, "ins", "moveTo")
_CHARACTERS = {"tab": "\t", "ptab": " ", "cr": HARD_BREAK, "br": HARD_BREAK, "noBreakHyphen": "-"}
_PAGE_FIELDS = ("PAGE", "NUMPAGES", "SECTIONPAGES")
_LAYOUT_FIELDS = ("PAGEREF", "XE", "TC", "TA", "TOC", "FORMTEXT")
_MORE_THAN_A_NUMBER = re.compile(rf"[^\W\d]{{2}}|[{TICKS}$£€%]")
# Contracts often number their clauses by giving them the styles of headings.
_CLAUSE = re.compile(r"^(?:\S++\s++){7}.*\.$|(?:[;,]|; and|; or|\b(?:shall|must|may|not):)$")
_RULES_AND_BOXES = ("line", "rect", "roundRect", "straightConnector1")
_FORMULAS = {"f": "({})/({})", "sSup": "{}^({})", "sSub": "{}_({})", "sSubSup": "{}_({})^({})"}


def read_word(content: bytes, outline: Outline) -> None:
    """A place is the number of a paragraph."""
    _Reader(Package(content), outline).read()


@dataclass
class _Field:
    """Word computes its result, which follows its instruction."""

    form: Element | None
    instruction: list[str] = field(default_factory=list)
    n_pieces: int | None = None  # that the block had when the result began

    @property
    def name(self) -> str:
        return "".join("".join(self.instruction[:9]).upper().split()[:1])


class _Reader:
    def __init__(self, package: Package, outline: Outline) -> None:
        self._package, self._outline = package, outline
        self._part = self._main = next(
            iter(package.related("", "officeDocument")), "word/document.xml"
        )
        self._styles = Styles(self._roots("styles"))
        self._numbering = Numbering(self._roots("numbering"))
        self._comments = {c.get("id"): c for root in self._roots("comments") for c in root}
        self._content_of = cache(self._describe_part)
        self._line, self._is_header, self._is_shown = 0, False, True
        self._n_backgrounds = 0  # the coloured page, shaded tables and text boxes around the text
        self._paragraph: Settings = {}
        self._run: Settings = {}
        self._fields: list[_Field] = []
        self._text_boxes: list[Element] = []
        self._readers: dict[str, Callable[[Element], None]] = {
            "p": self._read_paragraph,
            "r": self._read_run,
            "t": lambda text: self._write(in_font(text.text or "", self._run.get("rFonts", ""))),
            "sym": lambda sign: self._write(
                symbol(sign.get("font", ""), int(sign.get("char", ""), 16))
            ),
            "tbl": self._read_table,
            "tr": self._read_row,
            "tc": self._read_cell,
            "hyperlink": self._read_link,
            "fldSimple": self._read_simple_field,
            "fldChar": self._read_field_mark,
            "instrText": self._read_instruction,
            "oMath": lambda formula: outline.write_formula(_linear(formula), self._line),
            "footnoteReference": self._read_footnote_mark,
            "endnoteReference": self._read_footnote_mark,
            "commentReference": lambda mark: self._write_comment(mark.get("id")),
            "AlternateContent": lambda choices: self._read_all(choices[0]),
            "altChunk": self._read_chunk,
            **dict.fromkeys(("drawing", "pict", "object", "contentPart"), self._read_drawing),
        }

    def read(self) -> None:
        outline = self._outline
        body = self._open(self._main)
        self._n_backgrounds += body.find("background") is not None
        self._read_all(body)
        for name in self._package.related(self._main, "footnotes", "endnotes"):
            for note in self._open(name):
                outline.footnote = f"{note.tag} {note.get('id')}"
                self._read_all(note)
                outline.end_block()
        outline.footnote = None
        for key in list(self._comments):
            self._write_comment(key)
        outline.end_block()
        outline.in_margin = True
        unshown = self._unshown_margins(body)
        for name in self._package.related(self._main, "header", "footer"):
            self._is_shown = name not in unshown
            self._read_all(self._open(name))
            outline.end_block()

    def _unshown_margins(self, body: Element) -> set[str]:
        """Those for first or even pages are kept even while they are switched off."""
        is_switched_on = {
            "first": any(is_on(value(each, "titlePg")) for each in body.iter("sectPr")),
            "even": any(
                is_on(value(each, "evenAndOddHeaders")) for each in self._roots("settings")
            ),
        }
        parts = self._package.relationships(self._main)
        uses: dict[bool, set[str]] = {True: set(), False: set()}
        for use in (use for section in body.iter("sectPr") for use in section):
            if part := parts.get(use.get("r:id", "")):
                uses[is_switched_on.get(use.get("type", ""), True)].add(part.target)
        return uses[False] - uses[True]

    def _roots(self, kind: str) -> list[Element]:
        return list(map(self._package.xml, self._package.related(self._main, kind)))

    def _open(self, name: str) -> Element:
        root, self._part, self._fields = self._package.xml(name), name, []
        limits.CHARACTERS.check(sum(len(text.text or "") for text in root.iter("t")))
        limits.LINES.check(sum(1 for _ in root.iter("p")) - sum(1 for _ in root.iter("tc")))
        is_tracked = any(next(root.iter(tag), None) is not None for tag in _TRACKED)
        if is_tracked and TRACKED_CHANGES not in self._outline.notes:
            self._outline.notes.append(TRACKED_CHANGES)
        return root

    def _read_all(self, parent: Element) -> None:
        for element in parent:
            tag = element.tag
            if reader := self._readers.get(tag):
                reader(element)
            elif tag in _CHARACTERS:
                self._write(" " if element.get("type") in ("page", "column") else _CHARACTERS[tag])
            elif tag not in _REMOVED and not tag.endswith(("Pr", "PrEx")):
                self._outline.set_aside("symbol", (element.text or "").strip(), *[self._line] * 2)
                self._read_all(element)

    def _write(self, text: str) -> None:
        if self._fields:
            innermost = self._fields[-1]
            if innermost.n_pieces is None:  # a field inside an instruction
                innermost.instruction.append(text)
                return
            if innermost.name == "PAGEREF" or self._is_page_number(innermost):
                return
        style = text_style(self._run, is_on_white=not self._n_backgrounds)
        style = style if self._is_shown else style._replace(literal="hidden")
        self._outline.write(text, self._line, self._line, style)

    def _read_paragraph(self, paragraph: Element) -> None:
        outline = self._outline
        self._line += 1
        self._paragraph = settings = self._styles.of_paragraph(paragraph)
        # With its mark deleted, a paragraph runs into the next.
        runs_on = any(paragraph.find(f"pPr/rPr/{tag}") is not None for tag in _REMOVED)
        if not runs_on:
            outline.block.level = heading_level(settings)
            outline.block.kind = "heading" if outline.block.level else "sentence"
            outline.block.indent = indent_of(self._numbering.settings(settings) | settings)
            outline.depth, label = self._numbering.label(settings) or (0, "")
            if is_marker(label) or is_marker(f"{label}.") or not _MORE_THAN_A_NUMBER.search(label):
                outline.block.marker = label or None
            else:
                outline.write(f"{label} ", self._line, self._line)
        self._read_all(paragraph)
        if runs_on:
            return
        if outline.block.level and _CLAUSE.search(outline.block.text.strip()):
            outline.block.kind = "sentence"
        if outline.in_margin and PAGE in outline.block.text:
            numbered, outline.block = outline.block, Block()
            outline.block.write(without_page_number(numbered.text), self._line, self._line)
            outline.block.asides = numbered.asides
        outline.end_block()
        outline.block, outline.depth = Block(), 0
        boxes, self._text_boxes = self._text_boxes, []
        for box in boxes:
            self._read_on_background(box, is_coloured=True)

    def _read_on_background(self, parent: Element, *, is_coloured: bool) -> None:
        self._n_backgrounds += is_coloured
        self._read_all(parent)
        self._n_backgrounds -= is_coloured

    def _read_run(self, run: Element) -> None:
        self._run = self._styles.of_run(run, self._paragraph)
        self._read_all(run)

    def _read_table(self, table: Element) -> None:
        self._outline.open_table()
        self._read_on_background(table, is_coloured=self._styles.is_shaded(table))
        self._outline.close_table()

    def _read_row(self, row: Element) -> None:
        if row.find("trPr/del") is None:
            self._outline.open_row()
            self._is_header = is_on(value(row, "trPr/tblHeader"))
            if n_skipped := int(value(row, "trPr/gridBefore") or 0):
                self._outline.open_cell(Cell(n_columns=n_skipped))
            self._read_all(row)

    def _read_cell(self, cell: Element) -> None:
        if cell.find("tcPr/cellDel") is None:
            n_columns = max(1, int(value(cell, "tcPr/gridSpan") or 1))
            continues = value(cell, "tcPr/vMerge") in ("on", "continue")
            self._outline.open_cell(Cell(self._is_header, n_columns, continues=continues))
            self._read_all(cell)

    def _read_link(self, link: Element) -> None:
        n_pieces = len(self._outline.block.pieces)
        self._read_all(link)
        related = self._package.relationships(self._part).get(link.get("r:id", ""))
        self._write_link(related.target if related else "", link.get("anchor"), n_pieces)
        self._outline.set_aside("link", link.get("tooltip", ""), self._line, self._line)

    def _write_link(self, address: str, anchor: str | None, n_pieces: int) -> None:
        # Word makes up the bookmarks that start with "_", and renames them as it likes.
        if anchor and (address or not anchor.startswith("_")):
            address += f"#{anchor}"
        shown = "".join(self._outline.block.pieces[n_pieces:])
        write_link(self._outline, address, shown, self._line, self._line)

    def _read_simple_field(self, simple: Element) -> None:
        n_pieces = len(self._outline.block.pieces) if len(simple) else None
        self._fields.append(_Field(None, [simple.get("instr", "")], n_pieces))
        self._read_all(simple)
        self._end_field()

    def _read_field_mark(self, mark: Element) -> None:
        kind = mark.get("fldCharType")
        if kind == "begin":
            self._fields.append(_Field(mark.find("ffData")))
        elif kind == "separate" and self._fields:
            self._fields[-1].n_pieces = len(self._outline.block.pieces)
        elif self._fields:
            self._end_field()

    def _read_instruction(self, instruction: Element) -> None:
        if self._fields:
            self._fields[-1].instruction.append(instruction.text or "")

    def _is_page_number(self, computed: _Field) -> bool:
        return self._outline.in_margin and computed.name in _PAGE_FIELDS

    def _end_field(self) -> None:
        if not self._fields:
            return
        ended = self._fields.pop()
        form, instruction = ended.form, "".join(ended.instruction).strip()
        has_result = ended.n_pieces not in (None, len(self._outline.block.pieces))
        if form is not None and (box := form.find("checkBox")) is not None:
            is_ticked = is_on(value(box, "checked") or value(box, "default"))
            self._write(TICKED if is_ticked else UNTICKED)
        elif form is not None and (choices := form.find("ddList")) is not None:
            chosen = int(value(choices, "result") or value(choices, "default") or 0)
            for entry in [] if has_result else choices.findall("listEntry")[chosen : chosen + 1]:
                self._write(entry.get("val", ""))
        elif self._is_page_number(ended):
            self._outline.write(PAGE, self._line, self._line)
        elif ended.name == "HYPERLINK":
            address = re.match(r'\S+\s+"?([^"\s\\][^"]*)', instruction)
            anchor = re.search(r'\\l\s+"([^"]*)', instruction)
            self._write_link(
                address[1] if address else "", anchor and anchor[1], ended.n_pieces or 0
            )
        elif ended.n_pieces is None and ended.name not in _LAYOUT_FIELDS:
            self._outline.set_aside("formula", instruction, self._line, self._line)

    def _read_footnote_mark(self, mark: Element) -> None:
        label = f"{mark.tag.removesuffix('Reference')} {mark.get('id')}"
        self._outline.set_aside("footnote", label, self._line, self._line)

    def _write_comment(self, key: str | None) -> None:
        if (comment := self._comments.pop(key, None)) is not None:
            self._outline.set_aside("comment", _text(comment), self._line, self._line)

    def _read_drawing(self, drawing: Element) -> None:
        """A text box is read after its paragraph. All else is compared as a picture."""
        descriptions, sources = [], []
        relationships = self._package.relationships(self._part)
        waiting = [drawing]
        while waiting:
            element = waiting.pop()
            if element.tag == "txbxContent":
                self._text_boxes.append(element)
                continue
            waiting += reversed(element)
            if element.tag in ("docPr", "shape", "textpath", "t"):
                names = ("descr", "alt", "string")  # the last is a watermark's
                descriptions += [*filter(None, map(element.get, names)), element.text or ""]
            elif element.tag == "prstGeom" and element.get("prst") not in _RULES_AND_BOXES:
                sources.append(element.get("prst", ""))
            elif element.tag == "srcRect" and (crop := [x for x in element.items() if x[1] != "0"]):
                sources.append(str(sorted(crop)))
            elif element.tag == "pt":  # of a shape drawn by hand
                sources.append(f"{element.get('x')},{element.get('y')}")
            for key, name in element.items():
                if key.startswith("r:") and (related := relationships.get(name)):
                    is_named = related.is_external
                    sources.append(related.target if is_named else self._content_of(related.target))
        description, source = " ".join(descriptions).strip(), " ".join(sources)
        if description or source:
            source = fingerprint(source.encode()) if len(sources) > 1 else source
            write_picture(self._outline, description, source, self._line, self._line)

    def _describe_part(self, name: str) -> str:
        """A chart or a diagram is known by its labels and values, and a picture by its bytes."""
        if name.endswith(".xml"):
            texts = (
                each.text or "" for each in self._package.xml(name).iter() if each.tag in ("t", "v")
            )
            return fingerprint("\n".join(texts).encode())
        return fingerprint(self._package.read(name))

    def _read_chunk(self, chunk: Element) -> None:
        """Another file, which Word shows in this place."""
        name = self._package.relationships(self._part)[chunk.get("r:id", "")].target
        content, suffix = self._package.read(name), name.lower().rpartition(".")[2]
        if suffix in ("htm", "html", "xhtml"):
            read_html(decode(content, name), self._outline)
        elif suffix == "txt":
            self._outline.write(decode(content, name), self._line, self._line)
        else:
            raise InputError(f"holds a .{suffix:.9} file to merge in; open it in Word and save it")
        self._outline.end_block()


def _text(element: Element) -> str:
    return " ".join("".join(t.text or "" for t in p.iter("t")) for p in element.iter("p"))


def _linear(element: Element) -> str:
    """An equation on one line: "(14)/(100)"."""
    if element.tag == "t":
        return element.text or ""
    if element.tag in _REMOVED or element.tag in ("rPr", "ctrlPr"):
        return ""
    if element.tag == "r" and any(is_on(value(element, f"rPr/{x}")) for x in ("strike", "vanish")):
        return f"~~{element.findtext('t')}~~"
    if value(element, "fPr/type") == "noBar":
        return f"stack({', '.join(map(_linear, element[1:]))})"
    if element.tag.endswith("Pr"):  # such as the sign of a sum, or the kind of bracket
        return "".join(each.get("val", "") for each in element if each.tag.lower().endswith("chr"))
    parts = [_linear(child) for child in element if not child.tag.endswith("Pr")]
    signs = "".join(_linear(child) for child in element if child.tag.endswith("Pr"))
    if (pattern := _FORMULAS.get(element.tag)) and pattern.count("{}") == len(parts):
        return pattern.format(*parts)
    if element.tag in ("oMath", "r", "e", "num", "den", "sub", "sup", "deg", "fName", "lim", "ins"):
        return "".join(parts)
    return f"{signs or element.tag}({', '.join(parts)})" if parts else ""
