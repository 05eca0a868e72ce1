"""Whether each claim of a text is supported by its sources, and by which sentences."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import islice

from treewise.data.labels import CONTRADICTION, ENTAILMENT
from treewise.documents import thresholds
from treewise.documents.asking import Ask, Progress, chance, in_batches
from treewise.documents.evidence import Passage, Sources
from treewise.documents.statement import Document, Statement
from treewise.errors import InputError
from treewise.findings import Check, CheckedClaim, ClaimVerdict
from treewise.results import Prediction


@dataclass(frozen=True)
class Case:
    """Claims, and the sources to check them against."""

    sources: Sources
    claims: Sequence[Statement]

    @classmethod
    def of(cls, sources: Sequence[Document], text: Document) -> "Case":
        if not sources:
            raise InputError("give at least one source")
        for source in sources:
            if not source.statements:
                raise InputError(f"{source.file or 'a source'}: has no sentences")
        claims = [each for each in text.statements if each.is_assertion] or text.statements
        if not claims:
            raise InputError(f"{text.file or 'the text to check'}: has no sentences")
        return cls(Sources(sources), claims)


@dataclass
class _Inquiry:
    """One claim, with the passages that have been judged against it so far."""

    claim: Statement
    sources: Sources
    answers: list[tuple[Passage, Prediction]] = field(default_factory=list)

    def support(self, answer: tuple[Passage, Prediction]) -> float:
        return chance(answer[1], ENTAILMENT)

    def denial(self, answer: tuple[Passage, Prediction]) -> float:
        """Only a sentence on the same matter can say otherwise."""
        passage, prediction = answer
        coverage = self.sources.index.coverage(self.claim.stems, passage.stems)
        is_apt = passage.stands_alone and coverage >= thresholds.SAME_MATTER
        return chance(prediction, CONTRADICTION) if is_apt else 0.0

    @property
    def is_settled(self) -> bool:
        return any(self.support(answer) >= thresholds.SETTLED for answer in self.answers)


def check(cases: Sequence[Case], ask: Ask, progress: Progress | None = None) -> list[Check]:
    checked: list[CheckedClaim] = []
    claims = [(claim, case.sources) for case in cases for claim in case.claims]
    for batch in in_batches(claims, progress):
        inquiries = [_Inquiry(*each) for each in batch]
        _inquire(inquiries, ask)
        checked += map(_conclude, inquiries)
    results = iter(checked)
    return [Check.of(list(islice(results, len(case.claims)))) for case in cases]


def _inquire(inquiries: Sequence[_Inquiry], ask: Ask) -> None:
    """Each round tries the next passage of each claim that is still open."""
    waiting = [(each, each.sources.passages(each.claim.stems)) for each in inquiries]
    while waiting := [(each, rest) for each, rest in waiting if rest and not each.is_settled]:
        answers = ask([(rest[0].text, each.claim.reading) for each, rest in waiting])
        for (inquiry, rest), (prediction, _) in zip(waiting, answers, strict=True):
            inquiry.answers.append((rest.pop(0), prediction))


def _conclude(inquiry: _Inquiry) -> CheckedClaim:
    if not inquiry.answers:
        return CheckedClaim(
            claim=inquiry.claim.span,
            verdict="unsupported",
            support=0,
            evidence=[],
            confidence=1,
            source="text",
            reason="No sentence of the sources shares a word with it.",
        )
    best, worst = (max(inquiry.answers, key=key) for key in (inquiry.support, inquiry.denial))
    support, denial = inquiry.support(best), inquiry.denial(worst)
    verdict: ClaimVerdict
    if support >= thresholds.SUPPORTED:
        verdict, (passage, prediction), confidence = "supported", best, support
        reason = "The source says so."
    elif denial >= thresholds.CONTRADICTED:
        verdict, (passage, prediction), confidence = "contradicted", worst, denial
        reason = "The source says otherwise."
    else:
        verdict, (passage, prediction), confidence = "unsupported", inquiry.answers[0], 1 - support
        reason = "The sources do not say this."
    spans = [statement.span for statement in passage.statements]
    return CheckedClaim(
        claim=inquiry.claim.span,
        verdict=verdict,
        support=support,
        evidence=[] if verdict == "unsupported" else spans,
        nearest=spans if verdict == "unsupported" else [],
        confidence=confidence,
        source=prediction.source,
        reason=reason,
        judgement=prediction,
    )
