import random
from itertools import pairwise
from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st

import treewise
from tests.documents.fakes import answering, by_words
from treewise.documents.alignment import align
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
        ("Wait thirty (30) days.", "Wait 30 days."),
        ("Pick a colour once it is cancelled.", "Pick a color once it is canceled."),
        ("Ask prior to noon in order to book.", "Ask before noon to book."),
        ("We take cash, cards and cheques here.", "We take cheques, cash and cards here."),
        ("We sell red wine and white wine.", "We sell white wine and red wine."),
        ("We are not able to refund you.", "ShipCo cannot refund you."),
        ("You keep your key.", "The Customer keeps the Customer's key."),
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
        ("Pets are not welcome.", "Pets are ~~not~~ welcome."),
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


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("We keep logs 30 days and mail 60 days.", "We keep logs 60 days and mail 30 days."),
        ("We sell maps, pens, and ink.", "We sell maps and ink."),
        ("We sell maps to tourists.", "We sell maps to tourists or students."),
        ("Bring a map and a torch.", "Bring a map or a torch."),
        ("Parcels go through Lyon.", "Parcels go through Dijon."),
        ("You pay the toll.", "We pay the toll."),
        ("The deposit is refundable.", "The deposit is nonrefundable."),
        ("The desk opens early.", "The desk opens late."),
        ("We refund the fare.", "We refund the fare on written request."),
    ],
)
def test_nor_a_list_a_name_a_party_an_opposite_or_added_words(old, new):
    assert [change.relation for change in changes(old, new, agreeing())] == ["unknown"]


def test_we_stands_only_for_the_commonest_name():
    old = "ShipCo runs the ferry. ShipCo sells tickets. We keep the fare."
    relations = [changes(old, old.replace("We", n))[0].relation for n in ("ShipCo", "PayCo")]
    assert relations == ["equivalent", "independent"]


def test_only_the_real_edit_is_put_to_the_judge():
    ask = agreeing()
    (change,) = changes("You recieve a map.", "The Customer receives a chart.", ask)
    assert change.new.plain in ask.asked[0]
    assert ask.asked[0][0].startswith("The Customer ")


@pytest.mark.parametrize(
    ("new", "reason"),
    [
        ("We refund the fare unless it snows.", "Adds an exception, “unless it snows”."),
        ("If it snows, we refund the fare.", "Adds a condition, “If it snows”."),
        ("We refund the fare. You may not resell tickets.", "Adds a ban."),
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


def test_a_proof_can_fold_a_number():
    (change,) = changes("It takes 2 weeks.", "It takes 14 days.", agreeing(source="logic"))
    assert (change.relation, change.source) == ("equivalent", "logic")


def test_a_proof_that_assumes_a_step_folds_no_number():
    step = SimpleNamespace(basis="assumption")

    def ask(pairs):
        proof = Proof(verdict="entailment", steps=[step])
        return [(prediction, proof) for prediction, _ in agreeing(source="logic")(pairs)]

    (change,) = changes("It takes 2 weeks.", "It takes 15 days.", ask)
    assert change.relation == "unknown"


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
