"""`{old|new}` marks what differs."""

import pytest

from recipes.score_diff import versions
from treewise.edits.word_diff import WordDiff
from treewise.judging.wording import Wording


def both_ways(template):
    pair = versions(template)
    return Wording(WordDiff(*pair)), Wording(WordDiff(*pair[::-1]))


@pytest.mark.parametrize(
    "template",
    [
        "The lease runs for {a period of two years|24 months}.",
        "Entry costs {£1,200|GBP 1200}.",
        "Give {six|six (6)} days' notice {prior to|before} leaving.",
        "We keep {ten percent (10%)|10%} of it.",
        "It bears 3% {per annum|a year}.",
        "It ends on {1 March 2031|March 1, 2031}.",
        "Bring {not less than|at least} 3 pens {in order to|to} draw.",
        "You {can't|cannot} email us{.|!}",
    ],
)
def test_the_tables_alone_show_that_these_are_the_same(template):
    assert all(wording.is_same for wording in both_ways(template))


@pytest.mark.parametrize(
    "template",
    [
        "The {colour|color} is {organised|organized} by the {centre|center}.",
        "Each guest {bring|brings} {a|an} apple.",
        "We run a {data base|database} for {few-shot|fewshot} tests.",
        "After that{|,} we rest.",
        "We sell tea, milk{|,} and jam.",
        "We {utilise|use} it.",
        "{The clerk signs the form|The form is signed by the clerk}.",
        "{We must approve the plan|The plan must be approved by us}.",
        "Send {the address of the tenant|the tenant's address} today.",
        "{We pay if it rains|If it rains, we pay}.",
        "The host shall cook{ and|. The host} shall clean.",
    ],
)
def test_spelling_grammar_and_word_order_leave_no_difference(template):
    assert [wording.differences for wording in both_ways(template)] == [[], []]


@pytest.mark.parametrize(
    "template",
    [
        "We will {delete|deactivate} your account.",
        "Tell us {immediately|promptly}.",
        "The goods will {|substantially }conform.",
        "Move the data {to|from} the archive.",
        "It covers {its |}staff.",
        "The roof {is|was} insured.",
        "We {sell|sold} maps.",
        "You may bring {a guest|guests}.",
        "We may close your {account|accounts}.",
        "The buyer bears the {damage|damages}.",
        "The office handles the {account|accounting}.",
        "The form was {filed|filled} today.",
        "Staff {resign|re-sign} in May.",
        "The {licensor|licensee} pays.",
        "It takes {30 days|one month}.",
        "It takes 5 {|business }days.",
        "It costs {$5|€5}.",
        "It costs $5 a {month|year}.",
        "It holds {1 Gb|1000 MB}.",
        "We sell chocolate{,|} milk and tea.",
        "Refunds cover tickets and passes{,|} bought online.",
        "{The buyer pays the seller|The seller pays the buyer}.",
        "{The buyer pays the seller|The buyer is paid by the seller}.",
        "{The clerk signs the form|The form was signed by the clerk}.",
        "{Only guests may|Guests may only} park.",
        "Ask {the agent of the owner|the agent's owner}.",
        "{We wash and we dry if it rains|If it rains, we wash and we dry}.",
        "You shall not drink{ and|. You shall not} drive.",
        "We wash{ and|. We} dry it unless it rains.",
        "The fee is {|not }due.",
        "The fee {is|is to be} paid.",
    ],
)
def test_what_may_change_the_meaning_is_a_difference(template):
    assert all(each.differences and not each.is_same for each in both_ways(template))
