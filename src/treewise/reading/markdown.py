"""Read Markdown, keeping the place of every character."""

import re
from functools import cache
from html import unescape

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock, fence
from markdown_it.token import Token
from mdit_py_plugins.admon import admon_plugin
from mdit_py_plugins.footnote import footnote_plugin

from treewise.reading import limits
from treewise.reading.blocks import LINE_END, line_starts
from treewise.reading.outline import Outline
from treewise.reading.tables import Cell
from treewise.reading.tags import (
    KNOWN,
    Tags,
    write_admonition,
    write_code,
    write_link,
    write_picture,
)

_FRONT_MATTER = re.compile(
    r"(---|\+\+\+)[ \t]*[\r\n]+(?=(?:#.*[\r\n]+)*[\w.\"-]+ ?[:=])(?s:.*?)[\r\n]\1[ \t]*(?![^\r\n])"
)
_LINK_TARGET = re.compile(r"\](?:\((?:[^()]|\([^()]*+\))*+\)|\[[^\]]*+\])?")
_WORD_OR_SPACE = re.compile(r"[^\s|]+|\s+|\|")
_HTML = re.compile(
    r"(?P<comment><!--(?s:.*?)(?:-->|\Z))"
    r"|(?P<code><(?P<raw>script|style|pre)\b(?s:.*?)(?:</(?P=raw)>|\Z))"
    r"|<(?P<slash>/?)(?P<tag>[a-z][a-z\d]*+)(?P<attributes>(?:[\s/][^<>]*+)?)>"
    r"|&#?\w++;|[^<&]++|[<&]",
    re.IGNORECASE,
)
_NOT_OF_A_SENTENCE = re.compile(r"</?(?:script|style|textarea|iframe|pre|html|head|body)\b", re.I)
_ATTRIBUTE = re.compile(r"""([\w-]++)(?:\s*=\s*(?:"([^"]*+)"|'([^']*+)'|(\S++)))?""")
_FLAGS = frozenset(
    "hidden checked disabled reversed open controls selected nowrap markdown".split()
)
_ADDRESS = re.compile(r"\w+://|www\.|mailto:|[#/.]")
_COMPARISON = re.compile(r"\s*>[ =]*[$£€]?\d")
_PLUS = re.compile(r"\s*\+ +[$£€]?\d")
_ADMONITION = re.compile(r"\[!(\w+)\]|:::+ ?(\w+)")  # as GitHub and Docusaurus write one
_TILDES = re.compile(r"[ \t]*~~~")
_MARKS = "*_[]<>|~`&\\#"


def read_markdown(source: str, outline: Outline, *, is_pasted: bool) -> None:
    """Text that `is_pasted` may not be Markdown at all, so less of it is taken for markup."""
    limits.MARKS.check(sum(map(source.count, _MARKS)))
    body = source
    if front := _FRONT_MATTER.match(source):
        outline.set_aside("front matter", LINE_END.sub("\n", front[0]), 0, front.end())
        outline.end_block()
        body = "".join(LINE_END.findall(front[0])) + source[front.end() :]
    _Walker(source, outline, is_pasted).walk(_parser(is_pasted).parse(body))


@cache
def _parser(is_pasted: bool) -> MarkdownIt:
    options = {"maxNesting": 2 * limits.NESTING.most + 4, "inline_definitions": True}
    parser = MarkdownIt("commonmark", options).enable(["table", "strikethrough"])
    parser.use(admon_plugin).use(footnote_plugin, inline=False, move_to_end=False)
    parser.block.ruler.at(
        "fence", _fence, {"alt": ["paragraph", "reference", "blockquote", "list"]}
    )
    parser.validateLink = lambda url: True  # type: ignore[method-assign]
    parser.normalizeLink = parser.normalizeLinkText = str  # type: ignore[method-assign,assignment]
    # Left apart, each escape and entity keeps its own spelling, by which it is found.
    return parser.disable(["text_join", *(["code"] if is_pasted else [])])


def _fence(state: StateBlock, line: int, end: int, silent: bool) -> bool:
    """Tildes that touch a line of text underline it, and with none to close them are a rule."""
    if _TILDES.match(state.src, state.bMarks[line]):
        is_closed = state.src.find("~~~", state.eMarks[line]) >= 0
        if silent or not is_closed:  # `silent` asks whether a paragraph ends here
            return False
    return fence(state, line, end, silent)


class _Walker:
    """Finds each piece of a block in the source, since markdown-it places only whole lines."""

    def __init__(self, source: str, outline: Outline, is_pasted: bool) -> None:
        self._source, self._outline, self._is_pasted = source, outline, is_pasted
        self._lines = [*line_starts(source), len(source)]
        self._tags = Tags(outline, source)
        self._place, self._limit = 0, len(source)
        self._targets: set[object] = set()
        self._opened: list[str] = []
        self._has_prefix = False
        self._has_style_sheet = "<style" in source  # whose rules may hide what they name
        # For the ordered list at each level, its first number and its count of items so far.
        self._numbers: dict[int, tuple[str, int]] = {}

    def walk(self, tokens: list[Token]) -> None:
        children = [child for token in tokens for child in token.children or ()]
        self._targets = {child.attrs.get("href") or child.attrs.get("src") for child in children}
        for token in tokens:
            limits.NESTING.check(token.level // 2)  # deeper, markdown-it would leave text out
            if token.map and token.type not in ("inline", "td_open", "th_open"):
                self._place, self._limit = (self._lines[line] for line in token.map)
            self._read_block(token)

    def _read_block(self, token: Token) -> None:
        outline, place = self._outline, self._place
        if token.type == "inline":
            self._read_inline(token)
        elif token.type == "html_block":
            self._read_html(place, self._limit)
            outline.end_block()
        elif token.type in ("fence", "code_block"):
            remark = re.sub(r"^[\w+#-]* ?", "", token.info.strip())  # less the language's name
            self._write_literal_block(f"{remark}\n{token.content}".strip("\n"))
        elif token.type == "definition":
            self._read_definition(token.meta["url"])
        elif token.type.startswith("footnote_reference"):
            outline.end_block()
            outline.footnote = token.meta["label"] if token.nesting > 0 else None
        elif token.nesting > 0:
            self._open(token)
        elif token.nesting < 0:
            if token.type == "tr_close":
                self._read_spare_cells()
            self._tags.close(self._opened.pop(), place, place)
            outline.end_block()
            self._has_prefix = False

    def _open(self, token: Token) -> None:
        outline, place, source = self._outline, self._place, self._source
        if self._has_prefix and token.type == "heading_open":
            outline.block.kind, outline.block.level = "heading", int(token.tag[1])
        # The paragraph's tag would end the block that holds its prefix.
        is_begun = self._has_prefix and token.type in ("paragraph_open", "heading_open")
        self._opened.append("begun" if is_begun else token.tag)
        self._tags.open(self._opened[-1], {}, place, place)
        self._has_prefix = False
        if token.type == "heading_open" and token.markup in ("=", "-"):
            # A sentence with a rule right under it is no heading.
            is_sentence = source[place : self._limit].rstrip("=- \t\r\n").endswith(".")
            outline.block.kind = "sentence" if is_sentence else "heading"
        elif token.type == "list_item_open" and token.info:
            # The number may be the text's own, as in "42. That is the answer", so it is kept.
            outline.block.marker = None
            # A list that is typed as 1, 1, 1 is shown counting up.
            first, n_before = self._numbers.get(token.level, (token.info, 0))
            self._numbers[token.level] = first, n_before + 1
            is_counted = token.info == first == "1" and n_before < 999
            shown = 1 + n_before if is_counted else token.info
            self._prefix(token.info + token.markup, f"{shown}{token.markup}")
        elif token.type == "admonition_open":
            kinds = str(token.attrs["class"]).removeprefix("admonition ")
            write_admonition(outline, kinds, *self._take(token.meta["tag"]))
        elif token.type == "ordered_list_open":
            self._numbers.pop(token.level + 1, None)
        elif token.type == "list_item_open" and _PLUS.match(source, place, self._limit):
            self._prefix("+")
        elif token.type == "blockquote_open" and _COMPARISON.match(source, place, self._limit):
            self._prefix(">")

    def _prefix(self, mark: str, shown: str | None = None) -> None:
        """Write a mark into the paragraph that opens next."""
        start, end = self._take(mark)
        self._outline.write(shown or mark, start, end)
        self._outline.write(" ", end, end)
        self._has_prefix = True

    def _read_inline(self, inline: Token) -> None:
        content = inline.content
        if (
            len(content) > 4
            and content.startswith("$$")
            and content.find("$$", 2) == len(content) - 2
        ):
            self._outline.set_aside("formula", content, *self._rest())
            return
        self._place, _ = self._take(content.partition("\n")[0])  # past a list's marker
        children = inline.children or []
        if (kind := _ADMONITION.match(content)) and children[0].content.startswith(kind[0]):
            write_admonition(self._outline, kind[1] or kind[2], *self._take(kind[0]))
            children[0].content = children[0].content.removeprefix(kind[0])
        self._read_children(children)

    def _read_children(self, tokens: list[Token]) -> None:
        outline, tags = self._outline, self._tags
        target, n_pieces, is_arithmetic = "", 0, False
        # A pasted sentence with a tag such as <script> is about markup, so it stays as typed.
        is_about_markup = self._is_pasted and any(
            token.type == "html_inline" and _NOT_OF_A_SENTENCE.match(token.content)
            for token in tokens
        )
        for token in tokens:
            if token.type in ("text", "code_inline"):
                for piece in _WORD_OR_SPACE.findall(token.content):
                    tags.write(piece, *self._take("" if piece.isspace() else piece))
                if token.type == "code_inline":
                    write_code(outline, token.content, self._place)
            elif is_about_markup and (token.type == "html_inline" or token.info == "entity"):
                typed = token.markup or token.content
                tags.write(typed, *self._take(typed))
            elif token.type == "text_special":
                tags.write(token.content, *self._take(token.markup))
            elif token.type in ("softbreak", "hardbreak"):
                tags.write("\n", self._place, self._place)
            elif token.type == "html_inline":
                start, end = self._take(token.content.partition("\n")[0])
                self._read_html(start, end, token.content)
            elif token.type == "footnote_ref":
                label = token.meta["label"]
                outline.set_aside("footnote", label, *self._take(f"[^{label}]"))
            elif token.type == "link_open":
                target, n_pieces = _target(token, "href"), len(outline.block.pieces)
            elif token.type == "link_close":
                place = self._take(">") if token.markup == "autolink" else self._take_target()
                write_link(outline, target, "".join(outline.block.pieces[n_pieces:]), *place)
            elif token.type == "image":
                start, _ = self._take("![")
                _, end = self._take_target()
                write_picture(outline, token.content, _target(token, "src"), start, end)
            else:  # emphasis, unless its stars multiply, as in 2*3*4
                start, end = self._take(token.markup)
                if token.nesting > 0:
                    around = self._source[max(start - 1, 0) : start] + self._source[end : end + 1]
                    is_arithmetic = token.tag != "s" and len(around) == 2 and around.isalnum()
                if is_arithmetic:
                    tags.write(token.markup, start, end)
                elif token.nesting > 0:
                    tags.open(token.tag, {}, start, end)
                if token.nesting < 0:
                    tags.close(token.tag, start, end)
                    is_arithmetic = False

    def _read_html(self, start: int, end: int, given: str | None = None) -> None:
        """What only looks like a tag, such as <landlord>, is text."""
        html = self._source[start:end] if given is None else given
        for piece in _HTML.finditer(html):
            place = min(start + piece.start(), end - 1), min(start + piece.end(), end)
            tag, attributes = (piece["tag"] or "").lower(), _attributes(piece["attributes"] or "")
            if piece["comment"]:
                if self._is_pasted:
                    self._outline.set_aside("comment", piece[0], *place)
            elif piece["code"]:
                self._outline.set_aside("code", LINE_END.sub("\n", piece[0]), *place)
            elif tag not in KNOWN or attributes is None or tag in ("text", "image", "option"):
                text = unescape(piece[0]) if piece[0].startswith("&") else piece[0]
                self._tags.write(text.replace("\r", " "), *place)
            elif piece["slash"]:
                self._tags.close(tag, *place)
            else:
                self._tags.open(tag, attributes, *place)
                for name in ("class", "id") if self._has_style_sheet else ():
                    self._outline.set_aside("state", attributes.get(name, ""), *place)

    def _read_definition(self, target: str) -> None:
        """One that no link uses may be a line of text, as in "[Status]: approved"."""
        if target in self._targets:
            return
        start, end = self._rest()
        if _ADDRESS.match(target):
            self._outline.set_aside("link", self._source[start:end], start, end)
        else:
            self._tags.write(self._source[start:end], start, end)
        self._outline.end_block()

    def _read_spare_cells(self) -> None:
        """markdown-it leaves out the cells that its header has no column for."""
        rest = self._source[self._place : self._limit].partition("|")[2]
        for cell in filter(None, map(str.strip, rest.split("|"))):
            self._outline.open_cell(Cell())
            self._outline.write(cell, *self._take(cell))

    def _write_literal_block(self, code: str) -> None:
        self._outline.end_block()
        self._outline.set_aside("code", code, *self._rest())
        self._outline.end_block()

    def _rest(self) -> tuple[int, int]:
        """What is left of the block, without the space around it."""
        rest = self._source[self._place : self._limit]
        return self._limit - len(rest.lstrip()), self._place + len(rest.rstrip())

    def _take(self, piece: str) -> tuple[int, int]:
        start = self._source.find(piece, self._place, self._limit)
        if start < 0:  # the parser's own, as is the title of an admonition that has none
            return self._place, min(self._place + 1, self._limit)
        self._place = start + len(piece)
        return start, self._place

    def _take_target(self) -> tuple[int, int]:
        target = _LINK_TARGET.search(self._source, self._place, self._limit)
        if target is None:
            return self._place, self._place
        self._place = target.end()
        return target.span()


def _target(token: Token, attribute: str) -> str:
    title = token.attrs.get("title")
    return f'{token.attrs[attribute]} "{title}"' if title else str(token.attrs[attribute])


def _attributes(written: str) -> dict[str, str] | None:
    """None if they are mere words, as in "<a named person>"."""
    found = {m[1].lower(): m[2] or m[3] or m[4] or "" for m in _ATTRIBUTE.finditer(written)}
    if "=" not in written and not _FLAGS.issuperset(found):
        return None
    return {name: unescape(value) for name, value in found.items()}
