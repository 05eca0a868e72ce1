"""Make the finding for one statement: its verdict, effect, reason and priority."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from treewise.data.labels import UNKNOWN
from treewise.documents.definitions import defined_terms, definitions
from treewise.documents.revisions import Revision
from treewise.documents.words import word_changes
from treewise.edits import describe
from treewise.edits.word_diff import NEW, WordDiff
from treewise.findings import Change
from treewise.judging import comparison
from treewise.judging.comparison import ADDED, REMOVED, Verdict
from treewise.judging.effects import Outcome, agreed, effect_of_edits, effects_of_statement
from treewise.judging.priority import Signal, priority, signals_of_edits, signals_of_topic
from treewise.judging.rules import Force, RuledSentence
from treewise.reading.statement import Statement

# The sentences that may state a rule, by their text.
Rules = Mapping[str, RuledSentence]

_LONGEST_LITERAL_MARKED = 2000  # characters; a word diff takes quadratic time
_MOST_RULES_NAMED = 3
_FORCES = {
    Force.DUTY: "a duty",
    Force.ADVICE: "a recommendation",
    Force.LIABILITY: "a liability",
    Force.CAP: "a cap on liability",
    Force.BAN: "a ban",
    Force.WARNING: "a recommendation",
    Force.RIGHT: "a right",
    Force.EXEMPTION: "an exemption",
}
_LITERALS = {
    "code": "a piece of code",
    "link": "a link",
    "formula": "a formula",
    "tick box": "a tick box",
    "picture": "a picture",
    "front matter": "front matter",
    "struck": "struck text",
    "hidden": "hidden text",
    "comment": "a comment",
    "foreign": "text that is not English",
}


def added_or_removed(
    passage: Sequence[Statement], whole: Statement, rules: Rules, *, is_added: bool
) -> Change:
    """`whole` is the statements of the `passage` as one."""
    prose = [each for each in passage if each.kind != "literal"]
    outcomes = [
        outcome
        for each in prose
        if each.reading in rules
        for outcome in effects_of_statement(
            rules[each.reading], len(each.lead.reading) if each.lead else 0, is_added=is_added
        )
    ]
    outcome, terms = agreed(outcomes), defined_terms(passage[0])
    if outcome and len(passage) == 1:
        own = whole.reading[max(outcome.start, len(whole.lead.reading) if whole.lead else 0) :]
        what = f"{_FORCES[outcome.force]}, {describe.quoted(own.strip(' .;'))}"
    elif terms:
        what = f"the definition of {describe.quoted(terms[0])}"
    else:
        stated = (
            _FORCES[each.force] + ("" if outcome else f" for {each.party.phrase}")
            for each in outcomes
        )
        details = _in_a_series(list(dict.fromkeys(stated))[:_MOST_RULES_NAMED])
        what = _kind_of_passage(passage) + (f", with {details}" if details else "")
    signals = {Signal.CERTAIN, *signals_of_topic(whole.reading)} if prose else set()
    signals |= {Signal.RULE} if terms or any(each.reading in rules for each in prose) else set()
    signals |= {Signal.EFFECT} if outcomes else set()
    signals |= {Signal.TERMS} if any(each.effect == "stricter" for each in outcomes) else set()
    reason = f"{'Adds' if is_added else 'Drops'} {what}."
    if is_added:
        return _change(ADDED, None, whole, reason, signals, outcome)
    return _change(REMOVED, whole, None, reason, signals, outcome)


def unjudged(revision: Revision) -> Change:
    """For a literal, or for the same words."""
    old, new, doubt = revision.old, revision.new, revision.doubt
    if not revision.is_same:
        what = "now stands in another context" if revision.match.is_verbatim else "has changed"
        doubt = f"{_kind_of_passage([new]).capitalize()} {what}."
    signals = set() if revision.is_literal else signals_of_topic(new.reading)
    if revision.is_misdirected:
        signals |= {Signal.CERTAIN, Signal.TERMS}
    reason = doubt or "The same words, in another place."
    change = _change(comparison.relate_unjudged(doubt), old, new, reason, signals)
    texts = old.span.plain, new.span.plain
    if revision.match.is_verbatim or sum(map(len, texts)) > _LONGEST_LITERAL_MARKED:
        return change
    return replace(change, words=word_changes(WordDiff(*texts)))


def edited(revision: Revision, verdict: Verdict, rules: Rules) -> Change:
    old, new, wording = revision.old, revision.new, revision.wording
    texts = old.span.plain, new.span.plain
    own_words = wording.diff if texts == revision.texts else WordDiff(*texts)
    before, after = map(rules.get, revision.texts)
    outcome, terms = None, []
    if verdict.relation != comparison.EQUIVALENT and not revision.has_other_context:
        terms = redefined_terms(revision)
        outcome = effect_of_edits(wording, before, after) if before and after else None
    edits = wording.edits_that_matter
    if outcome:
        reason = f"{describe.edits_in_words(wording.diff, edits, outcome.start)}."
    elif terms:
        what = describe.edits_in_words(wording.diff, edits)
        reason = f"Changes the definition of {describe.quoted(terms[0])}: {what}."
    else:
        reason = _plain_reason(revision, own_words)
    if revision.doubt and (verdict.doubt or revision.is_misdirected):
        reason = f"{reason} {revision.doubt}" if own_words.edits else revision.doubt
    signals = signals_of_topic(new.reading) | signals_of_edits(wording)
    signals |= {Signal.RULE} if terms or before or after else set()
    signals |= {Signal.CERTAIN} if verdict.relation != UNKNOWN or outcome else set()
    signals |= {Signal.EFFECT} if outcome or terms else set()
    change = _change(verdict, old, new, reason, signals, outcome)
    return replace(change, words=word_changes(own_words))


def redefined_terms(revision: Revision) -> list[str]:
    """The terms whose definitions hold an edit."""
    if revision.is_same or revision.new.kind in ("literal", "heading"):
        return []
    wording = revision.wording
    items = wording.items[NEW]
    if revision.has_other_context or not items:
        return []
    places = [items[min(each.new.start, len(items) - 1)].start for each in wording.differences]
    found = definitions(revision.texts[NEW])
    return [term for term, run in found if any(place in run for place in places)]


def _plain_reason(revision: Revision, own_words: WordDiff) -> str:
    wording = revision.wording
    if revision.has_other_context:
        place = _other_context(revision)
        return f"{place} {describe.summary(own_words)}" if own_words.edits else place
    if revision.has_other_lead and own_words.edits:
        return f"{describe.summary(own_words)} Its lead-in differs too."
    if wording.is_rearranged:
        return "The same words, arranged differently."
    if wording.diff.edits:
        return describe.summary(wording.diff, wording.edits_that_matter)
    if revision.renumbered != revision.old.span.plain:
        return f"Follows the renumbering: {describe.edits_in_words(own_words)}."
    return describe.summary(own_words)


def _change(
    verdict: Verdict,
    old: Statement | None,
    new: Statement | None,
    reason: str,
    signals: Iterable[Signal],
    outcome: Outcome | None = None,
) -> Change:
    if outcome:
        opening = f"{outcome.effect.capitalize()} for {outcome.party.phrase}"
        reason = f"{opening}: {reason[0].lower()}{reason[1:]}"
    change = Change(
        relation=verdict.relation,
        old=old.span if old else None,
        new=new.span if new else None,
        confidence=verdict.confidence,
        source=verdict.source,
        reason=reason,
        effect=outcome.effect if outcome else None,
        party=outcome.party.name if outcome else None,
    )
    return replace(change, priority=priority(signals)) if change.changes_meaning else change


def _in_a_series(items: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))


def _kind_of_passage(passage: Sequence[Statement]) -> str:
    first = passage[0]
    n_sentences = sum(each.kind != "literal" for each in passage)
    if not n_sentences:
        return _LITERALS.get(first.literal or "", "something that is not prose")
    if first.kind == "heading":
        return (
            f"the {'section' if n_sentences > 1 else 'heading'} {describe.quoted(first.span.plain)}"
        )
    opening = describe.quoted(first.span.plain.strip(" .;") or first.span.plain)
    if n_sentences > 1:
        return f"{n_sentences} sentences, from {opening}"
    what = "a row" if first.kind == "row" else "an item" if first.lead else "a statement"
    return f"{what}, {opening}"


def _other_context(revision: Revision) -> str:
    where, places = (
        ("under", revision.headings) if any(revision.headings) else ("after", revision.antecedents)
    )
    was, now = (f"{where} {describe.quoted(each.removesuffix(': '))}" for each in places)
    if all(places):
        return f"Now {now}, was {was}."
    return f"Now {now}." if places[1] else f"No longer {was}."
