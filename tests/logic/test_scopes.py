"""Pairs on the scope of negations, bounds and conditions. A model wrote and labelled them."""

import json
from pathlib import Path

import pytest

import treewise
from tests.logic.verdicts import check, split
from treewise.logic.evidence import PROVED

PAIRS = """
We chose not the red one but the blue one. ? We chose the red one but not the blue one.
Not long ago, they moved. ? Long ago, they did not move.
Not surprisingly, it sold. ? Surprisingly, it did not sell.
He promised not to call. ? He did not promise to call.
The pump is not only loud. ~ The pump is loud.
Staff may claim up to $500 if they keep the receipt. ~ Staff may claim up to $500.
Staff may claim up to $500 if they keep the receipt. > Staff may claim up to $300 if they keep the receipt.
The hall takes fewer than 90 people when the stage is out. ~ The hall takes fewer than 90 people.
Only members may vote if the chair is absent. ~ Only members may vote.
It has no garden and a small kitchen. ~ It has a kitchen.
He left for no reason. ~ He left quietly for no reason.
The Agent shall use reasonable efforts to sell the goods. ~ The Agent must sell the goods.
Nine of the ten samples were clean. ~ The ten samples were clean.
Ten workers earned $5,000. ~ At least two workers earned $5,000.
The soldiers surrounded the fort. ~ A soldier surrounded the fort.
Should the queue be longer than 30 m, we open a till. ? Should the queue be longer than 10 m, we open a till.
Cook approved the budget. ~ A cook approved the budget.
Don't you know? ~ Don't you know the answer?
"""
LONG = (
    "The Processor, which acts for the Customer and for the companies named in the schedule, must "
    "tell the Customer in writing, by post or by email, of each breach that it finds {}, giving "
    "the nature of the breach, the number of people concerned and the measures that it has taken."
)


@pytest.mark.parametrize("line", PAIRS.strip().splitlines())
def test_verdict(prove, line):
    check(prove, line)


def test_no_proof_of_the_open_pairs_is_false(prove):
    lines = Path(__file__).with_name("scope_pairs.jsonl").read_text("utf-8").splitlines()
    rows = [json.loads(line) for number, line in enumerate(lines) if number % 3 != 2]
    verdicts = [(prove(row["premise"], row["hypothesis"]).verdict, row) for row in rows]
    proved = [(verdict, row) for verdict, row in verdicts if verdict in PROVED]
    right = {"not_entailment": "contradiction"}
    assert [row for v, row in proved if v != right.get(row["label"], row["label"])] == []
    assert len(proved) >= 20


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("within 72 hours", "within one day"),
        ("unless the law forbids it", "only if the law forbids it"),
        ("if the loss is over $50", "if the loss is over $20"),
    ],
)
def test_one_edit_in_a_long_sentence_rules_out_entailment(prove, old, new):
    assert prove(LONG.format(old), LONG.format(new)).rules_out_entailment


@pytest.mark.parametrize(
    "line",
    [
        "The tenant pays the fee. ? The landlord pays the fee.",
        "It costs a dollar. ? It costs a euro.",
        "Priya signed it. ? The manager signed it.",
    ],
)
def test_no_senseless_fact_is_offered(prove, line):
    assert prove(*split(line)[::2]).condition is None


@pytest.fixture(scope="module")
def knowing():
    facts = ["a 401(k) is a kind of pension", "free plan excludes paid plan"]
    return treewise.load("fast", facts=facts)


@pytest.mark.parametrize(
    ("premise", "hypothesis", "label"),
    [
        ("She has a 401(k).", "She has a pension.", "entailment"),
        ("Nobody has a pension.", "Nobody has a 401(k).", "entailment"),
        ("Acme uses the free plan.", "Acme uses the paid plan.", "contradiction"),
    ],
)
def test_an_answer_that_rests_on_a_fact_says_so(knowing, premise, hypothesis, label):
    (prediction,) = knowing.predict([(premise, hypothesis)])
    assert (prediction.label, prediction.source) == (label, "logic")
    assert "By your own facts" in prediction.reason
    assert "By your own facts" in knowing.compare(premise, hypothesis).reason
