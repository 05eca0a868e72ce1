from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from treewise.edits.describe import contrast, summary
from treewise.edits.word_diff import WordDiff

WORDS = (
    "we You ShipCo a the 2 two $ days not can n't 's at least or , . - ( ) (a) (b) ² ' ✅".split()
)
KINDS = {
    "negation": [
        ("We sell it.", "We never sell it."),
        ("You may go.", "You may not go."),
        ("It is refundable.", "It is nonrefundable."),
        ("The desk opens early.", "The desk opens late."),
    ],
    "number": [
        ("Use Python 3.10.", "Use Python 3.1."),
        ("It is 1,000 m.", "It is 1.000 m."),
        ("It is 10² m.", "It is 102 m."),
        ("The limit is 2ⁿ items.", "The limit is 2n items."),
        ("The limit is xⁿ items.", "The limit is xn items."),
        ("Use 10₂ here.", "Use 102 here."),
        ("The employee's files go.", "The employees' files go."),
        ("Dial 007.", "Dial 7."),
        ("Wait thirty (30) days.", "Wait thirty (60) days."),
        ("Losses were (1) and (2) million.", "Losses were (3) and (4) million."),
    ],
    "unit": [
        ("Pay $5.", "Pay €5."),
        ("Wait 5 days.", "Wait 5 business days."),
        ("It sends 5 Mb a day.", "It sends 5 MB a day."),
        ("It draws 5 mW.", "It draws 5 MW."),
        ("Mb", "MB"),
    ],
    "modal": [
        ("Guests are permitted to smoke.", "Guests are required to smoke."),
        ("Guests may smoke.", "Guests might smoke."),
        ("You shall pay.", "You should pay."),
        ("The client MUST retry.", "The client must retry."),
        ("The field is OPTIONAL here.", "The field is optional here."),
    ],
    "operator": [
        ("Guests park here.", "Only guests park here."),
        ("Bring a map and a torch.", "Bring a map or a torch."),
        ("Pay at least $5.", "Pay up to $5."),
        ("Leave before noon.", "Leave after noon."),
        ("Go if it rains.", "Go unless it rains."),
    ],
    "name": [
        ("Send it to Andersen.", "Send it to Anderson."),
        ("We pay the toll.", "You pay the toll."),
        ("We pay the toll.", "ShipCo pays the toll."),
        ("We sell the Services.", "We sell the services."),
    ],
    "sign": [
        ("It made $420.", "It made ($420)."),
        ("It is 6' long.", 'It is 6" long.'),
        ("Keep it at 5 degrees.", "Keep it at -5 degrees."),
        ("It is rated AA- today.", "It is rated AA today."),
        ("Type: O-", "Type: O"),
        ("Take .5 mg.", "Take 5 mg."),
        ("Keep x < y.", "Keep x > y."),
    ],
    "punctuation": [
        ("No, refunds are allowed.", "No refunds are allowed."),
        ("Refunds are allowed.", "Refunds are allowed?"),
        ("No, refunds are allowed.", "No repayments are allowed."),
        ("Staff who drive get a permit.", "Staff, who drive, get a permit."),
    ],
    "term": [("It commences today.", "It begins today.")],
    "other": [
        ("You must pay.", "You shall pay."),
        ("You can't pay", "You cannot pay!"),
        ("Ask for a “day pass”.", "Ask for a day pass."),
        ("It is a long-term loan.", "It is a long term loan."),
        ("It has short- and long-term loans.", "It has short and long-term loans."),
        ("WE SELL THE SERVICES.", "We sell the services."),
    ],
    "notation": [
        ("Wait thirty (30) days.", "Wait 30 days."),
        ("Pay $1,500.", "Pay $1500."),
        ("We (a) repair or (b) replace it.", "We (i) repair or (ii) replace it."),
    ],
}


@pytest.mark.parametrize(
    ("kind", "pair"), [(kind, pair) for kind, pairs in KINDS.items() for pair in pairs]
)
def test_an_edit_has_its_kind_in_both_directions(kind, pair):
    for diff in (WordDiff(*pair), WordDiff(*pair[::-1])):
        assert {edit.kind for edit in diff.content_edits or diff.edits} == {kind}


@pytest.mark.parametrize(
    ("new", "expected"),
    [
        ("Guests must park for $2.", "Now required (“must”), was allowed or possible (“may”)."),
        ("Guests may park for $3.", "Now “$3”, was “$2”."),
        ("Guests may not park for $2.", "Now “may not”, was “may”."),
        ("Only guests may park for $2.", "Adds “Only”."),
        ("Guests may park, for $2.", "Now “park, for”, was “park for”."),
        ("Guests may park for $2 unless it snows.", "Adds an exception, “unless it snows”."),
    ],
)
def test_a_summary_quotes_whole_phrases(new, expected):
    assert summary(WordDiff("Guests may park for $2.", new)) == expected


@given(*[st.lists(st.sampled_from(WORDS), max_size=7).map(" ".join)] * 2)
def test_any_two_texts_give_edits_in_order_that_hold_every_difference(old, new):
    diff = WordDiff(old, new)
    assert summary(diff)
    assert contrast(diff) != ""
    rests = []
    for side, text in enumerate((old, new)):
        marks = list(filter(None, (diff.phrases(edit)[side] for edit in diff.edits)))
        assert all(text[mark.start : mark.end] == mark.text for mark in marks)
        assert all(before.end <= after.start for before, after in pairwise(marks))
        marked = {place for mark in marks for place in range(mark.start, mark.end)}
        rests.append([c for place, c in enumerate(text) if place not in marked and c != " "])
    assert rests[0] == rests[1]
