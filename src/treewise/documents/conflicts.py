"""Pair the statements that share rare words, and ask the judge which of them conflict."""

from collections.abc import Iterator, Sequence
from itertools import islice

from treewise.documents.asking import Ask, Progress, in_batches
from treewise.documents.index import Index
from treewise.documents.subjects import as_compared, have_one_subject
from treewise.documents.words import content_stems, word_changes
from treewise.edits.describe import contrast
from treewise.edits.word_diff import WordDiff
from treewise.errors import InputError
from treewise.findings import Conflict, Conflicts
from treewise.judging.comparison import Verdict
from treewise.judging.conflicts import find_conflict, may_conflict
from treewise.reading.statement import Document, Statement, notes_of
from treewise.results import Prediction

_N_NEIGHBOURS = 3
_FEWEST_WORDS = 3
_LEAST_SIMILARITY = 0.2

_StatementPair = tuple[Statement, Statement]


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
    seen: set[tuple[int, int]] = set()
    found: list[Conflict] = []
    for batch in in_batches(range(len(statements)), progress):
        pairs = {pair for number in batch for pair in _candidates(number, statements, index)} - seen
        seen |= pairs
        found += _judged([(statements[i], statements[j]) for i, j in sorted(pairs)], ask)
    found.sort(key=lambda conflict: -round(conflict.confidence, 2))
    return Conflicts(
        conflicts=found, statements=len(statements), pairs=len(seen), notes=notes_of(documents)
    )


def _candidates(
    number: int, statements: Sequence[Statement], index: Index
) -> Iterator[tuple[int, int]]:
    stems = index.entries[number]
    neighbours = (
        other
        for other in index.search(stems, 4 * _N_NEIGHBOURS)
        if index.similarity(stems, index.entries[other]) >= _LEAST_SIMILARITY
        and have_one_subject(statements[number], statements[other])
    )
    return ((min(number, other), max(number, other)) for other in islice(neighbours, _N_NEIGHBOURS))


def _judged(pairs: Sequence[_StatementPair], ask: Ask) -> Iterator[Conflict]:
    """The way back is asked only where it could still decide."""
    texts = [as_compared(*pair) for pair in pairs]
    diffs = [WordDiff(*each) for each in texts]
    forward = [prediction for prediction, _ in ask(texts)]
    open_ones = [i for i in range(len(pairs)) if may_conflict(diffs[i], forward[i])]
    for i, (backward, _) in zip(open_ones, ask([texts[i][::-1] for i in open_ones]), strict=True):
        if verdict := find_conflict(diffs[i], forward[i], backward):
            yield _conflict(pairs[i], verdict, forward[i], backward)


def _conflict(
    pair: _StatementPair, verdict: Verdict, forward: Prediction, backward: Prediction
) -> Conflict:
    first, second = (statement.span for statement in pair)
    diff = WordDiff(first.plain, second.plain)
    difference = contrast(diff)
    finding = "They give different amounts" if verdict.source == "text" else "They cannot both hold"
    return Conflict(
        first=first,
        second=second,
        confidence=verdict.confidence,
        source=verdict.source,
        reason=f"{finding}: {difference}." if difference else f"{finding}.",
        words=word_changes(diff) if difference else [],
        forward=forward,
        backward=backward,
    )
