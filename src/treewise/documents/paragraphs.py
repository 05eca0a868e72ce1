"""A document's statements, put back into paragraphs."""

from dataclasses import replace

from treewise.findings import Paragraph
from treewise.reading.statement import Document


def paragraphs(document: Document) -> list[Paragraph]:
    """A link's target is left out, as a reader does not see it."""
    found: list[Paragraph] = []
    group = None
    for statement in (each for each in document.statements if each.literal != "link"):
        text, marker = statement.span.plain, statement.marker
        if statement.group == group and (statement.follows or statement.literal) and not marker:
            found[-1] = replace(found[-1], text=f"{found[-1].text} {text}")
            continue
        group = statement.group
        level = (statement.level or 2) if statement.kind == "heading" else None
        text = f"{marker} {text}" if marker else text
        start, depth = statement.span.start, statement.depth
        found.append(Paragraph(text=text, start=start, level=level, depth=depth))
    return found
