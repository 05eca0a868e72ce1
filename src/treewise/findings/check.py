"""What `check` returns."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal

from treewise.findings.common import Findings, Source, Span
from treewise.results import Phrase, Prediction, RowId

ClaimVerdict = Literal["supported", "unsupported", "contradicted"]
VERDICTS: tuple[ClaimVerdict, ...] = ("supported", "unsupported", "contradicted")  # best to worst


@dataclass(frozen=True, kw_only=True)
class CheckedClaim:
    """One sentence of the text that was checked.

    Attributes:
        support: From 0 to 1. A claim is supported from 0.5 up.
        phrases: The wrong parts of it, as places in the whole text; none if it is supported.
        evidence: The sentences that support or contradict it; none if it is unsupported.
        nearest: For an unsupported claim, the sentences that came closest.
        disagreeing: If the sources disagree, the sentences that say it; `evidence` denies it.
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
    disagreeing: list[Span] = field(default_factory=list)
    judgement: Prediction | None = None


@dataclass(frozen=True, kw_only=True)
class Check(Findings):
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
