"""What `check` returns."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Literal

from treewise.findings.common import Findings, Source, Span
from treewise.results import Phrase, Prediction, RowError, RowId

ClaimVerdict = Literal["supported", "unsupported", "contradicted"]
VERDICTS: tuple[ClaimVerdict, ...] = ("supported", "unsupported", "contradicted")  # best to worst


@dataclass(frozen=True, kw_only=True)
class CheckedClaim:
    """One sentence of the text that was checked.

    Attributes:
        support: From 0 to 1. A claim is supported from the threshold up, by default 0.5.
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
    question: str | None = None
    id: RowId | None = None

    @classmethod
    def of(
        cls,
        claims: list[CheckedClaim],
        *,
        skipped: list[Span],
        notes: list[str],
        question: str | None,
    ) -> "Check":
        return cls(
            verdict=max((each.verdict for each in claims), key=VERDICTS.index, default=VERDICTS[0]),
            support=min((each.support for each in claims), default=1.0),
            claims=claims,
            skipped=skipped,
            notes=notes,
            question=question,
        )

    def __bool__(self) -> bool:
        return self.verdict == "supported"


@dataclass(frozen=True, kw_only=True)
class Checks(Findings):
    """The checks of many rows, in their order. It is true only if every one is supported."""

    _template = "checks"

    rows: Sequence[Check | RowError]

    @property
    def share_supported(self) -> float:
        return sum(map(_is_supported, self.rows)) / max(len(self.rows), 1)

    def worst_first(self) -> list[tuple[int, Check | RowError]]:
        """Each row with its number, from 1. Those that could not be read lead."""
        return sorted(enumerate(self.rows, start=1), key=lambda x: getattr(x[1], "support", -1))

    def __getitem__(self, index: int) -> Check | RowError:
        return self.rows[index]

    def __iter__(self) -> Iterator[Check | RowError]:
        return iter(self.rows)

    def __len__(self) -> int:
        return len(self.rows)

    def __bool__(self) -> bool:
        return all(map(_is_supported, self.rows))


def _is_supported(row: Check | RowError) -> bool:
    return isinstance(row, Check) and bool(row)
