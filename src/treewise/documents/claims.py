"""Find an answer's claims, and ask the network and the logic what the judge must know of each."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import islice

from treewise.documents import citations
from treewise.documents.asking import Ask, asking, both_ways
from treewise.documents.evidence import Bearing, Passage, Sources
from treewise.documents.index import Stems
from treewise.documents.words import content_stems
from treewise.errors import InputError
from treewise.judging import claims
from treewise.judging.claims import ClaimEvidence, MarkedClaim, Rival
from treewise.judging.judge import Judge
from treewise.model.answers import Unit
from treewise.model.marking import GroundedText, label_words
from treewise.reading.statement import Document, Statement
from treewise.results import Prediction

CHECKED_EXACTLY = ("code", "formula", "foreign")


@dataclass(frozen=True, eq=False)
class Case:
    """An answer, with the sources to check it against and the question that it answers."""

    sources: Sources
    answer: Document
    question: str | None
    # The sources as the network reads them, kept for the later parts of a long answer.
    units: list[Unit] = field(default_factory=list)

    @classmethod
    def of(
        cls, sources: Sequence[Document], answer: Document, question: str | None = None
    ) -> "Case":
        """A search may find nothing, or a blank passage. A blank file is a mistake."""
        blank = [source.file for source in sources if source.file and not source.statements]
        if not any(_is_prose(s) or s.literal in CHECKED_EXACTLY for s in answer.statements):
            blank.append(answer.file or "the text to check")
        if blank:
            raise InputError(f"{blank[0]}: has no sentences")
        return cls(Sources(sources), answer, question)

    @cached_property
    def stems(self) -> Stems:
        """Of the answer."""
        return frozenset().union(*(content_stems(s.span.plain) for s in self.answer.statements))


@dataclass(frozen=True)
class Run:
    """Statements of one answer that the network reads together."""

    case: Case
    statements: Sequence[Statement]

    @property
    def start(self) -> int:
        """The network reads from the start of the line, so that a list keeps its marks."""
        first, text = self.statements[0], self.case.answer.text
        return first.span.start if first.follows else text.rfind("\n", 0, first.span.start) + 1

    @property
    def text(self) -> str:
        end = max(each.span.end for each in self.statements)
        return citations.blanked(self.case.answer.text[self.start : end])


@dataclass(frozen=True)
class Claim:
    """The places in `marked` count from `offset` in the answer."""

    case: Case
    statement: Statement
    sources: Sources
    offset: int = 0
    marked: MarkedClaim | None = None
    needs_close_reading: bool = False

    @cached_property
    def text(self) -> str:
        """The claim as the hypothesis of a pair."""
        own = self.marked and claims.after_its_opening(self.marked)
        return citations.without_marks(self.statement.as_read(own or self.statement.span.plain))

    @cached_property
    def bearing(self) -> Bearing:
        return self.sources.look_up(self.text, self.case.question, self.case.stems)

    @property
    def passages(self) -> list[Passage]:
        return self.bearing.passages


class ClaimReader:
    def __init__(self, judge: Judge) -> None:
        self._predictor = judge.predictor
        self._marks = judge.predictor.marks_phrases and not (judge.fallback or judge.logic_only)
        self._asks_pairs = not self._marks or judge.logic is not None
        self._ask = asking(replace(judge, logic_only=True) if self._marks else judge, one_way=True)
        self._ask_network = asking(replace(judge, logic=None, min_confidence=0), one_way=True)

    def claims(self, runs: Sequence[Run]) -> list[Claim]:
        """The prose that claims something."""
        if self._marks:
            return [c for c in self._marked(runs) if _is_prose(c.statement)]
        return [
            Claim(run.case, each, run.case.sources)
            for run in runs
            for each in run.statements
            if each.is_assertion or (_is_prose(each) and not _has_an_assertion(run.case.answer))
        ]

    def evidence(self, found: Sequence[Claim]) -> list[ClaimEvidence]:
        counts = [len(claim.passages) * self._asks_pairs for claim in found]
        evidence = [
            ClaimEvidence(marked, pairs, [passage.headings for passage in claim.passages])
            for claim, marked, pairs in zip(
                found, self._read_closely(found), _asked(self._ask, found, counts), strict=True
            )
        ]
        counts = [claims.n_second_looks(each, self._predictor.config.support) for each in evidence]
        estimates = _asked(self._ask_network, found, counts)
        return [
            each._replace(estimates=own, rivals=rivals)
            for each, own, rivals in zip(evidence, estimates, self._rivals(found), strict=True)
        ]

    def _rivals(self, found: Sequence[Claim]) -> list[list[Rival]]:
        """The phrase head is often content with the first statement that agrees."""
        places = [
            claim.bearing.rivals if claim.marked and claims.is_a_hypothesis(claim.marked) else []
            for claim in found
        ]
        pairs = [
            (claim.passages[other].text, claim.text)
            for claim, own in zip(found, places, strict=True)
            for _, other in own
        ]
        answers = ((ahead, back) for (ahead, _), (back, _) in both_ways(self._ask_network, pairs))
        return [[Rival(*numbers, *next(answers)) for numbers in own] for own in places]

    def _marked(self, runs: Sequence[Run]) -> Iterator[Claim]:
        layout = self._predictor.answer_layout
        for case in (run.case for run in runs if not run.case.units):
            case.units.extend(layout.read_source(case.sources.statements))
        texts = [GroundedText(run.case.units, run.case.question, run.text) for run in runs]
        for run, (answer, parts) in zip(runs, label_words(self._predictor, texts), strict=True):
            starts = [token.start + run.start for token in answer.tokens]
            size = sum(len(unit.pieces) for unit in run.case.units)
            is_long = any(len(part.windows) > 1 for part in parts)
            for each in run.statements:
                words = range(*(bisect_left(starts, n) for n in (each.span.start, each.span.end)))
                marked = claims.marked_claim(answer, parts, words) if words else None
                if marked and not claims.claims_nothing(marked):
                    marked = marked._replace(source_size=size)
                    yield Claim(run.case, each, run.case.sources, run.start, marked, is_long)

    def _read_closely(self, found: Sequence[Claim]) -> Iterator[MarkedClaim | None]:
        """Each claim's labels, after it is read against the statements and cells nearest to it."""
        nearest = [
            c.sources.nearest(c.text, c.case.question) if c.needs_close_reading else None
            for c in found
        ]
        cells = [claim.bearing.cells or None for claim in found]
        for claim, close, by_cells in zip(
            found, self._read(found, nearest), self._read(found, cells), strict=True
        ):
            marked = claim.marked
            if marked and close:
                is_all = claim.sources is claim.case.sources
                marked = claims.with_close_reading(marked, close.labels) if is_all else close
            yield claims.with_cells(marked, by_cells.labels) if marked and by_cells else marked

    def _read(
        self, found: Sequence[Claim], sources: Sequence[Sequence[Statement] | None]
    ) -> list[MarkedClaim | None]:
        """Each claim alone against its own statements, if it has any."""
        texts = {
            number: GroundedText(
                self._predictor.answer_layout.read_source(own), c.case.question, c.marked.words
            )
            for number, (c, own) in enumerate(zip(found, sources, strict=True))
            if c.marked and own is not None
        }
        labelled = label_words(self._predictor, list(texts.values())) if texts else []
        read = {
            number: claims.marked_claim(words, parts, range(len(words.tokens)))
            for number, (words, parts) in zip(texts, labelled, strict=True)
        }
        return list(map(read.get, range(len(found))))


def _asked(ask: Ask, found: Sequence[Claim], counts: Sequence[int]) -> list[list[Prediction]]:
    """Whether each claim follows from as many of its passages as `counts` has for it."""
    asked = [
        [(passage.text, claim.text) for passage in claim.passages[:count]]
        for claim, count in zip(found, counts, strict=True)
    ]
    answers = (prediction for prediction, _ in ask([pair for own in asked for pair in own]))
    return [list(islice(answers, len(own))) for own in asked]


def _is_prose(statement: Statement) -> bool:
    return statement.kind != "literal" or statement.is_assertion


def _has_an_assertion(answer: Document) -> bool:
    return any(each.is_assertion for each in answer.statements)
