"""Which statements contradict each other. Only those that share telling words are judged."""

from collections.abc import Iterator, Sequence
from itertools import starmap
from statistics import mean

from treewise.data.labels import CONTRADICTION
from treewise.documents import thresholds
from treewise.documents.asking import Ask, Progress, chance, in_batches
from treewise.documents.index import Index
from treewise.documents.statement import Document, Statement
from treewise.documents.subjects import as_compared, may_conflict
from treewise.documents.wording import reasons
from treewise.documents.wording.edits import Wording
from treewise.errors import InputError
from treewise.findings import Conflict, Conflicts
from treewise.results import Prediction

_N_NEIGHBOURS = 3
_FEWEST_WORDS = 3


def conflicts(
    documents: Sequence[Document], ask: Ask, progress: Progress | None = None
) -> Conflicts:
    if not documents:
        raise InputError("give at least one document")
    for document in documents:
        if not document.statements:
            raise InputError(f"{document.file or 'the text'}: has no sentences")
    statements = [
        statement
        for document in documents
        for statement in document.statements
        if statement.is_assertion and len(statement.reading.split()) >= _FEWEST_WORDS
    ]
    index = Index([statement.stems for statement in statements])
    seen: set[tuple[int, int]] = set()
    found: list[Conflict] = []
    for batch in in_batches(range(len(statements)), progress):
        pairs = {pair for number in batch for pair in _candidates(number, statements, index)} - seen
        seen |= pairs
        found += _judged([(statements[i], statements[j]) for i, j in sorted(pairs)], ask)
    found.sort(key=lambda conflict: -round(conflict.confidence, 2))
    return Conflicts(conflicts=found, statements=len(statements), pairs=len(seen))


def _candidates(
    number: int, statements: Sequence[Statement], index: Index
) -> Iterator[tuple[int, int]]:
    statement = statements[number]
    neighbours = (
        other
        for other in index.search(statement.stems, 4 * _N_NEIGHBOURS)
        if index.similarity(statement.stems, statements[other].stems) >= thresholds.CANDIDATE
        and may_conflict(statement, statements[other])
    )
    for _, other in zip(range(_N_NEIGHBOURS), neighbours, strict=False):
        yield min(number, other), max(number, other)


def _judged(pairs: Sequence[tuple[Statement, Statement]], ask: Ask) -> Iterator[Conflict]:
    """A contradiction holds both ways. The way back is asked only where it could still decide."""
    texts = list(starmap(as_compared, pairs))
    suspects = [
        (pair, each, forward)
        for pair, each, (forward, _) in zip(pairs, texts, ask(texts), strict=True)
        if mean((chance(forward, CONTRADICTION), 1)) >= thresholds.CONFLICTING
    ]
    answers = ask([(second, first) for _, (first, second), _ in suspects])
    for (pair, _, forward), (backward, _) in zip(suspects, answers, strict=True):
        conflict = _conflict(*pair, forward, backward)
        if conflict.confidence >= thresholds.CONFLICTING:
            yield conflict


def _conflict(
    first: Statement, second: Statement, forward: Prediction, backward: Prediction
) -> Conflict:
    proved = [p for p in (forward, backward) if p.source == "logic" and p.label == CONTRADICTION]
    wording = Wording(first.span.plain, second.span.plain)
    contrast = reasons.contrast(wording)
    return Conflict(
        first=first.span,
        second=second.span,
        confidence=mean(chance(each, CONTRADICTION) for each in proved or (forward, backward)),
        source="logic" if proved else "network",
        reason=f"They cannot both hold: {contrast}." if contrast else "They cannot both hold.",
        words=wording.changes() if contrast else [],
        forward=forward,
        backward=backward,
    )
