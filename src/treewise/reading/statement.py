"""The unit that every job works on."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

from treewise.findings import Span

Kind = Literal["sentence", "heading", "item", "row", "literal"]

_ITEM_ENDING = re.compile(r"[;,](?: (?:and|or|and/or))?$")


@dataclass(frozen=True, eq=False)
class Statement:
    """A sentence, a heading, a table row, or a literal: what is not prose, and is compared exactly.

    Attributes:
        lead: The statement that leads to its list.
        group: The number of its paragraph or table.
        follows: It does not open its paragraph or its line.
    """

    span: Span
    kind: Kind
    group: int
    lead: "Statement | None" = None
    follows: bool = False

    @cached_property
    def reading(self) -> str:
        """What is judged: the statement as it would read on its own."""
        return self.as_read(self.span.plain)

    def as_read(self, text: str) -> str:
        """A text in this statement's place."""
        return f"{self.lead.reading} {_ITEM_ENDING.sub('.', text)}" if self.lead else text

    @property
    def is_assertion(self) -> bool:
        return self.kind not in ("heading", "literal") and not self.span.plain.endswith(("?", ":"))


@dataclass(frozen=True)
class Document:
    """`text` is what the spans point into."""

    file: str | None
    text: str
    statements: Sequence[Statement]

    def joined(self, run: range) -> Statement:
        """Statements in a row, as one."""
        first, last = self.statements[run[0]], self.statements[run[-1]]
        if first is last:
            return first
        plain = " ".join(self.statements[index].span.plain for index in run)
        text = self.text[first.span.start : last.span.end]
        return replace(first, span=replace(first.span, text=text, end=last.span.end, plain=plain))
