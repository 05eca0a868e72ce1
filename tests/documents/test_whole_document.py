"""Findings that take more than one sentence to see."""

import pytest

from tests.documents.fakes import answering, by_words
from tests.reading.files import upload
from treewise.documents.diff import diff
from treewise.reading.formats import read_document

FEES, DATA, PETS = "Fees are due monthly.", "Data is kept safe.", "Pets stay outside."


def compared(old, new, name="a.md", rule=by_words):
    texts = (text if isinstance(text, str) else "\n\n".join(text) for text in (old, new))
    return diff(*(read_document(upload(name, text)) for text in texts), answering(rule))


def numbered(*texts):
    return [f"{number}. {text}" for number, text in enumerate(texts, start=1)]


def reasons(result):
    return [change.reason for change in result.changes if change.changes_meaning]


def test_a_reference_that_follows_a_renumbering_is_folded():
    old = numbered(FEES, DATA, "Clauses 1 and 2 survive.")
    result = compared(old, numbered(PETS, FEES, DATA, "Clauses 2 and 3 survive."))
    assert [change.relation for change in result.changes] == ["added", "equivalent"]
    assert result.changes[1].reason.startswith("Follows the renumbering")


@pytest.mark.parametrize(
    ("new", "target"), [([PETS, FEES, DATA], f"“{FEES}”"), ([FEES], "“Only clause 2 survives.”")]
)
def test_the_same_reference_to_another_clause_is_a_change(new, target):
    reference = "Only clause 2 survives."
    result = compared(numbered(FEES, DATA, reference), numbered(*new, reference))
    assert f"The reference to clause 2 now points to {target}, was “{DATA}”." in reasons(result)


def test_a_reference_is_compared_by_what_it_points_to():
    page = "<ol start={}><li>Fees are due.<li>Data is kept.</ol><p>Only clause 2 survives."
    (change,) = compared(page.format(1), page.format(2), "a.html").changes
    assert (change.relation, change.new.plain) == ("unknown", "Only clause 2 survives.")


def test_a_reference_to_another_document_follows_no_renumbering():
    old = numbered(FEES, DATA, "See section 2 of the Act.")
    assert len(reasons(compared(old, numbered(PETS, FEES, DATA, "See section 2 of the Act.")))) == 1
    assert len(reasons(compared(old, numbered(PETS, FEES, DATA, "See section 3 of the Act.")))) == 2


@pytest.mark.parametrize(
    "text",
    [
        "Section {}",
        "Section {}.",
        "# Section {}",
        "Section {} Fees apply.",
        "Section {}. Fees apply.",
        "Section {}: Fees",
        "See:\n\nSection {}\n\nThanks.",
    ],
)
@pytest.mark.parametrize("name", ["a.md", "a.txt"])
def test_a_lone_section_number_is_compared(text, name):
    assert reasons(compared(text.format(4), text.format(5), name))


def test_a_whole_section_is_one_change_that_covers_it():
    section = "## Parking\n\nYou must park outside. See [the map](http://a.org).\n\n- Lock the van."
    old, new = ["## Fees", FEES, "## Data", DATA], ["## Fees", FEES, section, "## Data", DATA]
    result = compared(old, new)
    (change,) = result.changes
    assert change.new.text == section.removeprefix("## ")
    assert change.reason == "Stricter for you: adds the section “Parking”, with a duty."
    assert sum(each.change is change for each in result.aligned) == 5
    assert [(c.relation, c.effect) for c in compared(new, old).changes] == [("removed", "looser")]


def test_two_clauses_are_two_changes():
    result = compared(numbered(FEES, DATA), numbered(FEES, DATA, f"{PETS} Cats nap.", "Vans wait."))
    assert [change.new.plain for change in result.changes] == [f"{PETS} Cats nap.", "Vans wait."]


def test_a_renamed_term_is_one_change_unless_the_sentence_has_another_edit():
    lines = [
        "The {} shall mend the fence.",
        "Keys stay with the {}'s agent.",
        "Letters go to the {} by post.",
        "The {} shall reply within {} days.",
    ]
    old, new = ([line.format(*each) for line in lines] for each in (("Lessor", 9), ("Owner", 5)))
    other, renaming = compared(old, new).changes
    assert renaming.reason == "Renames “Lessor” to “Owner”."
    assert (len(renaming.repeats), renaming.effect) == (2, None)
    assert (other.new.plain, other.repeats) == (new[-1], [])


def test_duties_that_pass_between_two_parties_are_no_renaming():
    lines = ["The Owner lets to the Renter.", "The {} shall mend the fence.", "The {} shall sweep."]
    found = compared(*([line.format(who) for line in lines] for who in ("Owner", "Renter"))).changes
    assert [(change.effect, change.party) for change in found] == [("stricter", "Renter")] * 2


def test_a_changed_definition_lists_its_uses():
    rest = ["Guests leave on a Rest Day.", FEES, "Rest Days are free."]
    old, new = ([f'"Rest Day" means {days}.', *rest] for days in ("Sunday", "Saturday or Sunday"))
    (change,) = compared(old, new).changes
    assert change.reason == "Changes the definition of “Rest Day”: adds “Saturday or”."
    assert [use.plain for use in change.uses] == [rest[0], rest[2]]


def test_an_effect_comes_first_and_a_doubtful_rewording_last():
    old = ["We sell maps here.", "The hall is blue.", "The Customer must pay within 30 days."]
    new = ["We vend maps here.", "The hall is green.", "The Customer must pay within 14 days."]
    found = compared(old, new, rule=lambda a, _: "entailment" if "maps" in a else "neutral").changes
    assert [change.new.plain for change in found] == new[::-1]
    assert 1 >= found[0].priority > found[1].priority > found[2].priority > 0
    assert found[0].reason == "Stricter for the Customer: “must pay within 14 days”, was “30 days”."


def test_a_list_item_has_the_party_and_modal_of_its_lead_in():
    text = "The Renter shall not:\n\n- keep more than {} dogs;\n- smoke."
    (change,) = compared(text.format(3), text.format(1)).changes
    assert (change.effect, change.party) == ("stricter", "Renter")


def test_aligned_has_every_sentence_with_removed_ones_in_place():
    result = compared(["# Rules", f"{FEES} {PETS}", DATA], ["# Rules", FEES, DATA, "Vans wait."])
    assert [
        ((each.new or each.old).plain, each.change and each.change.relation, each.starts_paragraph)
        for each in result.aligned
    ] == [
        ("Rules", None, True),
        (FEES, None, True),
        (PETS, "removed", False),
        (DATA, None, True),
        ("Vans wait.", "added", True),
    ]
    assert [each.level for each in result.aligned] == [1, None, None, None, None]


@pytest.mark.parametrize(
    ("old", "new"),
    [("The roof is insured.", "The roof was insured."), ("We sell it.", "We sold it.")],
)
def test_a_proof_folds_no_change_of_tense(old, new):
    ask = answering(lambda *pair: "entailment", source="logic")
    assert diff(read_document(old), read_document(new), ask).changes[0].relation == "unknown"


def test_the_tables_need_no_judge_and_a_network_cannot_fold_a_replaced_word():
    ask = answering(lambda *pair: "entailment")
    old = read_document("It costs £5 prior to noon.\n\nWe delete your account.")
    new = read_document("It costs GBP 5 before noon.\n\nWe deactivate your account.")
    assert [change.relation for change in diff(old, new, ask).changes] == ["unknown", "equivalent"]
    assert not any("noon" in premise for premise, _ in ask.asked)


def test_all_that_a_lost_heading_leaves_under_another_is_one_finding():
    old = [
        "# Allowed",
        FEES,
        "# Forbidden",
        DATA,
        PETS,
        "Fires are lit.",
        "Cars park.",
        "Men sing.",
    ]
    result = compared(old, [text for text in old if text != "# Forbidden"])
    assert sorted(reasons(result)) == [
        "Drops the heading “Forbidden”.",
        "Now under “Allowed”, was under “Forbidden”.",
    ]
    assert [len(change.repeats) for change in result.changes if change.new] == [4]
