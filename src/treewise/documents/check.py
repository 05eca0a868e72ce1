"""Whether each claim of an answer is supported by its sources, and by which sentences."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice

from treewise.documents.asking import Progress, asking
from treewise.documents.evidence import Passage, Sources
from treewise.errors import InputError
from treewise.findings import Check, CheckedClaim, Span
from treewise.judging import claims
from treewise.judging.claims import ClaimJudgement, MarkedClaim
from treewise.judging.judge import Judge
from treewise.model.answers import Unit
from treewise.model.batching import in_chunks
from treewise.model.marking import GroundedText, label_words
from treewise.reading.statement import Document, Statement, notes_of
from treewise.results import Phrase, Prediction

_CHECKED_EXACTLY = ("code", "formula", "foreign")
_MOST_CLAIMS_AT_ONCE = 32


@dataclass(frozen=True, eq=False)
class Case:
    """An answer, with the sources to check it against and the question that it answers."""

    sources: Sources
    answer: Document
    question: str | None

    @classmethod
    def of(
        cls, sources: Sequence[Document], answer: Document, question: str | None = None
    ) -> "Case":
        """A search may find nothing, or a blank passage. A blank file is a mistake."""
        blank = [source.file for source in sources if source.file and not source.statements]
        if not any(map(_can_be_checked, answer.statements)):
            blank.append(answer.file or "the text to check")
        if blank:
            raise InputError(f"{blank[0]}: has no sentences")
        return cls(Sources(sources), answer, question)


@dataclass(frozen=True)
class _Run:
    """Statements of one answer that the network reads together."""

    case: Case
    statements: Sequence[Statement]


class Checker:
    def __init__(self, judge: Judge) -> None:
        self._judge, self._predictor = judge, judge.predictor
        self._marks = judge.predictor.marks_phrases and not (judge.fallback or judge.logic_only)
        # Beside the phrase head, a pair is put only to the logic.
        self._asks = not self._marks or judge.logic is not None
        self._ask = asking(replace(judge, logic_only=True) if self._marks else judge, one_way=True)

    def check(self, cases: Sequence[Case], progress: Progress | None = None) -> list[Check]:
        outcomes: dict[Statement, CheckedClaim | None] = {}
        units: dict[Case, list[Unit]] = {}
        for batch in _batches(cases, progress):
            marks = dict(self._mark(batch, units)) if self._marks else {}
            outcomes.update(self._judge_claims(batch, marks))
        return [_result(case, outcomes) for case in cases]

    def _mark(
        self, runs: Sequence[_Run], units: dict[Case, list[Unit]]
    ) -> Iterator[tuple[Statement, MarkedClaim]]:
        texts = []
        for run in runs:
            case, spans = run.case, [each.span for each in run.statements]
            if case not in units:
                units[case] = self._predictor.answer_layout.read_source(case.sources.statements)
            text = case.answer.text[_start_of(run) : max(span.end for span in spans)]
            texts.append(GroundedText(units[case], case.question, text))
        for run, (answer, parts) in zip(runs, label_words(self._predictor, texts), strict=True):
            starts = [token.start + _start_of(run) for token in answer.tokens]
            for each in run.statements:
                words = range(*(bisect_left(starts, n) for n in (each.span.start, each.span.end)))
                if words:
                    yield each, claims.marked_claim(answer, parts, words)

    def _judge_claims(
        self, runs: Sequence[_Run], marks: dict[Statement, MarkedClaim]
    ) -> Iterator[tuple[Statement, CheckedClaim | None]]:
        """None for a statement that claims nothing."""
        asked: list[tuple[_Run, Statement, list[Passage]]] = []
        for run in runs:
            for each in run.statements:
                if each.literal in _CHECKED_EXACTLY:
                    judged = claims.judge_literal(each.span.plain, run.case.sources.exact_text)
                    yield each, _checked(each.span, judged, 0, [], [])
                elif self._is_a_claim(each, run.case, marks.get(each)):
                    asked.append((run, each, run.case.sources.passages(each.reading)))
                else:
                    yield each, None
        pairs = [(p.text, each.reading) for _, each, passages in asked for p in passages]
        answers = (prediction for prediction, _ in self._ask(pairs * self._asks))
        config, least = self._predictor.config.support, self._judge.min_confidence
        for run, each, passages in asked:
            own = list(islice(answers, len(passages)))
            judged = claims.judge_claim(marks.get(each), own, config, least)
            yield each, _checked(each.span, judged, _start_of(run), passages, own)

    def _is_a_claim(self, statement: Statement, case: Case, marked: MarkedClaim | None) -> bool:
        if statement.kind == "literal":
            return statement.is_assertion
        if marked:
            return not claims.claims_nothing(marked)
        return statement.is_assertion or not any(s.is_assertion for s in case.answer.statements)


def _can_be_checked(statement: Statement) -> bool:
    is_prose = statement.kind != "literal" or statement.is_assertion
    return is_prose or statement.literal in _CHECKED_EXACTLY


def _batches(cases: Sequence[Case], progress: Progress | None) -> Iterator[Sequence[_Run]]:
    """An answer is cut in the same places whatever is checked beside it."""
    report, done = progress or (lambda done, total: None), 0
    total = sum(len(case.answer.statements) for case in cases)
    batch: list[_Run] = []
    report(done, total)
    for case in cases:
        for statements in in_chunks(case.answer.statements, _MOST_CLAIMS_AT_ONCE):
            batch.append(_Run(case, statements))
            size = sum(len(run.statements) for run in batch)
            if size >= _MOST_CLAIMS_AT_ONCE or done + size == total:
                yield batch
                batch, done = [], done + size
                report(done, total)


def _start_of(run: _Run) -> int:
    """The network reads from the start of the line, so that a list keeps its marks."""
    first, text = run.statements[0], run.case.answer.text
    return first.span.start if first.follows else text.rfind("\n", 0, first.span.start) + 1


def _checked(
    claim: Span,
    judged: ClaimJudgement,
    offset: int,
    passages: Sequence[Passage],
    answers: Sequence[Prediction],
) -> CheckedClaim:
    """Its spans count from `offset`. Without any, the whole claim is what is wrong."""
    quoted = [s.span for s in passages[judged.passage or 0].statements] if passages else []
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
        evidence=quoted if is_found else [],
        nearest=[] if is_found else quoted,
        confidence=judged.confidence,
        source=judged.source,
        reason=judged.reason,
        judgement=None if judged.passage is None else answers[judged.passage],
    )


def _result(case: Case, outcomes: dict[Statement, CheckedClaim | None]) -> Check:
    statements = case.answer.statements
    return Check.of(
        [claim for each in statements if (claim := outcomes[each])],
        skipped=[each.span for each in statements if outcomes[each] is None],
        notes=notes_of([*case.sources.documents, case.answer]),
    )
