"""`{old|new}` marks what differs."""

import pytest

from recipes.score_diff import versions
from treewise.edits.word_diff import WordDiff
from treewise.judging.effects import agreed, effect_of_edits, effects_of_statement, read_rules
from treewise.judging.wording import Wording


def effect(old, new):
    rules = read_rules([old, new])
    if old not in rules or new not in rules:
        return None
    outcome = effect_of_edits(Wording(WordDiff(old, new)), rules[old], rules[new])
    return outcome and (outcome.effect, outcome.party.name)


@pytest.mark.parametrize(
    ("party", "template"),
    [
        ("Renter", "The Renter must pay within {30|14} days."),
        ("Renter", "The Renter must give at least {one month's|three months'} notice."),
        ("Renter", "The Renter must give {10|20} days' notice."),
        ("Renter", "The Renter may stay for up to {a year|six months}."),
        ("Renter", "The Renter shall not keep more than {three|two} dogs."),
        ("Renter", "The Renter {may|must} paint the door."),
        ("Renter", "The Renter {is not|is} liable for the glass."),
        ("Renter", "The Renter shall sweep {or|and} wash the stairs."),
        ("Renter", "The Renter shall not smoke{| or drink} in the hall."),
        ("Renter", "The Renter may use the garden{ and the shed|}."),
        ("Renter", "The Renter must report every {serious |}leak."),
        ("Renter", "The Renter must pay a fine unless it replies within {10|5} days."),
        ("Renter", "If the Renter does not pay within {10|5} days, it must leave."),
        ("Renter", "The Renter may leave if the roof leaks{ or the heating fails|}."),
        ("Renter", "The Renter shall not sublet{ without consent|}."),
        ("Renter", "The Renter shall{ try to|} mend the fence."),
        ("Renter", "The Renter shall clean the flue every {year|month}."),
        ("Renter", "The keys must be returned by the Renter before {5 June|2 June}."),
        ("Renter", "The Renter shall mend the fence{| and shall paint it}."),
        ("Owner", "The Owner's liability shall not exceed {$100|$900}."),
        ("Owner", "The Owner warrants that the boiler will {substantially |}work."),
        ("guest", "No guest may stay for more than {ten|five} nights."),
        ("Each party", "Neither party may assign it{, except to a bank|}."),
        ("We", "We may enter {at any time |}to inspect the flat."),
        ("You", "You may use the van only for work{ and holidays|}."),
    ],
)
def test_an_edit_is_stricter_one_way_and_looser_the_other(party, template):
    old, new = versions(template)
    assert effect(old, new) == ("stricter", party)
    assert effect(new, old) == ("looser", party)


def test_a_duty_that_passes_to_another_party_is_stricter_for_that_one():
    assert effect(*versions("The {Owner|Renter} shall mend the fence.")) == ("stricter", "Renter")


@pytest.mark.parametrize(
    "template",
    [
        "The Renter must use the {front|back} door.",
        "The Renter must fill in form {7|9}.",
        "The Renter {must|must not} lock the gate.",
        "The Renter must pay {$5 within 9 days|$9 within 20 days}.",
        "The Renter must report {serious |}leaks.",
        "The Renter must pay within {30 days|one month}.",
        "The Renter may buy the flat for {$90|$95}.",
        "The Renter must lock up, because {two|three} bikes were stolen.",
        "The Renter must lock up, and the porter checks within {two|three} hours.",
        "The rent must be paid within {30|14} days.",
        "The lease shall last for {two|three} years.",
        "You will receive a refund within {5|10} days.",
        "The Renter shall receive at least {two|three} keys.",
        "The Owner shall charge {$5|$9} an hour.",
        "The Renter shall sweep the {|top }floor.",
        "You may lose up to {two|five} files.",
        "We will collect your name{| and your address}.",
        "We cannot restore files{| or folders}.",
        "{We|ShipCo} must mend the fence.",
        "The Owner shall mend the fence{| at the Renter's expense}.",
    ],
)
def test_an_edit_with_no_sure_direction_has_no_effect(template):
    old, new = versions(template)
    assert (effect(old, new), effect(new, old)) == (None, None)


@pytest.mark.parametrize(
    ("lead_in", "text", "expected"),
    [
        ("", "The Renter shall insure the flat.", "stricter"),
        ("", "The Renter may keep a cat.", "looser"),
        ("", "The Renter may only park outside.", "stricter"),
        ("", "The Renter is not responsible for the roof.", "looser"),
        ("", "The Renter's liability is limited to $50.", "looser"),
        ("You may not: ", "light fires.", "stricter"),
        ("You may: ", "light fires.", "looser"),
        ("You must not tell anyone except: ", "your lawyer.", "looser"),
        ("You must show one of these: ", "a passport.", None),
        ("", "The Renter shall sweep, and the Owner shall mop.", None),
    ],
)
def test_an_added_rule_or_item_has_an_effect(lead_in, text, expected):
    (sentence,) = read_rules([lead_in + text]).values()
    outcome = agreed(list(effects_of_statement(sentence, len(lead_in), is_added=True)))
    assert (outcome and outcome.effect) == expected
