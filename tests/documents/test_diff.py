import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.documents.fakes import answering, by_words
from treewise.documents.alignment import align
from treewise.documents.diff import diff
from treewise.documents.reading.formats import read_document

LEASE = [
    "Rent is due on the first day of each month.",
    "The tenant may keep one cat.",
    "Repairs are made within 14 days.",
    "Bicycles belong in the cellar.",
    "Either party can end the lease in writing.",
]


def changes(old, new, ask=None):
    texts = (text if isinstance(text, str) else " ".join(text) for text in (old, new))
    return diff(*map(read_document, texts), ask or answering(by_words)).changes


def told(found):
    return [(c.relation, c.old and c.old.plain, c.new and c.new.plain) for c in found]


def agreeing(**options):
    return answering(lambda *pair: "entailment", **options)


def test_rewrapping_renumbering_and_markup_are_no_change():
    old = "\n".join(f"{number}. {rule}" for number, rule in enumerate(LEASE, start=1))
    new = "\n\n".join(
        f"7.{n} {rule}".replace(" the ", "\n**the** ") for n, rule in enumerate(LEASE)
    )
    assert changes(old, new) == []


def test_changes_of_meaning_come_first_and_only_edits_are_judged():
    repairs, smoking = "Repairs are made within 30 days.", "Smoking is banned."
    ask = answering(by_words)
    found = changes(LEASE, [LEASE[4], LEASE[0], repairs, LEASE[3], smoking], ask)
    assert told(found) == [
        ("removed", LEASE[1], None),
        ("conflicting", LEASE[2], repairs),
        ("added", None, smoking),
        ("moved", LEASE[4], LEASE[4]),
    ]
    assert found[1].reason == "Now “30 days”, was “14 days”."
    assert [(word.old.text, word.new.text) for word in found[1].words] == [("14", "30")]
    assert ask.asked == [(LEASE[2], repairs), (repairs, LEASE[2])]


def test_a_split_or_a_merge_is_one_change():
    whole = "Rent is due monthly, and late payment costs ten euros."
    parts = "Rent is due monthly. Late payment costs ten euros."
    assert told(changes(whole, parts, agreeing())) == [("equivalent", whole, parts)]
    assert told(changes(parts, whole, agreeing())) == [("equivalent", parts, whole)]


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("You will recieve a key.", "You will receive a key."),
        ("You can't email us.", "You cannot email us!"),
        ("Wait thirty days.", "Wait 30 days."),
        ("We may (a) repair or (b) replace it.", "We may (i) repair or (ii) replace it."),
    ],
)
def test_what_the_words_show_to_be_harmless_is_folded_without_asking(old, new):
    ask = answering(lambda *pair: "contradiction")
    assert [change.relation for change in changes(old, new, ask)] == ["equivalent"]
    assert ask.asked == []


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("The employer pays the fee.", "The employee pays the fee."),
        ("Send it to Andersen.", "Send it to Anderson."),
        ("Store it at 5 degrees.", "Store it at -5 degrees."),
        ("The dose is 1.5 mg.", "The dose is 15 mg."),
        ("The fee is $5.", "The fee is €5."),
        ("Staff may resign the contract.", "Staff may re-sign the contract."),
        ("See section (a) and section (b).", "See section (c) and section (b)."),
        ("It draws 5 mW.", "It draws 5 MW."),
        ("Ana pays Bo.", "Bo pays Ana."),
    ],
)
def test_a_small_edit_is_not_taken_for_a_typo(old, new):
    (change,) = changes(old, new, answering(lambda *pair: "contradiction"))
    assert change.relation == "conflicting"


@pytest.mark.parametrize(
    ("new", "reason"),
    [
        (
            "Guests must park for 2 hours.",
            "Now required (“must”), was allowed or possible (“may”).",
        ),
        ("Guests may park for 3 hours.", "Now “3 hours”, was “2 hours”."),
        ("Guests may not park for 2 hours.", "Now “may not”, was “may”."),
        ("Only guests may park for 2 hours.", "Adds “Only”."),
    ],
)
def test_a_network_alone_cannot_fold_a_number_a_modal_a_negation_or_a_limit(new, reason):
    old = "Guests may park for 2 hours."
    (change,) = changes(old, new, agreeing())
    assert change.changes_meaning
    assert change.reason == reason


def test_a_proof_can_fold_a_number():
    (change,) = changes("It takes 2 weeks.", "It takes 14 days.", agreeing(source="logic"))
    assert (change.relation, change.source) == ("equivalent", "logic")


def test_doubt_is_shown():
    (change,) = changes("We sell maps here.", "We lend maps here.", agreeing(confidence=0.5))
    assert change.relation == "unknown"


def test_a_reordered_list_is_folded_but_an_item_in_another_list_is_a_change():
    lists = "You may:\n- {}\n- {}\n\nYou may not:\n- {}\n- shout".format
    old = lists("swim", "fish", "camp")
    assert {change.relation for change in changes(old, lists("fish", "swim", "camp"))} == {"moved"}
    found = changes(old, lists("swim", "camp", "fish"))
    assert [c.new.plain for c in found if c.relation == "conflicting"] == ["camp", "fish"]


def test_a_changed_lead_in_is_reported_once():
    found = changes("You may:\n- swim\n- fish", "You may not:\n- swim\n- fish")
    assert told(found) == [("conflicting", "You may:", "You may not:")]


def test_an_empty_version_has_everything_added():
    assert told(changes("", LEASE)) == [("added", None, rule) for rule in LEASE]


@given(st.integers())
def test_every_statement_is_in_exactly_one_match(seed):
    chance, words = random.Random(seed), " ".join(LEASE).replace(".", "").split()
    pool = [*LEASE, *(f"So {' '.join(chance.sample(words, 5))}." for _ in range(9))]
    old, new = (read_document(" ".join(chance.choices(pool, k=9))).statements for _ in range(2))
    matches = align(old, new)
    assert sorted(i for match in matches for i in match.old) == list(range(len(old)))
    assert sorted(j for match in matches for j in match.new) == list(range(len(new)))
