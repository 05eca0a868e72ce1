"""What every reader produces: blocks of text that know where each character came from."""

import re
import unicodedata
from array import array
from dataclasses import dataclass, field, replace
from typing import Literal

from treewise.reading.numbering import Marker
from treewise.reading.statement import Kind, LiteralKind

AsideKind = LiteralKind | Literal["footnote", "inline code"]

LINE_END = re.compile(r"\r\n|\r|\n")
# Marks a line break that the author asked for. A plain "\n" may be mere wrapping.
HARD_BREAK = "\u2028"

_PLAIN = dict.fromkeys(map(ord, "\xad\u200b\u2060\ufeff"), "") | {
    code: unicodedata.normalize("NFKC", chr(code)) for code in range(ord("ﬀ"), ord("ﬆ") + 1)
}
_BROKEN_AT_A_HYPHEN = re.compile(r"(?<=\w-) *\n\s*+(?!(?:and|or|to)\b)(?=\w)")
# Models read ½ as 1/2, so 1½ would be 11/2.
_BEFORE_A_FRACTION = re.compile(r"(?<=\d)(?=[¼-¾⅐-⅞])")
_COLOUR = re.compile(r"\x1b\[[\d;]*m")


def plain_text(text: str) -> str:
    """On one line, without ligatures, invisible characters or terminal colours."""
    text = _COLOUR.sub("", text) if "\x1b" in text else text
    text = _BROKEN_AT_A_HYPHEN.sub("", text) if "\n" in text else text
    if not text.isascii():
        text = _BEFORE_A_FRACTION.sub(" ", unicodedata.normalize("NFC", text.translate(_PLAIN)))
    return " ".join(text.split())


def line_starts(text: str) -> list[int]:
    return [0, *(match.end() for match in LINE_END.finditer(text))]


@dataclass(slots=True)
class Aside:
    """A literal, a footnote's label, or a copy of the inline code that ends at `offset`."""

    kind: AsideKind
    content: str
    start: int
    end: int
    offset: int = 0


@dataclass(slots=True)
class Block:
    """A paragraph, heading, list item or table row.

    Attributes:
        depth: The number of lists around it.
        indent: In columns, besides the spaces that open its text. None if the file does not tell.
        quotes: As in `Statement`.
        group: The rows of a table share one.
        level: A heading's rank, from 1.
        marker: The bullet or number that the format sets before it.
        footnote: The label of the footnote that it is part of.
        in_margin: It is a page's header or footer.
        is_bold: All of its words are.
        is_tabular: It is a table's row, or its header.
        fields: As in `Statement`.
        starts, ends: Where each character of the text lies in the source. In a format whose text
            is extracted, a place is the number of a line or paragraph.
    """

    kind: Kind = "sentence"
    depth: int = 0
    indent: int | None = 0
    quotes: int | None = None
    group: int = 0
    level: int | None = None
    marker: str | None = None
    footnote: str | None = None
    in_margin: bool = False
    is_bold: bool = True
    is_tabular: bool = False
    fields: tuple[str, ...] = ()
    asides: list[Aside] = field(default_factory=list)
    pieces: list[str] = field(default_factory=list)
    starts: "array[int]" = field(default_factory=lambda: array("i"))
    ends: "array[int]" = field(default_factory=lambda: array("i"))

    @property
    def text(self) -> str:
        return "".join(self.pieces)

    def write(self, text: str, start: int, end: int) -> None:
        """Text as long as its source maps onto it. Any other, such as an entity, spans it all."""
        is_verbatim = len(text) == end - start
        self.pieces.append(text)
        self.starts.extend(range(start, end) if is_verbatim else [start] * len(text))
        self.ends.extend(range(start + 1, end + 1) if is_verbatim else [end] * len(text))

    def trim(self) -> None:
        """Remove the white space at its end."""
        self.pieces = [text := self.text.rstrip()]
        del self.starts[len(text) :], self.ends[len(text) :]
        for aside in self.asides:
            aside.offset = min(aside.offset, len(text))

    def extend(self, before: str, other: "Block") -> None:
        if other.starts:
            self.write(before, other.starts[0], other.starts[0])
        self.asides += [replace(a, offset=a.offset + len(self.starts)) for a in other.asides]
        self.pieces += other.pieces
        self.starts += other.starts
        self.ends += other.ends


@dataclass(slots=True)
class Paragraph:
    """A block, or those of its lines that stand on their own: `text[start:end]`."""

    block: Block
    text: str
    start: int
    end: int
    kind: Kind
    marker: Marker | None = None
    depth: int = 0
    nesting: int | None = None
    clause: str | None = None

    @property
    def indent(self) -> int:
        line = self.text[self.start : self.end].partition("\n")[0].expandtabs()
        return len(line) - len(line.lstrip()) + (self.block.indent or 0)

    @property
    def plain(self) -> str:
        return plain_text(self.text[self.start : self.end])
