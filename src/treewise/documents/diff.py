"""What changed in meaning between two versions. Doubt is shown, and never folded away."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from treewise.data.labels import ENTAILMENT, UNKNOWN
from treewise.documents import thresholds
from treewise.documents.alignment import Match, align
from treewise.documents.asking import Ask, Judgement, Progress, both_ways, chance, in_batches
from treewise.documents.authors import author_of
from treewise.documents.wording import reasons
from treewise.documents.wording.edits import Wording
from treewise.documents.wording.risk import risky_edits
from treewise.findings import Change, Diff, Span
from treewise.judging.comparison import relate
from treewise.reading.statement import Document, Statement
from treewise.results import Proof


@dataclass(frozen=True)
class _Revision:
    """A statement in both versions. `is_rehomed` if it is now an item of another list."""

    match: Match
    old: Statement
    new: Statement
    is_rehomed: bool
    author: str | None

    @cached_property
    def wording(self) -> Wording:
        return Wording(self.old.span.plain, self.new.span.plain, self.author)

    @property
    def texts(self) -> tuple[str, str]:
        """An item keeps one lead-in on both sides, since a change to that is reported once."""
        if self.is_rehomed:
            return self.old.reading, self.new.reading
        old = self.wording.old_with_slight_edits()
        return self.new.as_read(old), self.new.reading

    @property
    def needs_judging(self) -> bool:
        return self.is_rehomed or not reasons.harmless_difference(self.wording)


def diff(old: Document, new: Document, ask: Ask, progress: Progress | None = None) -> Diff:
    matches = align(old.statements, new.statements)
    revisions = {each.match: each for each in _revisions(old, new, matches)}
    judged: dict[Match, tuple[Judgement, Judgement]] = {}
    for batch in in_batches([each for each in revisions.values() if each.needs_judging], progress):
        answers = both_ways(ask, (each.texts for each in batch))
        judged.update(zip((each.match for each in batch), answers, strict=True))

    changes: list[Change] = []
    unchanged = 0
    for match in matches:
        if match in judged:
            changes += _judged_changes(revisions[match], *judged[match])
        elif match in revisions:
            changes.append(_harmless_change(revisions[match]))
        elif not match.old:
            changes.append(_unmatched(None, new.joined(match.new).span))
        elif not match.new:
            changes.append(_unmatched(old.joined(match.old).span, None))
        else:
            unchanged += 1
    changes.sort(key=lambda change: (not change.changes_meaning, change.relation == "equivalent"))
    return Diff(changes=changes, unchanged=unchanged, old_file=old.file, new_file=new.file)


def _revisions(old: Document, new: Document, matches: list[Match]) -> Iterator[_Revision]:
    match_of = {old.statements[i]: match for match in matches for i in match.old}
    match_of_new = {new.statements[j]: match for match in matches for j in match.new}
    author = author_of((*old.statements, *new.statements))
    for match in matches:
        if match.old and match.new:
            before, after = old.joined(match.old), new.joined(match.new)
            is_rehomed = before.span.lead_in != after.span.lead_in and (
                before.lead is None
                or after.lead is None
                or match_of[before.lead] != match_of_new[after.lead]
            )
            if is_rehomed or match.is_moved or not match.is_verbatim:
                yield _Revision(match, before, after, is_rehomed, author)


def _unmatched(old: Span | None, new: Span | None) -> Change:
    span = old or new
    assert span is not None
    kind = reasons.rule_in(f"{span.lead_in or ''} {span.plain}") or "a statement"
    relation, reason = ("added", f"Adds {kind}.") if new else ("removed", f"Drops {kind}.")
    return Change(relation=relation, old=old, new=new, confidence=1, source="text", reason=reason)


def _harmless_change(revision: _Revision) -> Change:
    old, new = revision.old.span, revision.new.span
    reason = reasons.harmless_difference(revision.wording) or ""
    if revision.match.is_verbatim:
        reason = "The same words, in another place."
        if old.section != new.section and old.section and new.section:
            reason = f"Now under “{new.section}”, was under “{old.section}”."
    return Change(
        relation="moved" if revision.match.is_verbatim else "equivalent",
        old=old,
        new=new,
        confidence=1,
        source="text",
        reason=reason,
        words=revision.wording.changes(),
    )


def _judged_changes(revision: _Revision, forward: Judgement, backward: Judgement) -> list[Change]:
    old, new = revision.old.span, revision.new.span
    predictions = forward[0], backward[0]
    relation, _ = relate(*predictions)
    if revision.match.is_guess and relation == "independent":
        return [_unmatched(old, None), _unmatched(None, new)]
    wording = Wording(*revision.texts) if revision.is_rehomed else revision.wording
    is_proved = all(prediction.source == "logic" for prediction in predictions)
    is_sure = min(chance(each, ENTAILMENT) for each in predictions) >= thresholds.REWORDED
    is_certain = is_proved and not any(_assumes(proof) for _, proof in (forward, backward))
    is_safe = is_certain or ((is_proved or is_sure) and not risky_edits(wording))
    if relation == "equivalent" and not is_safe:
        relation = UNKNOWN
    change = Change(
        relation=relation,
        old=old,
        new=new,
        confidence=min(prediction.confidence for prediction in predictions),
        source="logic" if is_proved else "network",
        reason=reasons.summary(wording),
        words=revision.wording.changes(),
        forward=forward[0],
        backward=backward[0],
    )
    return [change]


def _assumes(proof: Proof | None) -> bool:
    """Such a step rests on the network's word, and so is no safer than the network."""
    return proof is not None and any(step.basis == "assumption" for step in proof.steps)
