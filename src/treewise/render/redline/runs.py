"""A Word paragraph as a string, and the runs that hold any stretch of it."""

from collections.abc import Iterator
from copy import deepcopy
from typing import Any, NamedTuple

from docx.oxml.ns import qn
from docx.oxml.parser import OxmlElement

Element = Any  # lxml has no annotations

FIELD_START, FIELD_END, OBJECT = "\x13", "\x15", "\x01"
PARAGRAPH, RUN, TEXT, TABLE, ROW, CELL = map(qn, ("w:p", "w:r", "w:t", "w:tbl", "w:tr", "w:tc"))
INSERTED, DELETED, ID, VALUE = map(qn, ("w:ins", "w:del", "w:id", "w:val"))

_PROPERTIES, _DELETED_TEXT = qn("w:rPr"), qn("w:delText")
_FIELD_MARKS = {"begin": FIELD_START, "separate": "\x14", "end": FIELD_END}
_CHARACTERS = {
    qn(f"w:{tag}"): character
    for character, tags in {
        "": "lastRenderedPageBreak commentReference",
        "\t": "tab ptab",
        "\n": "br cr",
        "\u2011": "noBreakHyphen",
        "\xad": "softHyphen",
        "\x14": "instrText delInstrText",
    }.items()
    for tag in tags.split()
}


class Piece(NamedTuple):
    """A run, which holds text or one other thing."""

    run: Element
    text: str


def element(tag: str, **attributes: object) -> Element:
    return OxmlElement(f"w:{tag}", {qn(f"w:{key}"): str(x) for key, x in attributes.items()})


def inside(parent: Element, *tags: str) -> Iterator[Element]:
    """The outermost elements with these tags, through links and content controls."""
    for child in parent:
        if child.tag in tags:
            yield child
        elif not str(child.tag).endswith("}oMath"):
            yield from inside(child, *tags)


def separate_runs(root: Element) -> None:
    """Leave one thing in each run, so that it can be tracked alone."""
    for run in list(root.iter(RUN)):
        for content in reversed([each for each in run if each.tag != _PROPERTIES][1:]):
            _add_run_after(run, content)


def pieces(paragraph: Element, without: str | None = None) -> list[Piece]:
    """`without` is `INSERTED` or `DELETED`. Of a field that lasts longer, only text is taken."""
    found: list[Piece] = []
    open_fields: list[list[Piece]] = []
    for run in inside(paragraph, RUN):
        if run.getparent().tag == without or not (text := _text(run)):
            continue
        if text == FIELD_START:
            open_fields.append([])
        if open_fields or text not in _FIELD_MARKS.values():
            (open_fields[-1] if open_fields else found).append(Piece(run, text))
        if text == FIELD_END and open_fields:
            ended = open_fields.pop()
            (open_fields[-1] if open_fields else found).extend(ended)
    found += (each for rest in open_fields for each in rest if _is_shown(each))
    return found


def _is_shown(piece: Piece) -> bool:
    return piece.text not in _FIELD_MARKS.values()


def _text(run: Element) -> str:
    if not len(run) or (content := run[-1]).tag == _PROPERTIES:
        return ""
    if content.tag in (TEXT, _DELETED_TEXT):
        return content.text or ""
    if content.tag == qn("w:fldChar"):
        return _FIELD_MARKS.get(content.get(qn("w:fldCharType")), "")
    return _CHARACTERS.get(content.tag, OBJECT)


def joined(found: list[Piece]) -> str:
    return "".join(piece.text for piece in found)


def runs_by_offset(found: list[Piece], cuts: set[int]) -> dict[int, Element]:
    """Split the runs, so that one starts at each cut."""
    runs, start = {}, 0
    for run, text in found:
        places = [at for at in range(1, len(text)) if start + at in cuts]
        for at in reversed(places):
            content = run[-1]
            content.set(qn("xml:space"), "preserve")
            rest = deepcopy(content)
            content.text, rest.text = content.text[:at], content.text[at:]
            runs[start + at] = _add_run_after(run, rest)
        runs[start] = run
        start += len(text)
    return dict(sorted(runs.items()))


def _add_run_after(run: Element, content: Element) -> Element:
    run.addnext(added := element("r"))
    added.extend([*map(deepcopy, run.findall(_PROPERTIES)), content])
    return added
