"""Whether each claim of an answer is supported by its sources, and by which sentences."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from treewise.documents import citations
from treewise.documents.asking import Progress
from treewise.documents.claims import CHECKED_EXACTLY, Case, Claim, ClaimReader, Run
from treewise.documents.evidence import Passage
from treewise.errors import ConfigError
from treewise.findings import Check, CheckedClaim, Span
from treewise.judging import claims
from treewise.judging.claims import LEAST_SUPPORT, ClaimJudgement
from treewise.judging.judge import Judge
from treewise.model.batching import in_chunks
from treewise.reading.statement import Statement, notes_of
from treewise.results import Phrase

_MOST_CLAIMS_AT_ONCE = 32
_LONGEST_RUN_OF_MARKS = 80


class Checker:
    def __init__(self, judge: Judge, threshold: float | None = None) -> None:
        if threshold is not None and not 0 < threshold <= 1:
            raise ConfigError(f"the threshold must be above 0 and at most 1, not {threshold}")
        self._reader, self._config = ClaimReader(judge), judge.predictor.config.support
        self._threshold = max(threshold or LEAST_SUPPORT, judge.min_confidence)

    def check(self, cases: Sequence[Case], progress: Progress | None = None) -> list[Check]:
        checked: dict[tuple[Case, Statement], CheckedClaim] = {}
        for runs in batches(cases, progress):
            found = self._reader.claims(runs)
            for claim, judged in zip(found, self._with_citations(found), strict=True):
                result = _checked(claim.statement.span, judged, claim.offset, claim.passages)
                checked[claim.case, claim.statement] = result
        return [_result(case, checked) for case in cases]

    def _judged(self, found: Sequence[Claim]) -> list[ClaimJudgement]:
        evidence = self._reader.evidence(found)
        return [claims.judge_claim(each, self._config, self._threshold) for each in evidence]

    def _with_citations(self, found: Sequence[Claim]) -> list[ClaimJudgement]:
        """A supported claim that cites some of the sources is judged again, against only those."""
        judged, marks, narrowed = self._judged(found), {}, []
        for number, claim in enumerate(found):
            span, documents = claim.statement.span, claim.sources.documents
            after = claim.case.answer.text[span.end : span.end + _LONGEST_RUN_OF_MARKS]
            cited = citations.cited(span.text, after, documents)
            named = [d for d in documents if any(d is x for own in cited.values() for x in own)]
            if judged[number].verdict == "supported" and 0 < len(named) < len(documents):
                marks[number] = list(cited)
                sources = claim.sources.of(named)
                narrowed.append(replace(claim, sources=sources, needs_close_reading=True))
        for number, again in zip(marks, self._judged(narrowed), strict=True):
            if again.verdict != "supported":
                judged[number] = claims.miscited(judged[number], marks[number])
        return judged


def batches(cases: Sequence[Case], progress: Progress | None = None) -> Iterator[Sequence[Run]]:
    """An answer is cut in the same places whatever is checked beside it."""
    report, done = progress or (lambda done, total: None), 0
    total = sum(len(case.answer.statements) for case in cases)
    batch: list[Run] = []
    report(done, total)
    for case in cases:
        for statements in in_chunks(case.answer.statements, _MOST_CLAIMS_AT_ONCE):
            batch.append(Run(case, statements))
            size = sum(len(run.statements) for run in batch)
            if size >= _MOST_CLAIMS_AT_ONCE or done + size == total:
                yield batch
                batch, done = [], done + size
                report(done, total)


def _checked(
    claim: Span, judged: ClaimJudgement, offset: int = 0, passages: Sequence[Passage] = ()
) -> CheckedClaim:
    """Its spans count from `offset`. Without any, the whole claim is what is wrong."""

    def quoted(number: int | None) -> list[Span]:
        return (
            [s.span for s in passages[number].statements] if passages and number is not None else []
        )

    ranges = [(offset + start, offset + end) for start, end in judged.spans]
    ranges = ranges or [(claim.start, claim.end)] * (judged.verdict != "supported")
    is_found = judged.verdict != "unsupported"
    return CheckedClaim(
        claim=claim,
        verdict=judged.verdict,
        support=judged.support,
        phrases=[
            Phrase(text=claim.text[start - claim.start : end - claim.start], start=start, end=end)
            for start, end in ranges
        ],
        evidence=quoted(judged.passage) if is_found else [],
        nearest=[] if is_found else quoted(judged.passage),
        disagreeing=quoted(judged.rival),
        confidence=judged.confidence,
        source=judged.source,
        reason=judged.reason,
        judgement=judged.prediction,
    )


def _result(case: Case, checked: dict[tuple[Case, Statement], CheckedClaim]) -> Check:
    found, skipped = [], []
    for each in case.answer.statements:
        if each.literal in CHECKED_EXACTLY:
            judged = claims.judge_literal(each.span.plain, case.sources.exact_text)
            found.append(_checked(each.span, judged))
        elif (case, each) in checked:
            found.append(checked[case, each])
        else:
            skipped.append(each.span)
    notes = notes_of([*case.sources.documents, case.answer])
    return Check.of(found, skipped=skipped, notes=notes, question=case.question)
