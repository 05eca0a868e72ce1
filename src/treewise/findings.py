"""What `diff`, `check` and `conflicts` return: plain data that points into the user's documents."""

from collections.abc import Sequence
from dataclasses import dataclass, field, fields, is_dataclass
from typing import Any, Literal

from treewise.display import HtmlDisplay
from treewise.results import Phrase, Prediction, RowId

# "text" is for what the words alone show, such as an added sentence.
Source = Literal["logic", "network", "text"]
ClaimVerdict = Literal["supported", "unsupported", "contradicted"]

VERDICTS: tuple[ClaimVerdict, ...] = ("supported", "unsupported", "contradicted")  # best to worst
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
class Span:
    """One sentence of a document, or a few in a row.

    Attributes:
        text: `[start:end]` of the decoded text or Markdown, or of the text taken from other files.
        line: Counting from 1. In a Word file it counts paragraphs.
        plain: The words as they are read: on one line, without markup or numbering.
        section: The nearest heading above.
        lead_in: For a list item, the sentence that leads to the list.
        page: For a PDF.
    """

    text: str
    start: int
    end: int
    line: int
    plain: str
    file: str | None = None
    section: str | None = None
    lead_in: str | None = None
    page: int | None = None


@dataclass(frozen=True, kw_only=True)
class WordChange:
    """Words that differ, as places in two spans' `plain`. One is None if words come or go."""

    old: Phrase | None
    new: Phrase | None


@dataclass(frozen=True, kw_only=True)
class Change:
    """How a sentence of the old document stands to one of the new.

    Attributes:
        relation: One of `Comparison`'s, of old to new; or "added", "removed" or "moved".
        reason: What changed, in plain words.
        forward, backward: Whether the new follows from the old, and the reverse, if it was asked.
    """

    relation: str
    old: Span | None
    new: Span | None
    confidence: float
    source: Source
    reason: str
    words: list[WordChange] = field(default_factory=list)
    forward: Prediction | None = None
    backward: Prediction | None = None

    @property
    def changes_meaning(self) -> bool:
        """True also where that is in doubt."""
        return self.relation in CHANGES_OF_MEANING


@dataclass(frozen=True, kw_only=True)
class CheckedClaim:
    """One sentence of the text that was checked.

    Attributes:
        support: From 0 to 1. A claim is supported from 0.5 up.
        phrases: The wrong parts of it, as places in the whole text; none if it is supported.
        evidence: The sentences that support or contradict it; none if it is unsupported.
        nearest: For an unsupported claim, the sentences that came closest.
        judgement: Whether the claim follows from those sentences, if they decided it alone.
    """

    claim: Span
    verdict: ClaimVerdict
    support: float
    evidence: list[Span]
    confidence: float
    source: Source
    reason: str
    phrases: list[Phrase] = field(default_factory=list)
    nearest: list[Span] = field(default_factory=list)
    judgement: Prediction | None = None


@dataclass(frozen=True, kw_only=True)
class Conflict:
    """Two statements that cannot both hold. `words` leads from the first to the second."""

    first: Span
    second: Span
    confidence: float
    source: Source
    reason: str
    words: list[WordChange] = field(default_factory=list)
    forward: Prediction | None = None
    backward: Prediction | None = None


@dataclass(frozen=True, kw_only=True)
class _Findings(HtmlDisplay):
    """`notes` say how the files were read, as that tracked changes were taken as accepted."""

    notes: list[str] = field(default_factory=list)

    def to_dict(self) -> dict[str, Any]:
        return _as_json(self)


@dataclass(frozen=True, kw_only=True)
class Diff(_Findings):
    """Changes of meaning come first, then moves, then rewordings, each in the documents' order.

    Attributes:
        unchanged: The number of sentences that are the same, and in the same place.
    """

    _template = "diff"

    changes: list[Change]
    unchanged: int
    old_file: str | None = None
    new_file: str | None = None


@dataclass(frozen=True, kw_only=True)
class Check(_Findings):
    """`verdict` and `support` are those of the worst claim. It is true only if that is supported.

    Attributes:
        skipped: The parts of the text that claim nothing, such as a greeting.
        id: The input row's.
    """

    _template = "check"

    verdict: ClaimVerdict
    support: float
    claims: list[CheckedClaim]
    skipped: list[Span] = field(default_factory=list)
    id: RowId | None = None

    @classmethod
    def of(
        cls, claims: list[CheckedClaim], skipped: Sequence[Span] = (), notes: Sequence[str] = ()
    ) -> "Check":
        verdict = max((each.verdict for each in claims), key=VERDICTS.index, default=VERDICTS[0])
        support = min((each.support for each in claims), default=1.0)
        return cls(
            verdict=verdict, support=support, claims=claims, skipped=[*skipped], notes=[*notes]
        )

    def __bool__(self) -> bool:
        return self.verdict == "supported"


@dataclass(frozen=True, kw_only=True)
class Conflicts(_Findings):
    """The surest come first. `statements` were read, and `pairs` of them were judged."""

    _template = "conflicts"

    conflicts: list[Conflict]
    statements: int
    pairs: int


def _as_json(value: Any) -> Any:
    """What is None is left out, but for the missing side of a change."""
    if isinstance(value, list):
        return list(map(_as_json, value))
    if isinstance(value, Prediction):
        return value.to_dict()
    if not is_dataclass(value):
        return value
    items = ((each.name, getattr(value, each.name)) for each in fields(value))
    return {key: _as_json(x) for key, x in items if x is not None or key in ("old", "new")}
