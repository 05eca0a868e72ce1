"""What `conflicts` returns."""

from dataclasses import dataclass, field

from treewise.findings.common import Findings, Source, Span, WordChange
from treewise.results import Prediction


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
class Conflicts(Findings):
    """The surest come first. `statements` were read, and `pairs` of them were judged."""

    _template = "conflicts"

    conflicts: list[Conflict]
    statements: int
    pairs: int
