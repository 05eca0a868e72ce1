"""A statement is the same only under the same heading, and a literal only to the character."""

from dataclasses import replace

import pytest

from tests.documents.fakes import answering
from treewise import Upload
from treewise.documents.conflicts import conflicts
from treewise.documents.diff import diff
from treewise.findings import Span
from treewise.reading.formats import read_document
from treewise.reading.statement import Document, Statement

SMOKE, SWIM, FISH = "Guests smoke outside.", "Children swim in the lake.", "Members fish at dawn."


def markdown(blocks):
    return read_document(Upload("rules.md", "\n\n".join(blocks).encode()))


def with_literals(*paragraphs):
    """Each paragraph is a list of texts, of which those in backticks are literals."""
    statements = [
        Statement(
            Span(text=text, start=0, end=0, line=1, plain=text.strip("`")),
            "literal" if text[0] == "`" else "sentence",
            group,
        )
        for group, paragraph in enumerate(paragraphs)
        for text in paragraph
    ]
    return Document(None, "", statements)


def flagged(old, new, ask=None):
    """What a judge that calls everything a rewording still reports."""
    changes = diff(old, new, ask or answering(lambda *pair: "entailment")).changes
    return [(c.relation, (c.new or c.old).plain) for c in changes if c.changes_meaning]


@pytest.mark.parametrize(
    ("new", "expected"),
    [
        (["# Allowed", SWIM, "# Prohibited", SMOKE, FISH], [SMOKE]),
        (["# Allowed", SWIM, "# Prohibited", FISH, SMOKE], [SMOKE]),
        (["# Prohibited", SWIM, SMOKE, "# Allowed", FISH], [SWIM, SMOKE, FISH]),
        (["# Allowed", SWIM, SMOKE, FISH], ["Prohibited", FISH]),
        (["# Allowed", SWIM, "# Banned", SMOKE, "# Prohibited", FISH], ["Banned", SMOKE]),
        ([SMOKE, "# Allowed", SWIM, "# Prohibited", FISH], [SMOKE]),
        (["# Prohibited", FISH, "# Allowed", SWIM, SMOKE], []),
        (["# Allowed", SMOKE, SWIM, "# Prohibited", FISH], []),
    ],
)
def test_a_sentence_under_another_heading_is_a_change_and_a_moved_section_is_not(new, expected):
    old = ["# Allowed", SWIM, SMOKE, "# Prohibited", FISH]
    assert sorted(text for _, text in flagged(markdown(old), markdown(new))) == sorted(expected)


def test_a_move_is_judged_with_both_headings_and_the_outer_ones_count():
    ask = answering(lambda *pair: "contradiction")
    old = markdown(["# Allowed", SWIM, "## Outdoors", SMOKE, "# Prohibited", FISH])
    new = markdown(["# Allowed", SWIM, "# Prohibited", FISH, "## Outdoors", SMOKE])
    change = next(each for each in diff(old, new, ask).changes if each.new.plain == SMOKE)
    assert change.relation == "conflicting"
    assert change.reason == "Now under “Prohibited”, was under “Allowed”."
    assert (f"Allowed: {SMOKE}", f"Prohibited: {SMOKE}") in ask.asked


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("Can I swim? Yes. Can I fish? No.", "Can I swim? No. Can I fish? Yes."),
        ("Tea is hot. It is free. Cake is sweet.", "Tea is hot. Cake is sweet. It is free."),
    ],
)
def test_an_answer_goes_with_its_question_and_a_pronoun_with_the_sentence_before(old, new):
    assert {relation for relation, _ in flagged(markdown([old]), markdown([new]))} == {"unknown"}
    assert flagged(markdown([old, SWIM]), markdown([SWIM, old])) == []


def test_an_edited_or_added_heading_is_reported_once():
    ask = answering(lambda *pair: "contradiction")
    new = markdown(["# Prohibited", SWIM, SMOKE])
    assert flagged(markdown(["# Allowed", SWIM, SMOKE]), new, ask) == [
        ("conflicting", "Prohibited")
    ]
    assert flagged(markdown([SWIM, SMOKE]), new) == [("added", "Prohibited")]


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("x = 1", "x = 2"),
        ("if a:\n    b()\n    c()", "if a:\n    b()\nc()"),
        ("print(“a”)", 'print("a")'),
        ("☐", "☒"),
        ("wait thirty days", "wait 30 days"),
    ],
)
def test_a_literal_is_compared_exactly_and_never_judged(old, new):
    ask = answering(lambda *pair: "entailment", source="logic")
    before, after = (with_literals([SWIM], [f"`{text}`"]) for text in (old, new))
    assert flagged(before, after, ask) == [("unknown", new)]
    assert diff(before, replace(before), ask).unchanged == 2
    assert ask.asked == []


def test_prose_that_becomes_a_literal_is_not_the_same():
    found = flagged(with_literals([SWIM]), with_literals([f"`{SWIM}`"]))
    assert found == [("removed", SWIM), ("added", SWIM)]


@pytest.mark.parametrize(
    ("new", "is_changed"),
    [
        ([[SWIM, "`b.org`", "`a.org`"], [FISH, "`c.org`"]], True),
        ([[SWIM, "`a.org`"], [FISH, "`b.org`", "`c.org`"]], True),
        ([[FISH, "`a.org`", "`b.org`"], [SWIM, "`c.org`"]], True),
        ([[FISH, "`c.org`"], [SWIM, "`a.org`", "`b.org`"]], False),
    ],
)
def test_a_literal_belongs_to_its_place_in_its_sentence(new, is_changed):
    old = with_literals([SWIM, "`a.org`", "`b.org`"], [FISH, "`c.org`"])
    relations = {relation for relation, _ in flagged(old, with_literals(*new))}
    assert relations == ({"unknown"} if is_changed else set())


def test_literals_have_no_conflicts():
    ask = answering(lambda *pair: "contradiction")
    document = with_literals(["`set the limit to 5 days`"], ["`set the limit to 9 days`"])
    assert conflicts([document], ask).conflicts == ask.asked == []
