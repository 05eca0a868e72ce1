"""What a statement depends on besides its own words, and whether that is the same in two versions.

A table row needs nothing here, since it is read with its header.
"""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from treewise.documents.words import starts_with_pronoun
from treewise.reading.statement import Document, Statement

_INNERMOST = 100  # the level of a heading that its file does not rank


class Context(NamedTuple):
    """The statements that govern another.

    Attributes:
        headings: Those above it, the outermost first.
        owner: The prose that it depends on: a link's sentence, an answer's question, or the
            sentence before "it".
        rank: For a literal, its place among those of its owner, from 1.
    """

    headings: tuple[Statement, ...]
    owner: Statement | None
    rank: int


def contexts(document: Document) -> dict[Statement, Context]:
    found, owners = {}, _owners(document.statements)
    outline: dict[int, Statement] = {}
    # By section, since a footnote belongs to that of its mark and not to the last.
    paths: dict[str | None, tuple[Statement, ...]] = {}
    n_owned = Counter[Statement | None]()
    for statement in document.statements:
        headings, owner = paths.get(statement.span.section, ()), owners.get(statement)
        if statement.kind == "heading":
            level = _INNERMOST if statement.level is None else statement.level
            outline = {outer: heading for outer, heading in outline.items() if outer < level}
            headings, outline[level] = tuple(outline.values()), statement
            paths[statement.span.plain] = (*headings, statement)
        n_owned[owner] += statement.kind == "literal"
        found[statement] = Context(headings, owner, n_owned[owner] * (statement.kind == "literal"))
    return found


def _owners(statements: Sequence[Statement]) -> dict[Statement, Statement]:
    """A literal's is the nearest prose of its paragraph, looking back first, or else the last."""
    firsts = {each.group: each for each in reversed(statements) if each.kind != "literal"}
    owners = {}
    last: Statement | None = None
    for statement in statements:
        if statement.kind != "literal":
            plain = statement.span.plain
            is_answer = last is not None and last.span.plain.endswith("?") and plain[-1] != "?"
            if last and statement.kind != "heading" and (is_answer or starts_with_pronoun(plain)):
                owners[statement] = last
            last = statement
        elif last and last.group == statement.group:
            owners[statement] = last
        elif owner := firsts.get(statement.group, last):
            owners[statement] = owner
    return owners
