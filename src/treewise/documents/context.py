"""What a statement depends on besides its own words.

A table row needs nothing here, since it is read with its header.

A move is folded if the text stays with its context:

- A section must stay under its outer headings.
- A paragraph must stay under its headings, and the last label above it, such as "Allowed:".
- A bullet or a table row must stay with whatever leads to its list or table, and that must not
  speak of an order.
- Anything else, such as a numbered step, must stay with the statement before it.
"""

import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from treewise.documents.words import starts_with_connective, starts_with_pronoun
from treewise.reading.numbering import BULLETS, DASHES
from treewise.reading.statement import Document, Statement

_INNERMOST = 100  # the level of a heading that its file does not rank
_LABEL = re.compile(r"(?i):$|\b(?:following|follows|below)\b")
_FINISHED = re.compile(r"""[.!?]["'”’)\]]*$""")
_ORDER = re.compile(r"(?i)(?:\b(?:in|this|following) |^)order\b|\b(?:priority|precedence|steps)\b")


class Context(NamedTuple):
    """The statements that govern another.

    Attributes:
        headings: Those above it, the outermost first.
        antecedent: The prose that it is read with: a link's sentence, an answer's question, or
            the sentence before "it".
        rank: For a literal, its place among those of its antecedent, from 1.
        introducer: The earlier statement that it may depend on. A move away from that is in doubt.
    """

    headings: tuple[Statement, ...]
    antecedent: Statement | None
    rank: int
    introducer: Statement | None


def contexts(document: Document) -> dict[Statement, Context]:
    found, antecedents = {}, _antecedents(document.statements)
    introducers = _introducers([each for each in document.statements if each.kind != "literal"])
    outline: dict[int, Statement] = {}
    # By section, since a footnote belongs to that of its mark and not to the last.
    paths: dict[str | None, tuple[Statement, ...]] = {}
    n_literals = Counter[Statement | None]()
    for statement in document.statements:
        headings, antecedent = paths.get(statement.span.section, ()), antecedents.get(statement)
        if statement.kind == "heading":
            level = _INNERMOST if statement.level is None else statement.level
            outline = {outer: heading for outer, heading in outline.items() if outer < level}
            headings, outline[level] = tuple(outline.values()), statement
            paths[statement.span.plain] = (*headings, statement)
        n_literals[antecedent] += statement.kind == "literal"
        rank = n_literals[antecedent] * (statement.kind == "literal")
        found[statement] = Context(headings, antecedent, rank, introducers.get(statement))
    return found


def _introducers(prose: Sequence[Statement]) -> dict[Statement, Statement | None]:
    """Each depends on the statement before, unless it is known to stand apart from that one.

    A bullet or a row needs only what leads to its list or table, and a whole paragraph only the
    last label, such as "Allowed:".
    """
    found: dict[Statement, Statement | None] = {}
    latest: dict[float, Statement] = {}  # for each depth
    last = label = None
    label_has_a_list = False  # if so, the next label starts a new topic
    endings = {statement.group: statement for statement in prose}
    n_uses = Counter(statement.span.plain for statement in prose)
    for statement in prose:
        plain = statement.span.plain
        if statement.kind == "heading" and plain == statement.span.section:
            latest, last, label = {}, None, None
            continue
        # A table lies inside its paragraph, and its rows inside its header.
        depth = statement.depth + {"heading": 0.25, "row": 0.5}.get(statement.kind, 0)
        latest = {outer: each for outer, each in latest.items() if outer < depth}
        parent = latest[max(latest)] if latest else None
        is_open_question = plain.endswith("?") and endings[statement.group] is statement
        is_label = is_open_question or bool(_LABEL.search(plain))
        is_fragment = not _FINISHED.search(plain)
        is_bullet = statement.marker is not None and statement.marker in BULLETS + DASHES
        opens_a_paragraph = not depth and not (last and last.group == statement.group)
        if statement.lead and not statement.depth:  # a footnote
            found[statement] = statement.lead
        elif statement.follows or (statement.kind != "row" and starts_with_connective(plain)):
            found[statement] = last
        elif is_bullet or statement.kind == "row":
            found[statement] = last if parent and _ORDER.search(parent.span.plain) else parent
        elif opens_a_paragraph and (is_label or not is_fragment):
            starts_a_topic = is_label and label_has_a_list and n_uses[plain] == 1
            found[statement] = None if starts_a_topic else label
        else:
            found[statement] = last
        if depth:
            label_has_a_list |= last is label
        elif is_label or is_fragment:
            label, label_has_a_list = statement, False
        latest[depth] = last = statement
    return found


def _antecedents(statements: Sequence[Statement]) -> dict[Statement, Statement]:
    """An answer has its question, a pronoun the sentence before, a literal the nearest prose."""
    firsts = {each.group: each for each in reversed(statements) if each.kind != "literal"}
    antecedents = {}
    last: Statement | None = None
    for statement in statements:
        if statement.kind != "literal":
            plain = statement.span.plain
            is_answer = last is not None and last.span.plain.endswith("?") and plain[-1] != "?"
            if last and statement.kind != "heading" and (is_answer or starts_with_pronoun(plain)):
                antecedents[statement] = last
            last = statement
        elif last and last.group == statement.group:
            antecedents[statement] = last
        elif antecedent := firsts.get(statement.group, last):
            antecedents[statement] = antecedent
    return antecedents
