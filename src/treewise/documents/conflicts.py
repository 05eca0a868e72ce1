"""Pair the statements that are alike, and ask the judge which of them conflict."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from treewise.documents.asking import Ask, Pair, Progress, in_batches
from treewise.documents.neighbours import Neighbours
from treewise.documents.subjects import (
    Assertion,
    assertions,
    headings_of_cases,
    may_share_a_subject,
)
from treewise.documents.words import word_changes
from treewise.edits.describe import contrast
from treewise.edits.word_diff import WordDiff
from treewise.errors import InputError
from treewise.findings import Conflict, Conflicts
from treewise.judging.comparison import Verdict
from treewise.judging.conflicts import find_conflict, may_conflict
from treewise.judging.reasons import with_facts_of
from treewise.reading.serialising import field_label
from treewise.reading.statement import Document, Statement, notes_of
from treewise.results import Prediction

StatementPair = tuple[Statement, Statement]
AssertionPair = tuple[Assertion, Assertion]


class _Judged(NamedTuple):
    verdict: Verdict
    forward: Prediction
    backward: Prediction


def conflicts(
    documents: Sequence[Document], ask: Ask, progress: Progress | None = None
) -> Conflicts:
    if not documents:
        raise InputError("give at least one document")
    said: dict[Statement, Assertion] = {}
    for document in documents:
        if not document.statements:
            raise InputError(f"{document.file or 'the text'}: has no sentences")
        said |= assertions(document)
    found: list[Conflict] = []
    n_pairs = 0
    for batch in candidates(said, progress):
        n_pairs += len(batch)
        judged = _conflicting({pair: (pair[0].text, pair[1].text) for pair in batch}, ask)
        # Headings can only clear a pair, so they are read for the few pairs that conflict.
        headed = _under_separate_cases(judged)
        judged = {pair: judged[pair] for pair in judged if pair not in headed}
        judged |= _conflicting(headed, ask)
        found += [_conflict(batch[pair], *judged[pair]) for pair in batch if pair in judged]
    found.sort(key=lambda conflict: -round(conflict.confidence, 2))
    return Conflicts(
        conflicts=found, statements=len(said), pairs=n_pairs, notes=notes_of(documents)
    )


def candidates(
    said: Mapping[Statement, Assertion], progress: Progress | None = None
) -> Iterator[dict[AssertionPair, StatementPair]]:
    """Batches of pairs to judge. A pair that is repeated word for word comes once."""
    statements = list(said)
    neighbours = Neighbours(
        [each.text for each in said.values()],
        [each.headings for each in said.values()],
        lambda i, j: may_share_a_subject(statements[i], statements[j]),
    )
    seen: set[frozenset[Assertion]] = set()
    for numbers in in_batches(range(len(statements)), progress):
        batch = {}
        for i, j in sorted(neighbours.pairs(numbers)):
            pair = said[statements[i]], said[statements[j]]
            if frozenset(pair) not in seen:
                seen.add(frozenset(pair))
                batch[pair] = statements[i], statements[j]
        yield batch


def _conflicting(texts: Mapping[AssertionPair, Pair], ask: Ask) -> dict[AssertionPair, _Judged]:
    """The way back is asked only where it could still decide."""
    diffs = {pair: WordDiff(*texts[pair]) for pair in texts}
    forward = {
        pair: prediction
        for pair, (prediction, _) in zip(texts, ask(list(texts.values())), strict=True)
        if may_conflict(diffs[pair], prediction)
    }
    backward = ask([texts[pair][::-1] for pair in forward])
    return {
        pair: _Judged(verdict, forward[pair], back)
        for pair, (back, _) in zip(forward, backward, strict=True)
        if (verdict := find_conflict(diffs[pair], forward[pair], back))
    }


def _under_separate_cases(pairs: Iterable[AssertionPair]) -> dict[AssertionPair, Pair]:
    """The pairs whose headings name two cases, such as two plans, with those headings in front."""
    headings = {pair: own for pair in pairs if (own := headings_of_cases(*pair))}
    return {pair: _headed(own, (pair[0].text, pair[1].text)) for pair, own in headings.items()}


def _headed(headings: Pair, texts: Pair) -> Pair:
    return field_label(headings[0]) + texts[0], field_label(headings[1]) + texts[1]


def _conflict(
    pair: StatementPair, verdict: Verdict, forward: Prediction, backward: Prediction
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
        reason=with_facts_of(
            f"{finding}: {difference}." if difference else f"{finding}.", forward, backward
        ),
        words=word_changes(diff) if difference else [],
        forward=forward,
        backward=backward,
    )
