"""Which statements contradict each other. Only those that share telling words are judged."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from statistics import mean
from typing import NamedTuple

from treewise.data.labels import CONTRADICTION
from treewise.documents import thresholds
from treewise.documents.asking import Ask, Pair, Progress, chance, in_batches
from treewise.documents.authors import author_of, name_for_we, with_we_as
from treewise.documents.clashes import clash, is_one_amount_apart
from treewise.documents.index import Index
from treewise.documents.subjects import as_compared, may_conflict
from treewise.documents.wording import reasons
from treewise.documents.wording.edits import Wording
from treewise.documents.words import content_stems
from treewise.errors import InputError
from treewise.findings import Conflict, Conflicts
from treewise.reading.statement import Document, Statement
from treewise.results import Prediction

_N_NEIGHBOURS = 3
_FEWEST_WORDS = 3


class _Suspect(NamedTuple):
    """Two statements, as they are judged, and the chance of contradiction that they need."""

    statements: tuple[Statement, Statement]
    texts: Pair
    threshold: float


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
    index = Index([content_stems(statement.reading) for statement in statements])
    author = author_of(statements)
    seen: set[tuple[int, int]] = set()
    found: list[Conflict] = []
    for batch in in_batches(range(len(statements)), progress):
        pairs = {pair for number in batch for pair in _candidates(number, statements, index)} - seen
        seen |= pairs
        suspects = [_suspect(statements[i], statements[j], index, author) for i, j in sorted(pairs)]
        found += _judged(suspects, ask)
    found.sort(key=lambda conflict: -round(conflict.confidence, 2))
    return Conflicts(conflicts=found, statements=len(statements), pairs=len(seen))


def _candidates(
    number: int, statements: Sequence[Statement], index: Index
) -> Iterator[tuple[int, int]]:
    statement = statements[number]
    neighbours = (
        other
        for other in index.search(content_stems(statement.reading), 4 * _N_NEIGHBOURS)
        if index.similarity(
            content_stems(statement.reading), content_stems(statements[other].reading)
        )
        >= thresholds.CANDIDATE
        and may_conflict(statement, statements[other])
    )
    for _, other in zip(range(_N_NEIGHBOURS), neighbours, strict=False):
        yield min(number, other), max(number, other)


def _suspect(first: Statement, second: Statement, index: Index, author: str | None) -> _Suspect:
    one, other = as_compared(first, second)
    if author and (name := name_for_we(one, other, author)):
        other = with_we_as(name, other)
    elif author and (name := name_for_we(other, one, author)):
        one = with_we_as(name, one)
    similarity = index.similarity(content_stems(first.reading), content_stems(second.reading))
    lesser = [enough for least, enough in thresholds.CLASHING.items() if similarity >= least]
    threshold = min(lesser) if lesser and clash(one, other) else thresholds.CONFLICTING
    is_plain = is_one_amount_apart(Wording(one, other))
    return _Suspect((first, second), (one, other), 0 if is_plain else threshold)


def _judged(suspects: Sequence[_Suspect], ask: Ask) -> Iterator[Conflict]:
    """A contradiction holds both ways. The way back is asked only where it could still decide."""
    answers = ask([suspect.texts for suspect in suspects])
    open_ones = [
        (suspect, forward)
        for suspect, (forward, _) in zip(suspects, answers, strict=True)
        if mean((chance(forward, CONTRADICTION), 1)) >= suspect.threshold
    ]
    answers = ask([suspect.texts[::-1] for suspect, _ in open_ones])
    for (suspect, forward), (backward, _) in zip(open_ones, answers, strict=True):
        conflict = _conflict(*suspect.statements, forward, backward)
        if conflict.confidence >= suspect.threshold:
            yield conflict if suspect.threshold else _of_amounts(conflict)


def _of_amounts(conflict: Conflict) -> Conflict:
    """The words alone show this one, whatever the judge makes of it."""
    if conflict.confidence >= thresholds.CONFLICTING:
        return conflict
    contrast = reasons.contrast(Wording(conflict.first.plain, conflict.second.plain))
    reason = f"They give different amounts: {contrast}." if contrast else "The amounts differ."
    return replace(conflict, confidence=1, source="text", reason=reason)


def _conflict(
    first: Statement, second: Statement, forward: Prediction, backward: Prediction
) -> Conflict:
    proved = [p for p in (forward, backward) if p.source == "logic" and p.label == CONTRADICTION]
    wording = Wording(first.span.plain, second.span.plain)
    contrast = reasons.contrast(wording)
    confidence = mean(chance(each, CONTRADICTION) for each in proved or (forward, backward))
    finding = (
        "They cannot both hold" if confidence >= thresholds.CONFLICTING else "They may conflict"
    )
    return Conflict(
        first=first.span,
        second=second.span,
        confidence=confidence,
        source="logic" if proved else "network",
        reason=f"{finding}: {contrast}." if contrast else f"{finding}.",
        words=wording.changes() if contrast else [],
        forward=forward,
        backward=backward,
    )
