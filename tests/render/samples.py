"""Findings that are built by hand, so that a test of their pages needs no model."""

from treewise.documents.words import word_changes
from treewise.edits.word_diff import WordDiff
from treewise.findings import AlignedSentence, Change, Check, CheckedClaim, Diff, Span
from treewise.model.inputs import read_text

MARKUP = '</textarea><img src=x onerror="alert(1)"> <script>alert(2)</script> &amp; {{ 1 }}'


def span(text, line=1, **more):
    start = 1000 * line
    return text and Span(
        text=text, plain=text, start=start, end=start + len(text), line=line, **more
    )


def change(relation, old, new, clause=None, **more):
    texts = [read_text(text, 1000) for text in (old, new) if text]
    words = word_changes(WordDiff(*texts)) if old and new else []
    spans = {"old": span(old, clause=clause), "new": span(new, clause=clause)}
    more = {"confidence": 0.9, "source": "network", "reason": f"It is {relation}."} | more
    return Change(relation=relation, words=words, **spans, **more)


def placed(own, reported=None):
    return AlignedSentence(old=own.old, new=own.new, words=own.words, change=reported or own)


def claim(text, line, support):
    return CheckedClaim(
        claim=span(text, line),
        verdict="supported",
        support=support,
        confidence=support,
        source="network",
        reason="The source says so.",
        evidence=[span(MARKUP)],
        disagreeing=[span("It is said twice.")],
    )


_PAY = change(
    "conflicting",
    "The Customer must pay all fees within 30 days.",
    "The Customer must pay within 14 days.",
    "1.1",
    effect="stricter",
    party="the Customer",
)
_REMOVED = change("removed", f"Type {MARKUP}.", None, "1.2", effect="looser", party=MARKUP)
_AGAIN = change("unknown", "Fees are in the Form.", "Fees are in the Order.", "2.1")
_RENAMED = change("unknown", "Sign the Form.", "Sign the Order.", "1.3", repeats=[_AGAIN])
_REWORDED = change("equivalent", "Ask prior to use.", "Ask before use.", "2.2")

DIFF = Diff(
    changes=[_PAY, _REMOVED, _RENAMED, _REWORDED],
    unchanged=3,
    old_file="old.md",
    new_file="new.md",
    aligned=[
        AlignedSentence(old=span("Terms"), new=span("Terms"), level=1),
        AlignedSentence(old=span("Payment"), new=span("Payment"), level=2),
        *map(placed, (_PAY, _REMOVED, _RENAMED)),
        AlignedSentence(old=span("Other terms"), new=span("Other terms"), level=2),
        placed(_AGAIN, _RENAMED),
        placed(_REWORDED),
    ],
)
CHECK = Check(
    verdict="supported",
    support=0.52,
    question=MARKUP,
    claims=[claim(MARKUP, 2, 0.52), claim("Tea is free.", 3, 0.97)],
    skipped=[span("Hello!")],
)
