"""What `diff` returns."""

from dataclasses import dataclass, field
from typing import Literal

from treewise.display import renderers
from treewise.findings.common import Findings, Source, Span, WordChange
from treewise.results import Prediction

Effect = Literal["stricter", "looser"]

CHANGES_OF_MEANING = (
    "conflicting",
    "more specific",
    "less specific",
    "independent",
    "unknown",
    "added",
    "removed",
)
RELATIONS = (*CHANGES_OF_MEANING, "moved", "equivalent")


@dataclass(frozen=True, kw_only=True)
class Change:
    """How a sentence of the old document stands to one of the new, or a passage that one lacks.

    Attributes:
        relation: One of `Comparison`'s, of old to new; or "added", "removed" or "moved".
        reason: What changed, in plain words.
        effect: For the `party`, the words that name who is bound or entitled. None if not known.
        priority: From 0 to 1: how soon to read it.
        repeats: The other places of a change that is made throughout, such as a renamed term.
        uses: For a definition, the sentences of the new document that use its term.
        forward, backward: Whether the new follows from the old, and the reverse, if it was asked.
    """

    relation: str
    old: Span | None
    new: Span | None
    confidence: float
    source: Source
    reason: str
    words: list[WordChange] = field(default_factory=list)
    effect: Effect | None = None
    party: str | None = None
    priority: float = 0.0
    repeats: list["Change"] = field(default_factory=list)
    uses: list[Span] = field(default_factory=list)
    forward: Prediction | None = None
    backward: Prediction | None = None

    @property
    def changes_meaning(self) -> bool:
        """True also where that is in doubt."""
        return self.relation in CHANGES_OF_MEANING


@dataclass(frozen=True, kw_only=True)
class AlignedSentence:
    """A sentence as both versions have it. One side is None if it was added or removed.

    Attributes:
        change: The one of `Diff.changes` that reports it, alone or with others; None if unchanged.
        words: Those that differ here.
        level: For a heading, from 1.
    """

    old: Span | None
    new: Span | None
    change: Change | None = None
    words: list[WordChange] = field(default_factory=list)
    level: int | None = None
    starts_paragraph: bool = True


@dataclass(frozen=True, kw_only=True)
class Paragraph:
    """A paragraph as it was read, with its bullet or number.

    Attributes:
        start: That of its first span.
        level: For a heading, from 1.
        depth: The number of lists around it.
    """

    text: str
    start: int
    level: int | None = None
    depth: int = 0


@dataclass(frozen=True, kw_only=True)
class Diff(Findings):
    """Changes of meaning come first, by priority. Moves and then rewordings follow, in order.

    Attributes:
        unchanged: The number of sentences that are the same, and in the same place.
        aligned: Every sentence, in the new document's order, with removed ones where they stood.
            It is not in the JSON.
    """

    _template = "diff"

    changes: list[Change]
    unchanged: int
    old_file: str | None = None
    new_file: str | None = None
    aligned: list[AlignedSentence] = field(default_factory=list, repr=False)
    old_paragraphs: list[Paragraph] = field(default_factory=list, repr=False)
    new_paragraphs: list[Paragraph] = field(default_factory=list, repr=False)

    def to_markdown(self) -> str:
        """The report, for a pull request."""
        return renderers["markdown"](self)

    def to_docx(self, old: bytes | None = None, new: bytes | None = None) -> bytes:
        """A redline. Give the bytes of the two Word files compared, to keep their formatting."""
        return renderers["docx"](self, old, new)
