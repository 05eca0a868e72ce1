"""Read a page from the tree that a browser would build."""

import re
from collections.abc import Iterator, Sequence

import turbohtml
from turbohtml import Element, Node, Text

from treewise.reading import limits
from treewise.reading.css import Sheets
from treewise.reading.outline import Outline
from treewise.reading.symbols import fingerprint, picture
from treewise.reading.tags import Tags

_LAYOUT = frozenset("head script style template title datalist".split())
_SHAPES = "path, rect, circle, ellipse, line, polygon, polyline, use"
_FOOTNOTE_MARK = re.compile(r"\s*\[?(?:\d{1,3}|[a-z*†‡]|[ivx]+)\]?\s*")
_INDENT = re.compile(r"(?<=[\n ])[ \t]+")
_UNWRAPPED = str.maketrans("\r\n", "  ")


def read_html(source: str, outline: Outline) -> None:
    """A place is the number of a line in the source."""
    limits.SOURCE_LINES.check(source.count("\n"))
    limits.TAGS.check(n_tags := source.count("<"))
    document = turbohtml.parse(source)
    _write_title(document, outline)
    for base in document.select("base[href]"):
        outline.set_aside("link", base.attr("href") or "", *[base.source_line or 1] * 2)
    _Page(document, Tags(outline, source), Sheets(document, n_tags)).walk()


def _write_title(document: turbohtml.Document, outline: Outline) -> None:
    """One that repeats the first heading is compared there."""
    title, heading = found = [document.select_one(each) for each in ("head > title", "h1")]
    texts = [" ".join(each.text.split()) for each in found if each is not None]
    if title is not None and texts[0] and (heading is None or texts[0] != texts[1]):
        line = title.source_line or 1
        outline.set_aside("front matter", f"(title) {texts[0]}", line, line)
        outline.end_block()


class _Page:
    def __init__(self, document: turbohtml.Document, tags: Tags, sheets: Sheets) -> None:
        self._document, self._outline, self._tags = document, tags.outline, tags
        self._sheets = sheets
        self._marks, self._footnotes, self._backlinks = _find_footnotes(document)
        self._line, self._n_preformatted = 1, 0

    def walk(self) -> None:
        stack: list[tuple[Element | None, Iterator[Node]]] = [(None, iter(self._document.children))]
        while stack:
            parent, children = stack[-1]
            if (node := next(children, None)) is None:
                stack.pop()
                if parent is not None:
                    self._leave(parent)
            elif isinstance(node, Text):
                self._write(node.data)
            elif isinstance(node, Element):
                self._line = node.source_line or self._line
                if node.tag not in _LAYOUT and node not in self._backlinks:
                    stack.append((node, iter(self._enter(node))))

    def _write(self, text: str) -> None:
        if len(text) > limits.CHARACTERS.most:
            limits.CHARACTERS.check(len(text) - text.count(" "))
        if not self._n_preformatted:
            text = _INDENT.sub("", text)
        for number, line in enumerate(text.split("\n")):
            if number:
                self._tags.write("\n" if self._n_preformatted else " ", self._line, self._line)
                self._line += 1
            self._tags.write(line.translate(_UNWRAPPED), self._line, self._line)

    def _enter(self, element: Element) -> Sequence[Node]:
        """Returns the children that are still to be read."""
        tag, line, outline = element.tag, self._line, self._outline
        if element in self._marks:
            outline.set_aside("footnote", self._marks[element], line, line)
            return ()
        attributes = {
            name: " ".join(value) if isinstance(value, list) else value or ""
            for name, value in element.attrs.items()
        }
        if winners := self._sheets.declarations_for(element, self._tags.style):
            attributes["style"] = f"{attributes.get('style', '')};{winners}"
        self._tags.open(tag, attributes, line, line)
        for rule in self._sheets.unresolved_for(element):
            outline.set_aside("state", f"(style) {rule}", line, line)
        if element in self._footnotes:
            outline.footnote = self._footnotes[element]
        if tag == "pre" and not _is_prose(element):
            outline.set_aside("code", element.text.strip("\n"), line, line)
            for struck in element.select("s, del, strike, [hidden]"):
                outline.set_aside("struck", struck.text[:200], line, line)
            return ()
        if tag == "math":
            outline.write_formula(_linear(element), line)
            return ()
        if tag == "select":
            self._write_choice(element)
            return ()
        if tag == "svg" and (shapes := element.select(_SHAPES)):
            drawn = fingerprint("".join(shape.html for shape in shapes).encode())
            title = element.select_one("title")
            label = attributes.get("aria-label") or (title.text if title is not None else "")
            outline.set_aside("picture", picture(label, drawn), line, line)
        self._n_preformatted += tag in ("pre", "textarea")
        return () if tag == "iframe" else element.children

    def _leave(self, element: Element) -> None:
        if element in self._marks:
            return
        if element.tag == "textarea" or (element.tag == "pre" and _is_prose(element)):
            self._n_preformatted -= 1
        self._tags.close(element.tag, self._line, self._line)
        if element in self._footnotes:
            self._outline.end_block()
            self._outline.footnote = None

    def _write_choice(self, select: Element) -> None:
        options = select.select("option")
        chosen = [option for option in options if "selected" in option.attrs]
        shown = chosen if chosen or "multiple" in select.attrs else options[:1]
        self._write(f" {', '.join(map(_label, shown))} ")
        offered = " | ".join(sorted(map(_label, options)))
        self._outline.set_aside("hidden", offered, self._line, self._line)


def _label(option: Element) -> str:
    return option.attr("label") or option.text.strip()


def _is_prose(pre: Element) -> bool:
    """Licences and RFCs are often set in `<pre>`. Code has `<code>`, or few plain words."""
    if pre.select_one("code, samp, kbd") is not None:
        return False
    words = pre.text.split()
    n_plain = sum(word.strip("\"'(),.:;").isalnum() for word in words)
    return n_plain > 0.85 * len(words) and any(word.endswith(".") for word in words)


def _linear(node: Node, depth: int = 0) -> str:
    """MathML on one line: "mfrac(14, 100)"."""
    limits.NESTING.check(depth)
    if not isinstance(node, Element):
        return node.text.strip()
    parts = list(filter(None, (_linear(child, depth + 1) for child in node.children)))
    is_plain = node.tag in ("math", "mrow", "mi", "mn", "mo", "mtext", "semantics", "annotation")
    return " ".join(parts) if is_plain else f"{node.tag}({', '.join(parts)})"


def _find_footnotes(
    document: turbohtml.Document,
) -> tuple[dict[Element, str], dict[Element, str], set[Element]]:
    """The marks and the notes, each with its label, and the links that lead back to a mark."""
    links = document.select("a[href^='#']")
    named = document.select("[id], a[name]") if links else []
    targets = {f"#{each.attr('id') or each.attr('name')}": each for each in named}
    marks: dict[Element, str] = {}
    notes: dict[Element, str] = {}
    backlinks: set[Element] = set()
    for link in links:
        label = link.attr("href") or ""
        if (target := targets.get(label)) is None:
            continue
        if target in marks or any(child in marks for child in target.children[:1]):
            backlinks.add(link)
        elif _FOOTNOTE_MARK.fullmatch(link.text) and (
            link.closest("sup") is not None or link.select_one("sup") is not None
        ):
            note = target.closest("li, p, div, aside")
            if note is not None and note not in link.ancestors:
                marks[link], notes[note] = label, label
    return marks, notes, backlinks
