"""Walk HTML and Markdown into an outline, keeping the place of every character."""

import html
import re
from collections.abc import Iterator
from functools import cache
from html.parser import HTMLParser

from markdown_it import MarkdownIt
from markdown_it.token import Token
from mdit_py_plugins.front_matter import front_matter_plugin

from treewise.reading.outline import Block, Outline

LINE_END = re.compile(r"\r\n|\r|\n")
# Marks a line break that the author asked for. A plain "\n" may be mere wrapping.
HARD_BREAK = "\u2028"

_ENTITY_OR_TEXT = re.compile(r"&#?\w+;?|[^&]+|&")
_LINK_TARGET = re.compile(r"\](?:\((?:[^()]|\([^()]*\))*\)|\[[^\]]*\])?")
_WORD_OR_SPACE = re.compile(r"[^\s|]+|\s+|\|")
_TOML_FRONT_MATTER = re.compile(r"\A\+\+\+[\r\n].*?[\r\n]\+\+\+", re.DOTALL)
_STRUCK = re.compile(r"(?i)<(/?)(?:s|del|strike)\b")
_UNWRAPPED = str.maketrans("\r\n", "  ")


def line_starts(text: str) -> list[int]:
    return [0, *(match.end() for match in LINE_END.finditer(text))]


def html_blocks(source: str) -> list[Block]:
    outline = Outline()
    _HtmlWalker(outline, source).walk()
    return outline.finish()


def markdown_blocks(source: str, *, is_plain: bool) -> list[Block]:
    """In plain text, indented lines and angle brackets are prose like the rest."""
    outline, lines = Outline(), [*line_starts(source), len(source)]
    cursor = _Cursor(source)
    for token in _markdown(is_plain).parse(_TOML_FRONT_MATTER.sub(_line_ends, source)):
        if token.map and token.type in ("paragraph_open", "heading_open", "tr_open", "html_block"):
            cursor.place, cursor.limit = lines[token.map[0]], lines[token.map[1]]
        if token.type == "html_block":
            _HtmlWalker(outline, source[cursor.place : cursor.limit], cursor.place).walk()
        elif token.type == "inline":
            _walk_inline(token, cursor, outline)
        elif token.nesting:
            (outline.open if token.nesting > 0 else outline.close)(token.tag)
    return outline.finish()


def _line_ends(match: re.Match[str]) -> str:
    return "".join(LINE_END.findall(match[0]))


@cache
def _markdown(is_plain: bool) -> MarkdownIt:
    parser = MarkdownIt("commonmark", {"html": not is_plain, "maxNesting": 100})
    parser.use(front_matter_plugin).enable(["table", "strikethrough"])
    # Left apart, each escape and entity keeps its own spelling, by which it is found.
    return parser.disable(["text_join", *(["code", "entity", "reference"] if is_plain else [])])


class _Cursor:
    """Finds each piece of a block in the source, since markdown-it places only whole lines."""

    def __init__(self, source: str) -> None:
        self.source, self.place, self.limit = source, 0, len(source)

    def take(self, piece: str) -> tuple[int, int]:
        start = self.source.find(piece, self.place, self.limit)
        if start < 0:
            return self.place, self.place
        self.place = start + len(piece)
        return start, self.place

    def words(self, text: str) -> Iterator[tuple[str, int, int]]:
        for piece in _WORD_OR_SPACE.findall(text):
            yield (piece, self.place, self.place) if piece.isspace() else (piece, *self.take(piece))

    def pass_link_target(self) -> None:
        if target := _LINK_TARGET.search(self.source, self.place, self.limit):
            self.place = target.end()


def _walk_inline(inline: Token, cursor: _Cursor, outline: Outline) -> None:
    cursor.place, _ = cursor.take(inline.content.partition("\n")[0])  # past a list's marker
    is_struck = False
    for token in inline.children or ():
        if token.type in ("s_open", "s_close"):
            is_struck = token.type == "s_open"
        elif token.type == "html_inline" and (tag := _STRUCK.match(token.content)):
            is_struck = not tag[1]
            cursor.take(token.content)
        elif is_struck:
            cursor.take(token.content)
        elif token.type in ("text", "code_inline"):
            for word in cursor.words(token.content):
                outline.write(*word)
        elif token.type == "text_special":
            outline.write(token.content, *cursor.take(token.markup))
        elif token.type in ("softbreak", "hardbreak"):
            outline.write("\n", cursor.place, cursor.place)
        elif token.type == "html_inline":
            place = cursor.take(token.content)
            if token.content.lower().startswith("<br"):
                outline.write(HARD_BREAK, *place)
        elif token.type in ("link_close", "image") and token.markup != "autolink":
            cursor.pass_link_target()


class _HtmlWalker(HTMLParser):
    def __init__(self, outline: Outline, source: str, offset: int = 0) -> None:
        super().__init__()
        self._outline, self._source, self._offset = outline, source, offset
        self._lines = [0, *(match.end() for match in re.finditer("\n", source))]

    def walk(self) -> None:
        self.feed(self._source)
        self.close()

    def handle_starttag(self, tag: str, attrs: object) -> None:
        if tag == "br":
            self._outline.write(HARD_BREAK, *[self._offset + self._place()] * 2)
        self._outline.open(tag)

    def handle_endtag(self, tag: str) -> None:
        self._outline.close(tag)

    def handle_data(self, data: str) -> None:
        """The data comes with its entities replaced, so it is read again from the source."""
        start = self._place()
        end = self._source.find("<", start + 1)
        if data == "<" or html.unescape(self._source[start : end if end >= 0 else None]) != data:
            place = self._offset + start
            self._outline.write(data.translate(_UNWRAPPED), place, place + len(data))
            return
        for piece in _ENTITY_OR_TEXT.finditer(self._source, start, end if end >= 0 else 1 << 62):
            text = html.unescape(piece[0]).translate(_UNWRAPPED)
            self._outline.write(text, self._offset + piece.start(), self._offset + piece.end())

    def _place(self) -> int:
        line, column = self.getpos()
        return self._lines[line - 1] + column
