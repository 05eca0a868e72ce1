"""The unit that every job works on."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

from treewise.findings import Span

Kind = Literal["sentence", "heading", "item", "row", "literal"]
LiteralKind = Literal[
    "code",
    "link",
    "formula",
    "tick box",
    "picture",
    "front matter",
    "struck",
    "hidden",
    "state",
    "comment",
    "foreign",
    "symbol",
]

TICKED, UNTICKED = "☒", "☐"

_NOT_SAID = ("link", "struck", "hidden", "state", "comment", "foreign")
_ENCLOSED = re.compile(r"""\[(?!\d+\])[^][]+\]|["“][^"“”]+["”]|(?<!\w)['‘][^'‘’]+['’](?!\w)""")
_ITEM_ENDING = re.compile(r"[;,](?: (?:and|or|and/or))?$")


@dataclass(frozen=True, eq=False)
class Statement:
    """A sentence, a heading, a table row, or a literal: what is not prose, and is compared exactly.

    Attributes:
        lead: The statement that leads to its list, or that carries its footnote's mark.
        group: The number of its paragraph or table.
        follows: It does not open its paragraph or its line.
        marker: The bullet or number of its paragraph, such as "•" or "(b)".
        level: For a heading whose file ranks it, a number that is lower for those around it.
        literal: Why it is a literal.
        depth: The number of lists around it.
        nesting: How many items it is indented under, where no `lead` says so, if its file tells.
        quotes: The number of block quotes around it, if its format has them.
        code: What counts to the character: its inline code and formulas, or its JSON.
        fields: A row's values with their names, sorted, if their order is only layout.
        preceding: For a literal or a footnote, the last words before it in its sentence.
    """

    span: Span
    kind: Kind
    group: int
    lead: "Statement | None" = None
    follows: bool = False
    marker: str | None = None
    literal: LiteralKind | None = None
    level: int | None = None
    depth: int = 0
    nesting: int | None = None
    quotes: int | None = None
    code: tuple[str, ...] = ()
    fields: tuple[str, ...] = ()
    preceding: tuple[str, ...] = ()

    @cached_property
    def reading(self) -> str:
        """What is judged: the statement as it would read on its own."""
        return self.as_read(self.span.plain)

    def as_read(self, text: str) -> str:
        """A text in this statement's place."""
        return f"{self.lead.reading} {_ITEM_ENDING.sub('.', text)}" if self.lead else text

    def is_set_like(self, other: "Statement") -> bool:
        """Whether both are nested alike, and quote or bracket the same of the words they share."""
        pairs = (self.nesting, other.nesting), (self.quotes, other.quotes)
        if any(mine != theirs and None not in (mine, theirs) for mine, theirs in pairs):
            return False
        texts = self.span.plain, other.span.plain
        if texts[0] == texts[1]:
            return True
        mine, theirs = ({found[1:-1].strip(".,") for found in _ENCLOSED.findall(x)} for x in texts)
        return not any(all(words in text for text in texts) for words in mine ^ theirs)

    @property
    def is_assertion(self) -> bool:
        if self.literal == "tick box":
            return self.is_evidence
        return self.kind not in ("heading", "literal") and not self.span.plain.endswith(("?", ":"))

    @property
    def is_evidence(self) -> bool:
        """Whether it may support a claim, which struck words or an unticked option may not."""
        if self.literal == "tick box":
            return UNTICKED not in self.span.plain
        return self.literal not in _NOT_SAID


@dataclass(frozen=True)
class Document:
    """`text` is what the spans point into, and `notes` tell the user how the file was read."""

    file: str | None
    text: str
    statements: Sequence[Statement]
    notes: tuple[str, ...] = ()

    def joined(self, run: range) -> Statement:
        """Statements in a row, as one."""
        first, last = self.statements[run[0]], self.statements[run[-1]]
        if first is last:
            return first
        plain = " ".join(self.statements[index].span.plain for index in run)
        end = max(self.statements[index].span.end for index in run)  # a link lies in its sentence
        text = self.text[first.span.start : end]
        code = tuple(piece for index in run for piece in self.statements[index].code)
        return replace(first, span=replace(first.span, text=text, end=end, plain=plain), code=code)


def bare_words(text: str) -> tuple[str, ...]:
    return tuple(re.findall(r"\w+", text.lower()))


def notes_of(documents: Iterable[Document]) -> list[str]:
    named = (f"{d.file}: {note}" if d.file else note for d in documents for note in d.notes)
    return list(dict.fromkeys(named))
