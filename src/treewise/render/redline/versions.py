"""One version as a Word document: its own file, or one that is typed from what was read."""

import io
from bisect import bisect_right
from collections.abc import Callable, Sequence
from typing import NamedTuple

import docx
from docx.document import Document
from docx.oxml.ns import qn
from docx.shared import Inches

from treewise.findings import Paragraph, Span
from treewise.render.redline.runs import PARAGRAPH, Element, element, separate_runs
from treewise.render.terminal import printable

_INDENT = 0.3  # inches for each list around a paragraph
_DEEPEST = 9
# An earlier round of tracked changes.
_REMOVED = ("{*}del", "{*}moveFrom", "{*}cellDel")
_KEPT = ("{*}ins", "{*}moveTo")
_RECORDS = [
    f"{{*}}{name}"
    for name in "pPrChange rPrChange sectPrChange tblPrChange tblPrExChange tblGridChange "
    "trPrChange tcPrChange numberingChange cellIns moveFromRangeStart moveFromRangeEnd "
    "moveToRangeStart moveToRangeEnd".split()
]


class Version(NamedTuple):
    """`paragraph_of` gives None for a span outside the body."""

    document: Document
    paragraph_of: Callable[[Span], Element | None]


def opened(content: bytes) -> Version:
    document = docx.Document(io.BytesIO(content))
    # As a span's `line` counts them.
    paragraphs = document.element.xpath(
        "//w:p[not(ancestor::*[local-name() = 'Fallback' or self::w:del or self::w:moveFrom"
        " or w:trPr/w:del or w:tcPr/w:cellDel])]"
    )
    make_ready(body := document.element.body)
    left = set(body.iter(PARAGRAPH))

    def paragraph_of(span: Span) -> Element | None:
        lines = range(span.line - 1, len(paragraphs))
        return next((paragraphs[line] for line in lines if paragraphs[line] in left), None)

    return Version(document, paragraph_of)


def typed(paragraphs: Sequence[Paragraph]) -> Version:
    document = docx.Document()
    document.core_properties.author = document.core_properties.comments = ""
    end, starts = document.element.body[-1], {}
    for each in paragraphs or [Paragraph(text="", start=0)]:
        end.addprevious(paragraph := element("p"))
        if each.level:
            paragraph.style = f"Heading{min(each.level, _DEEPEST)}"
        elif each.depth:
            paragraph.get_or_add_pPr().ind_left = Inches(_INDENT * min(each.depth, _DEEPEST))
        paragraph.add_r().text = as_text(each.text)
        starts[each.start] = paragraph
    separate_runs(document.element)
    ordered = sorted(starts)
    return Version(document, lambda x: starts[ordered[max(bisect_right(ordered, x.start) - 1, 0)]])


def as_text(text: str) -> str:
    """XML cannot hold control characters, so they are spelled out."""
    return "\n".join("\t".join(map(printable, x.split("\t"))) for x in text.split("\n"))


def make_ready(root: Element) -> Element:
    """Accept the changes that it tracks already, as `diff` did, and separate its runs."""
    for each in list(root.iter(*_RECORDS)):
        each.getparent().remove(each)
    for each in list(root.iter(*_KEPT)):
        for child in list(each):
            each.addprevious(child)
        each.getparent().remove(each)
    joining = []
    for each in list(root.iter(*_REMOVED)):
        parent = each.getparent()
        if parent.tag in (qn("w:trPr"), qn("w:tcPr")):
            each = parent.getparent()
        elif parent.tag == qn("w:rPr") and parent.getparent().tag == qn("w:pPr"):
            joining.append(parent.getparent().getparent())
        if each.getparent() is not None:
            each.getparent().remove(each)
    for paragraph in dict.fromkeys(joining):
        _join_to_the_next(paragraph)
    for table in [each for each in root.iter("{*}tbl") if each.find(".//{*}tr") is None]:
        table.getparent().remove(table)
    separate_runs(root)
    return root


def _join_to_the_next(paragraph: Element) -> None:
    following = next(paragraph.itersiblings(PARAGRAPH, "{*}tbl"), None)
    if following is not None and following.tag == PARAGRAPH:
        start = following.pPr is not None
        following[start:start] = paragraph[1:]
        paragraph.getparent().remove(paragraph)
