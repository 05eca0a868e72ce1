import random
from itertools import pairwise
from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st

import treewise
from tests.documents.fakes import answering, by_words
from tests.edits.test_word_diff import KINDS
from treewise.documents.alignment import align
from treewise.documents.context import contexts
from treewise.documents.diff import diff
from treewise.errors import TooLongError
from treewise.judging.judge import Judge
from treewise.reading.formats import read_document
from treewise.results import Proof

LEASE = [
    "Rent is due on the first day of each month.",
    "The tenant may keep one cat.",
    "Repairs are made within 14 days.",
    "Bicycles belong in the cellar.",
    "Either party can end the lease in writing.",
]
WORDS = "we You ShipCo a the 2 two $ days day not can n't 's and or , prior to - (a) (b)".split()
WORDS += "must may if unless in within ; clause".split()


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
    versions = LEASE, [LEASE[4], LEASE[0], repairs, LEASE[3], smoking]
    found = changes(*map("\n\n".join, versions), ask)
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
        ("Pick a colour once it is cancelled.", "Pick a color once it is canceled."),
        ("We take cash, cards and cheques here.", "We take cheques, cash and cards here."),
        ("The desk shall not sell maps.", "The desk is prohibited from selling maps."),
    ],
)
def test_a_judge_may_forbid_a_rewording_of_grammar_or_spelling(old, new):
    assert [change.relation for change in changes(old, new, agreeing())] == ["equivalent"]
    assert changes(old, new, answering(lambda *pair: "neutral"))[0].changes_meaning


@pytest.mark.parametrize("name", [None, "fast"])
def test_no_bundled_model_folds_a_small_edit_that_matters(name):
    pairs = [
        ("No, refunds are allowed.", "No refunds are allowed."),
        ("Staff who drive get a permit.", "Staff, who drive, get a permit."),
        (
            "It covers storing, packing for sale or delivery.",
            "It covers storing, packing for sale, or delivery.",
        ),
        ("Python 3.10 is required.", "Python 3.1 is required."),
        ("See Schedule A now.", "See the Schedule now."),
        ("Growth was - 5%.", "Growth was 5%."),
        ("The balance is 500-.", "The balance is 500."),
        ("See clause 4.10.", "See clause 4.1."),
        ("Guests are permitted to smoke.", "Guests might smoke."),
        ("You shall pay.", "You will pay."),
        ("Profit was $4.2 million.", "Profit was ($4.2) million."),
        ("Profit was 4.2 million.", "Profit was (4.2) million."),
        ("The pole is 6' long.", 'The pole is 6" long.'),
        ("The pole is 6′ long.", "The pole is 6″ long."),
        ("It takes 5 hours.", "It takes ~5 hours."),
        ("The link carries 100 Mb/s.", "The link carries 100 MB/s."),
        ("The room has 20 m² of floor.", "The room has 20 m³ of floor."),
        ("Refunds are allowed.", "Refunds are allowed?"),
        ("The bond is rated AA- today.", "The bond is rated AA today."),
        ("The limit is 2<sup>n</sup> items.", "The limit is 2n items."),
        ("The client MUST retry.", "The client must retry."),
        ("The client SHOULD retry.", "The client should retry."),
        ("The field is REQUIRED here.", "The field is required here."),
        ("The employee's records are deleted.", "The employees' records are deleted."),
        ("# Allowed\nGuests smoke.\n# Prohibited\n", "# Allowed\n# Prohibited\nGuests smoke.\n"),
    ]
    model = treewise.load(name)
    for old, new in pairs:
        versions = (treewise.Upload("rules.md", text.encode()) for text in (old, new))
        assert any(change.changes_meaning for change in model.diff(*versions).changes), new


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
        ("You may bring a guest.", "You may bring guests."),
        ("A few rooms are free.", "Few rooms are free."),
        ("The hall uses gas.", "The hall used gas."),
        ("The desk will call.", "The desk must call."),
        ("You must notify the Customer.", "The Customer must notify you."),
        ("We must notify ShipCo.", "ShipCo must notify us."),
        ("You pay the toll.", "ShipCo pays the toll."),
        ("Staff who drive get a permit.", "Staff, who drive, get a permit."),
        ("Entry is free for cats and dogs pay.", "Entry is free for dogs and cats pay."),
        ("Fees are 5 and 8 respectively.", "Fees are 8 and 5 respectively."),
    ],
)
def test_a_small_edit_is_not_taken_for_a_typo(old, new):
    (change,) = changes(old, new, answering(lambda *pair: "contradiction"))
    assert change.relation == "conflicting"


@pytest.mark.parametrize(
    "pair",
    [
        ("We keep logs 30 days and mail 60 days.", "We keep logs 60 days and mail 30 days."),
        ("ShipCo runs it. We keep the fare.", "ShipCo runs it. ShipCo keeps the fare."),
        *(
            pair
            for kind, pairs in KINDS.items()
            if kind not in ("term", "other", "notation")
            for pair in pairs
        ),
    ],
)
def test_a_network_alone_can_fold_only_a_change_of_plain_words(pair):
    assert [change.relation for change in changes(*pair, agreeing())] == ["unknown"]


@pytest.mark.parametrize("pair", KINDS["notation"])
def test_the_same_number_in_another_notation_is_a_rewording(pair):
    (change,) = changes(*pair, answering(lambda *pair: "neutral"))
    assert (change.relation, change.source) == ("equivalent", "text")


@pytest.mark.parametrize(
    ("new", "reason"),
    [
        ("We refund the fare unless it snows.", "Adds an exception, “unless it snows”."),
        ("If it snows, we refund the fare.", "Adds a condition, “If it snows”."),
        (
            "We refund the fare. You may not resell tickets.",
            "Stricter for you: adds a ban, “may not resell tickets”.",
        ),
    ],
)
def test_a_reason_says_what_added_words_do(new, reason):
    assert [change.reason for change in changes("We refund the fare.", new)] == [reason]


@given(*[st.lists(st.sampled_from(WORDS), min_size=1, max_size=7).map(" ".join)] * 2)
def test_any_two_texts_give_marks_in_order_and_a_reason(old, new):
    for change in changes(old, new, agreeing()):
        assert change.reason
        for side in ("old", "new"):
            marks = list(filter(None, (getattr(each, side) for each in change.words)))
            assert all(getattr(change, side).plain[m.start : m.end] == m.text for m in marks)
            assert all(before.end <= after.start for before, after in pairwise(marks))


def test_a_sentence_too_long_for_the_model_is_shown_in_doubt(monkeypatch):
    def judge(self, examples):
        if any("cellar" in text.text for example in examples for text in example):
            raise TooLongError("too long")
        return answering(by_words)([tuple(text.text for text in each) for each in examples])

    monkeypatch.setattr(Judge, "judge", judge)
    old = " ".join(LEASE)
    found = (
        treewise.load("fast").diff(old, old.replace("14", "30").replace("belong", "stay")).changes
    )
    assert [change.relation for change in found] == ["conflicting", "unknown"]


def test_no_proof_folds_one_amount_for_another():
    (change,) = changes("Tell us in 72 hours.", "Tell us in 24 hours.", agreeing(source="logic"))
    assert change.changes_meaning


def test_a_proof_can_fold_a_number():
    (change,) = changes("It has over 2 beds.", "It has at least 3 beds.", agreeing(source="logic"))
    assert (change.relation, change.source) == ("equivalent", "logic")


def test_a_proof_that_assumes_a_step_folds_no_number():
    step = SimpleNamespace(basis="assumption")

    def ask(pairs):
        proof = Proof(verdict="entailment", steps=[step])
        return [(prediction, proof) for prediction, _ in agreeing(source="logic")(pairs)]

    (change,) = changes("It takes 2 weeks.", "It takes 15 days.", ask)
    assert change.relation == "unknown"


def test_a_struck_word_is_a_change():
    found = changes("Pets are not welcome.", "Pets are ~~not~~ welcome.", agreeing())
    assert found
    assert all(change.changes_meaning for change in found)


def test_doubt_is_shown():
    (change,) = changes("We sell maps here.", "We lend maps here.", agreeing(confidence=0.85))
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
    assert set(told(changes("", "\n\n".join(LEASE)))) == {("added", None, rule) for rule in LEASE}


@given(st.integers())
def test_every_statement_is_in_exactly_one_match(seed):
    chance, words = random.Random(seed), " ".join(LEASE).replace(".", "").split()
    pool = [*LEASE, *(f"So {' '.join(chance.sample(words, 5))}." for _ in range(9))]
    before, after = (read_document(" ".join(chance.choices(pool, k=9))) for _ in range(2))
    old, new = before.statements, after.statements
    matches = align(old, new, contexts(before) | contexts(after))
    assert sorted(i for match in matches for i in match.old) == list(range(len(old)))
    assert sorted(j for match in matches for j in match.new) == list(range(len(new)))
