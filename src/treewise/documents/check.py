"""Whether each claim of a text is supported by its sources, and by which sentences."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice
from math import prod

from treewise.data.labels import CONTRADICTION, ENTAILMENT
from treewise.documents.asking import Ask, Progress, in_batches
from treewise.documents.evidence import Passage, Sources
from treewise.documents.gaps import Gap, gaps
from treewise.documents.words import content_stems
from treewise.edits.describe import quoted
from treewise.errors import InputError
from treewise.findings import Check, CheckedClaim, ClaimVerdict
from treewise.judging.comparison import chance
from treewise.reading.statement import Document, Statement
from treewise.results import Prediction

SUPPORTED = 0.5
# What each kind of gap between a claim and a passage does to the odds of support.
GAP_ODDS = {"party": 0.05, "number": 0.1, "name": 0.3, "opposite": 0.3, "negation": 0.4, "word": 1}
SETTLED = 0.85  # the support at which no more passages are tried
CONTRADICTED = 0.6  # the chance of contradiction that a sentence must have
SAME_MATTER = 0.25  # and the coverage of the claim
_MOST_NAMED = 4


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


@dataclass(frozen=True)
class _Answer:
    """How a claim stands to one passage. `coverage` is the share of its words that are there."""

    passage: Passage
    prediction: Prediction
    gaps: list[Gap]
    coverage: float

    @cached_property
    def support(self) -> float:
        """Each kind of gap shortens the odds that the network gives. A proof needs no such care."""
        entailed = chance(self.prediction, ENTAILMENT)
        if self.prediction.source == "logic":
            return entailed
        kinds = {gap.kind for gap in self.gaps}
        weighed = entailed * prod(GAP_ODDS[kind] for kind in kinds)
        return weighed / (weighed + 1 - entailed)

    @property
    def denial(self) -> float:
        """Only a sentence on the same matter can say otherwise."""
        is_apt = self.passage.stands_alone and self.coverage >= SAME_MATTER
        return chance(self.prediction, CONTRADICTION) if is_apt else 0.0


@dataclass
class _Inquiry:
    """One claim, with the passages that have been judged against it so far."""

    claim: Statement
    sources: Sources
    answers: list[_Answer] = field(default_factory=list)

    def add(self, passage: Passage, prediction: Prediction) -> None:
        coverage = self.sources.index.coverage(content_stems(self.claim.reading), passage.stems)
        lacking = gaps(self.claim.reading, passage.text)
        self.answers.append(_Answer(passage, prediction, lacking, coverage))

    @property
    def is_settled(self) -> bool:
        return any(answer.support >= SETTLED for answer in self.answers)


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
    waiting = [(each, each.sources.passages(each.claim)) for each in inquiries]
    while waiting := [(each, rest) for each, rest in waiting if rest and not each.is_settled]:
        answers = ask([(rest[0].text, each.claim.reading) for each, rest in waiting])
        for (inquiry, rest), (prediction, _) in zip(waiting, answers, strict=True):
            inquiry.add(rest.pop(0), prediction)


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
    best = max(inquiry.answers, key=lambda answer: answer.support)
    worst = max(inquiry.answers, key=lambda answer: answer.denial)
    verdict: ClaimVerdict
    is_refuted = worst.prediction.source == "logic" and worst.denial >= CONTRADICTED
    if best.support >= SUPPORTED and (best.prediction.source == "logic" or not is_refuted):
        verdict, answer, confidence = "supported", best, best.support
        reason = "The source says so."
    elif worst.denial >= CONTRADICTED:
        verdict, answer, confidence = "contradicted", worst, worst.denial
        reason = "The source says otherwise."
    else:
        verdict, answer, confidence = "unsupported", inquiry.answers[0], 1 - best.support
        reason = _what_is_missing(inquiry.answers)
    spans = [statement.span for statement in answer.passage.quoted]
    return CheckedClaim(
        claim=inquiry.claim.span,
        verdict=verdict,
        support=best.support,
        evidence=[] if verdict == "unsupported" else spans,
        nearest=spans if verdict == "unsupported" else [],
        confidence=confidence,
        source=answer.prediction.source,
        reason=reason,
        judgement=answer.prediction,
    )


def _what_is_missing(answers: Sequence[_Answer]) -> str:
    lacking = [gap for gap in answers[0].gaps if all(gap in each.gaps for each in answers)]
    lacking = [gap for gap in lacking if gap.kind != "party"]  # its words are all there
    particulars = [gap for gap in lacking if gap.kind in ("number", "name")] or lacking
    if not (named := [quoted(gap.text) for gap in particulars[:_MOST_NAMED]]):
        return "The sources do not say this."
    return f"The sources do not say this: the nearest sentences lack {', '.join(named)}."
