"""The unit that every job works on."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

from treewise.documents.words import POINTERS, content_stems, words_of
from treewise.findings import Span

Kind = Literal["sentence", "heading", "item", "row"]

_OPENING_WORDS = 4
_ITEM_ENDING = re.compile(r"[;,](?: (?:and|or|and/or))?$")


@dataclass(frozen=True, eq=False)
class Statement:
    """A sentence, a heading or a table row.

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

    @cached_property
    def stems(self) -> frozenset[str]:
        """Of the reading."""
        return content_stems(self.reading)

    @property
    def leans_back(self) -> bool:
        """Whether it opens with a word such as "it" or "these", and needs the sentence before."""
        opening = words_of(self.span.plain[:60])[:_OPENING_WORDS]
        return any(word.norm in POINTERS for word in opening)

    @property
    def is_assertion(self) -> bool:
        return self.kind != "heading" and not self.span.plain.endswith(("?", ":"))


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
