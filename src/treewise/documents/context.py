"""What a statement depends on besides its own words, and whether that is the same in two versions.

A table row needs nothing here, since it is read with its header.
"""

from collections.abc import Sequence
from typing import NamedTuple

from treewise.reading.statement import Document, Statement


class Context(NamedTuple):
    """The statements that govern another.

    Attributes:
        headings: Those above it, the outermost first.
        owner: For a literal, the prose that it belongs to, as a link's target does to its sentence.
    """

    headings: tuple[Statement, ...]
    owner: Statement | None


def contexts(document: Document) -> dict[Statement, Context]:
    found, owners = {}, _owners(document.statements)
    outline: dict[int, Statement] = {}
    for statement in document.statements:
        level = _level(statement, document.text) if statement.kind == "heading" else None
        if level is not None:
            outline = {outer: heading for outer, heading in outline.items() if outer < level}
        found[statement] = Context(tuple(outline.values()), owners.get(statement))
        if level is not None:
            outline[level] = statement
    return found


def _level(heading: Statement, text: str) -> int:
    """As Markdown marks it. Headings without such marks count as the outermost."""
    line = text[text.rfind("\n", 0, heading.span.start) + 1 : heading.span.start]
    return max(line.count("#"), 1)


def _owners(statements: Sequence[Statement]) -> dict[Statement, Statement]:
    """The nearest prose in a literal's paragraph, looking back first, or else the last prose."""
    firsts = {each.group: each for each in reversed(statements) if each.kind != "literal"}
    owners, last = {}, None
    for statement in statements:
        if statement.kind != "literal":
            last = statement
        elif last and last.group == statement.group:
            owners[statement] = last
        elif owner := firsts.get(statement.group, last):
            owners[statement] = owner
    return owners
