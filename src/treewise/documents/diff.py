"""Pair the statements of two versions, ask the judge about them, and order the changes."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from treewise.documents import grouping, reporting
from treewise.documents.alignment import Match
from treewise.documents.asking import Ask, Progress, both_ways, in_batches
from treewise.documents.definitions import defined_terms, uses
from treewise.documents.revisions import Revision, Versions
from treewise.findings import AlignedSentence, Change, Diff, WordChange
from treewise.judging import comparison
from treewise.judging.comparison import EQUIVALENT, Judgement
from treewise.judging.effects import read_rules
from treewise.judging.reasons import with_facts_of
from treewise.reading.statement import Document, Statement, notes_of
from treewise.stopping import stop_if_asked


class _Finding(NamedTuple):
    """`change` may report other statements too, while `words` are this one's own."""

    change: Change
    words: list[WordChange]


def diff(old: Document, new: Document, ask: Ask, progress: Progress | None = None) -> Diff:
    versions = Versions(old, new)
    revisions = [versions.revision(match) for match in versions.matches if match.old and match.new]
    edits, unrelated = _compare(revisions, ask, progress)
    found = _two_sided(edits, old, new)
    matches = [
        part
        for match in versions.matches
        for part in (_apart(match) if match in unrelated else [match])
    ]
    found |= _one_sided(matches, versions, old, new)
    aligned = list(_aligned(matches, found, versions, old, new))
    changes = list({id(each.change): each.change for each in aligned if each.change}.values())
    changes.sort(key=lambda change: (-change.priority, change.relation == EQUIVALENT))
    return Diff(
        changes=changes,
        unchanged=sum(each.change is None for each in aligned),
        old_file=old.file,
        new_file=new.file,
        notes=notes_of([old, new]),
        aligned=aligned,
    )


def _compare(
    revisions: Sequence[Revision], ask: Ask, progress: Progress | None
) -> tuple[list[tuple[Revision, Change]], set[Match]]:
    """The revisions that are changes, and the matches that are two statements after all."""
    changes: dict[Match, Change] = {}
    unrelated = set()
    reworded = []
    for each in revisions:
        if not (each.is_same or each.is_literal):
            reworded.append(each)
        elif each.match.is_moved or each.doubt or not each.is_same:
            changes[each.match] = reporting.unjudged(each)
    for batch in in_batches(reworded, progress):
        asked = [each.texts for each in batch if comparison.needs_judging(each.wording)]
        answers = dict(zip(asked, both_ways(ask, asked), strict=True))
        rules = read_rules(
            [text for each in batch if each.wording.differences for text in each.texts]
        )
        for each in batch:
            if change := _judged(each, answers.get(each.texts), rules):
                changes[each.match] = change
            else:
                unrelated.add(each.match)
    return [(each, changes[each.match]) for each in revisions if each.match in changes], unrelated


def _judged(
    revision: Revision, judgements: tuple[Judgement, Judgement] | None, rules: reporting.Rules
) -> Change | None:
    verdict = comparison.relate_versions(
        revision.wording,
        judgements,
        is_guess=revision.match.is_guess,
        doubt=revision.doubt,
    )
    if verdict is None:
        return None
    change = reporting.edited(revision, verdict, rules)
    if not judgements:
        return change
    (forward, _), (backward, _) = judgements
    reason = with_facts_of(change.reason, forward, backward)
    return replace(change, reason=reason, forward=forward, backward=backward)


def _apart(match: Match) -> Iterator[Match]:
    yield from (Match(range(i, i + 1), range(0)) for i in match.old)
    yield from (Match(range(0), range(j, j + 1)) for j in match.new)


def _two_sided(
    edits: Sequence[tuple[Revision, Change]], old: Document, new: Document
) -> dict[Match, _Finding]:
    """The findings for what both versions have. One edit that is made throughout has one."""
    with_uses = [
        (revision, replace(change, uses=uses(reporting.redefined_terms(revision), new)))
        for revision, change in edits
    ]
    found = {revision.match: _Finding(change, change.words) for revision, change in with_uses}
    for change, group in grouping.repeated(with_uses, old, new):
        found |= {each.match: found[each.match]._replace(change=change) for each in group}
    return found


def _one_sided(
    matches: Sequence[Match], versions: Versions, old: Document, new: Document
) -> dict[Match, _Finding]:
    """The findings for what is removed or added, one for each passage."""
    removed = {match.old.start: match for match in matches if not match.new}
    added = {match.new.start: match for match in matches if not match.old}
    found: dict[Match, _Finding] = {}
    for document, places in ((old, removed), (new, added)):
        statements = [document.statements[place] for place in places]
        rules = read_rules([each.reading for each in statements if each.kind != "literal"])
        for run in grouping.passages(list(places), document, versions.contexts):
            stop_if_asked()
            passage = [document.statements[place] for place in run]
            whole = grouping.as_one(document, run)
            change = reporting.added_or_removed(passage, whole, rules, is_added=places is added)
            change = replace(change, uses=uses(defined_terms(passage[0]), new))
            found |= {places[place]: _Finding(change, []) for place in run}
    return found


def _aligned(
    matches: Sequence[Match],
    found: dict[Match, _Finding],
    versions: Versions,
    old: Document,
    new: Document,
) -> Iterator[AlignedSentence]:
    openers = _paragraph_openers(old) | _paragraph_openers(new)
    for match in matches:
        first = new.statements[match.new[0]] if match.new else old.statements[match.old[0]]
        change, words = found.get(match, (None, []))
        yield AlignedSentence(
            old=old.joined(match.old).span if match.old else None,
            new=new.joined(match.new).span if match.new else None,
            change=change,
            words=words,
            level=len(versions.contexts[first].headings) + 1 if first.kind == "heading" else None,
            starts_paragraph=first in openers or first.kind == "row",
        )


def _paragraph_openers(document: Document) -> set[Statement]:
    return set({each.group: each for each in reversed(document.statements)}.values())
