"""`check`, through the default model. `tests/judging/test_claims.py` has its policy."""

import csv
import gc
import json
import re
from pathlib import Path

import pytest
import torch

import treewise
from tests.toy import write_jsonl
from treewise import Upload
from treewise.errors import ConfigError, InputError

FILLER = " ".join(f"Shelf {number} holds atlases." for number in range(100, 110))
LIBRARY = f"""The library opens at 9 on weekdays. {FILLER}
The reading room is upstairs. It has 40 desks. {FILLER} Members borrow books."""
ROOMS = [f"Room {number} is on floor {number % 7}." for number in range(200, 340)]
PLANS = "# Free plan\n\nStorage is 2 GB.\n\n# Team plan\n\nStorage is 50 GB."
CAFE = {"name": "Elm Cafe", "features": {"outdoor_seating": True, "delivery": False, "wifi": None}}


@pytest.fixture(scope="module")
def model():
    return treewise.load()


def quotes(claim):
    return [span.text for span in claim.evidence]


def marks(result):
    return [phrase.text for claim in result.claims for phrase in claim.phrases]


def test_each_claim_gets_its_verdict_and_evidence_and_the_text_gets_the_worst(model):
    answer = "The library opens at 9. The library opens at 7 on weekdays. Coffee is free."
    result = model.check(LIBRARY, answer)
    opening = ["The library opens at 9 on weekdays."]
    assert [(claim.verdict, quotes(claim)) for claim in result.claims] == [
        ("supported", opening),
        ("contradicted", opening),
        ("unsupported", []),
    ]
    assert result.verdict == "contradicted"
    assert result.support == min(claim.support for claim in result.claims) < 0.5
    assert not result
    assert model.check(LIBRARY, "Members borrow books.")


def test_the_wrong_phrase_is_marked_at_its_place_in_the_answer(model):
    answer = "Here is what I found:\r\n\r\n1. It’s **upstairs**.\r\n2. The room has **65** desks."
    result = model.check(LIBRARY, answer, "Where is the reading room?")
    assert marks(result) == ["65"]
    (phrase,) = result.claims[-1].phrases
    assert answer[phrase.start : phrase.end] == "65"
    assert '"65"' in result.claims[-1].reason
    assert '<mark class="old">65</mark>' in result.to_html()
    assert result.to_dict()["claims"][-2]["phrases"] == []


def test_a_long_answer_against_a_long_source_keeps_its_places(model):
    answer = " ".join([*ROOMS[100:], "Room 339 has no windows and is painted green."])
    result = model.check(" ".join(ROOMS), answer)
    assert len(result.claims) == 41
    assert result.claims[-1].verdict != "supported"
    assert result.claims[-1].phrases
    assert all(answer[p.start : p.end] == p.text for c in result.claims for p in c.phrases)


def test_swapped_parties_after_a_pronoun(model):
    assert not model.check("You own the cargo, and ShipCo insures it.", "ShipCo owns it.")


def test_a_source_of_many_numbers_supports_nothing_unrelated(model):
    assert not model.check(" ".join(ROOMS), "The caretaker keeps three parrots.")


def test_a_pronoun_is_quoted_with_the_sentence_before(model):
    (claim,) = model.check(LIBRARY, "The room has 40 desks.").claims
    assert quotes(claim) == ["The reading room is upstairs.", "It has 40 desks."]


def test_a_claim_may_need_sentences_of_two_sources(model):
    sources = Upload("a.txt", LIBRARY.encode()), Upload("b.txt", b"Children borrow games.")
    (claim,) = model.check(sources, "Members borrow books, and children borrow games.").claims
    assert claim.verdict == "supported"
    assert [span.file for span in claim.evidence] == ["a.txt", "b.txt"]


@pytest.mark.parametrize(
    ("source", "question", "right", "wrong"),
    [
        ("The fast ferry leaves Dover at nine.", None, "The boat leaves Dover at 9.", wrong)
        for wrong in (
            "The ferry leaves Dover at 7.",
            "The ferry leaves Calais at 9.",
            "The slow ferry leaves Dover at 9.",
            "The ferry never leaves Dover at 9.",
        )
    ]
    + [
        *(
            ("You may return an order within 14 days.", None, form.format(14), form.format(30))
            for form in ("You can return an order within {} days.", "Return it within {} days.")
        ),
        (PLANS, None, "Team plan storage is 50 GB.", "Team plan storage is 2 GB."),
        (PLANS, "How much storage does the free plan have?", "2 GB", "50 GB"),
        ("Dogs are not allowed in the pool.", "Can my dog swim in the pool?", "No.", "Yes."),
        ("We offer free shipping.", None, "We ship for free.", "Shopify offers free shipping."),
        ("You own it, and ShipCo insures it.", None, "ShipCo insures it.", "You insure it."),
        (
            "Ana: Hello.\nBo: Hi. I sold the kayak.",
            None,
            "Bo sold the kayak.",
            "Ana sold the kayak.",
        ),
        (CAFE, None, "Elm Cafe has outdoor seating.", "Elm Cafe offers delivery."),
        (json.dumps(CAFE), None, "Elm Cafe does not deliver.", "Elm Cafe offers WiFi."),
        (
            "☒ Bikes are allowed.\n\n☐ Pets are allowed.",
            None,
            "Bikes are allowed.",
            "Pets are allowed.",
        ),
        ("Tea is free. ~~Cake is free.~~", None, "Tea is free.", "Cake is free."),
        ("Run `make test`.", None, "```\nmake test\n```", "```\nmake check\n```"),
        ("```\nwait = 300\n```", None, "```\nwait = 300\n```", "```\nwait = 30\n```"),
        (
            "# Returns\n\nСпасибо за покупку\n\nGift cards can't be returned.",
            None,
            "Gift cards cannot be returned.",
            "Gift cards can be returned.",
        ),
    ],
)
def test_an_answer_is_told_from_its_false_twin(model, source, question, right, wrong):
    assert model.check(source, right, question).verdict == "supported"
    assert model.check(source, wrong, question).verdict != "supported"


def test_a_proved_contradiction_is_the_verdict(model):
    (claim,) = model.check("Gift cards can't be returned.", "Gift cards can be returned.").claims
    assert (claim.verdict, claim.source, claim.judgement.label) == (
        "contradicted",
        "logic",
        "contradiction",
    )
    assert claim.phrases


def test_what_claims_nothing_is_skipped_and_a_heading_is_checked(model):
    answer = "Great question!\n\n# Coffee is free\n\nMembers borrow books [1].\n\nHope this helps!"
    result = model.check(LIBRARY, answer)
    assert [span.text for span in result.skipped] == ["Great question!", "Hope this helps!"]
    assert [claim.verdict for claim in result.claims] == ["unsupported", "supported"]


def test_another_language_is_never_supported_by_a_guess(model):
    french = "Les chiens ne sont pas admis dans la piscine."
    (claim,) = model.check("Dogs are not allowed in the pool.", french).claims
    assert (claim.verdict, claim.source) == ("unsupported", "text")


@pytest.mark.parametrize("sources", [[], [" "]])
def test_an_empty_search_supports_nothing(model, sources):
    assert model.check(sources, "Tea is free.").verdict == "unsupported"


@pytest.mark.parametrize(
    ("source", "text"),
    [
        ("Tea is free.", " "),
        ("Tea is free.", "![Free](x.png)"),
        ("Tea is free.", "?!..."),
        (Upload("a.md", b"---"), "Tea is free."),
    ],
)
def test_a_blank_answer_or_file_is_an_error_and_not_a_pass(model, source, text):
    with pytest.raises(InputError, match="has no sentences"):
        model.check(source, text)


@pytest.mark.parametrize("options", [{"model": "fast"}, {"logic_only": True}])
def test_a_model_without_the_phrase_head_checks_by_pairs(options):
    source = "Dogs are allowed. All rooms have a desk."
    result = treewise.load(**options).check(source, "Dogs are allowed. No room has a desk.")
    assert [claim.verdict for claim in result.claims] == ["supported", "contradicted"]
    assert marks(result) == ["No room has a desk."]


def test_a_folder_of_format_2_checks():
    folder = Path(__file__).parents[1] / "compatibility/format-2/pair-tree"
    (claim,) = treewise.load(folder).check("A small dog runs.", "A dog runs.").claims
    assert 0 < claim.support < 1


def test_rows_are_checked_and_scored_under_the_names_of_ragas(model, tmp_path):
    asked = {
        "user_input": "How much storage does the free plan have?",
        "retrieved_contexts": [PLANS],
    }
    rows = [
        asked | {"response": "It has 2 GB.", "supported": True, "spans": []},
        asked | {"response": "It has 50 GB.", "supported": False, "spans": [[7, 9]]},
    ]
    file = write_jsonl(tmp_path / "rows.jsonl", rows)
    for row, result in zip(rows, model.check_file(file), strict=True):
        alone = model.check([PLANS], row["response"], row["user_input"])
        assert result.support == pytest.approx(alone.support, abs=1e-4)
    report = model.evaluate(file)
    assert (report.accuracy, report.auc) == (1, 1)
    assert report.span_f1 > 0.5


@pytest.mark.parametrize("cell", [json.dumps, repr])
def test_a_cell_may_hold_a_list_of_sources(model, tmp_path, cell):
    with (tmp_path / "rows.csv").open("w", newline="") as file:
        sources = cell(["Cake costs $4.", "Tea is free."])
        csv.writer(file).writerows([("sources", "answer"), (sources, "Tea is free.")])
    (result,) = model.check_file(tmp_path / "rows.csv")
    assert quotes(result.claims[0]) == ["Tea is free."]


def test_a_record_that_json_cannot_hold_is_refused(model):
    with pytest.raises(InputError, match="not a text, a JSON record"):
        model.check({(1, 2): 3}, "It is.")


def test_the_phrases_of_an_answer_in_json_point_into_it(model):
    answer = '{"plan": "Team", "price": "$90"}'
    phrases = [p for c in model.check("The Team plan costs $40.", answer).claims for p in c.phrases]
    assert any("90" in answer[phrase.start : phrase.end] for phrase in phrases)
    assert all(answer[phrase.start : phrase.end] == phrase.text for phrase in phrases)


@pytest.mark.parametrize("mark", [" [1]", " [1][2]", " (Source 1)", " [doc1]", "【1†source】"])
def test_a_citation_mark_is_no_part_of_the_claim(model, mark):
    (claim,) = model.check(["Tea costs $4."], f"Tea costs $4{mark}.").claims
    assert (claim.verdict, claim.source) == ("supported", "logic")
    result = model.check(["Tea costs $4."], f"Tea costs $9{mark}.")
    assert not result
    assert "1" not in "".join(marks(result))


@pytest.mark.parametrize(
    ("answer", "is_miscited"),
    [
        ("Tea costs $4 [1].", False),
        ("Tea costs $4 [1, 2].", False),
        ("Tea costs $4 [7].", False),
        ("Tea costs $4 [2].", True),
        ("Tea costs $4. [2] Dogs are welcome.", True),
        ("Tea costs $4 [Source: pets.txt].", True),
    ],
)
def test_a_citation_of_the_wrong_source_is_named(model, answer, is_miscited):
    sources = Upload("menu.txt", b"Tea costs $4."), Upload("pets.txt", b"Dogs are welcome.")
    result = model.check(sources, answer)
    assert result
    assert ("cites" in result.claims[0].reason) == is_miscited
    assert sum("cites" in claim.reason for claim in result.claims) == is_miscited


@pytest.mark.parametrize("between", ["", " ".join(ROOMS)], ids=["near", "windows apart"])
def test_sources_that_disagree_are_shown_and_support_nothing(model, between):
    sides = ["Gift cards can be returned.", "Gift cards cannot be returned."]
    (claim,) = model.check([sides[0], between, sides[1]], sides[0]).claims
    assert claim.verdict == "contradicted"
    assert [span.text for span in claim.disagreeing + claim.evidence] == sides
    assert "disagree" in claim.reason


@pytest.mark.parametrize("order", [1, -1])
def test_the_order_of_sources_that_disagree_changes_nothing(model, order):
    sources = ["The reunion is in Galway on 5 July.", "The reunion is in Limerick on 5 July."]
    (claim,) = model.check(sources[::order], "The reunion will be held in Galway.").claims
    assert claim.verdict == "contradicted"
    assert sorted(span.text for span in claim.disagreeing + claim.evidence) == sources


def test_a_later_section_undoes_an_earlier_one(model):
    source = "# Lockers\n\nA locker costs £8.\n\n# News\n\nA locker now costs £11."
    assert not model.check(source, "A locker costs £8.")
    assert model.check(source, "A locker costs £11.")


def test_another_case_is_no_rival(model):
    source = "# Leeds\n\nThe shop opens at 8.\n\n# Bristol\n\nThe shop opens at 10."
    assert model.check(source, "The shop opens at 8.", "When can I go in Leeds?")
    assert model.check(PLANS, "Storage is 2 GB.")


DEPOTS = {"Oslo": (21, 34, 59), "Lisbon": (42, 17, 21), "Austin": (59, 42, 34)}


@pytest.mark.parametrize("as_json", [False, True])
def test_a_value_from_another_row_or_column_is_not_supported(model, as_json):
    columns = ["depot", "trucks", "desks", "drivers"]
    rows = [[name, *values] for name, values in DEPOTS.items()]
    lines = [columns, ["---"] * 4, *rows]
    source = "\n".join(f"| {' | '.join(map(str, line))} |" for line in lines)
    if as_json:
        source = json.dumps([dict(zip(columns, row, strict=True)) for row in rows])
    for name, values in DEPOTS.items():
        for said in (21, 34, 42, 17):
            assert bool(model.check(source, f"{name} has {said} desks.")) == (said == values[1])


def test_every_word_of_an_answer_is_in_a_claim_or_is_skipped(model):
    answer = (
        "Sure!\n\n## Opening times\n\nDid you know that it opens at 9? Here is more:\n\n"
        "- **Desks:** 40 [1]\n\n| Floor | Room |\n|---|---|\n| top | reading |\n\n"
        "> Ask [staff](https://example.org/help).\n\n```\nborrow --all\n```\n\n[2]"
    )
    result = model.check(LIBRARY, answer)
    spans = [claim.claim for claim in result.claims] + result.skipped
    covered = {n for span in spans for n in range(span.start, span.end)}
    assert [word[0] for word in re.finditer(r"\w+", answer) if word.start() not in covered] == []


def test_the_threshold_is_the_support_that_a_claim_needs(model):
    case = LIBRARY, "You will find forty desks in the room for reading."
    support = model.check(*case).support
    assert model.check(*case, threshold=support)
    assert not model.check(*case, threshold=support + 1e-6)
    with pytest.raises(ConfigError, match="threshold"):
        model.check(*case, threshold=50)


ROWS = [
    {"id": "a", "sources": ["Tea is free."], "answer": "Tea is free."},
    {"id": "b", "sources": ["Tea is free."], "answer": "Tea is not free."},
    {"id": "c", "sources": [], "answer": "I don't know.", "question": "Is <b>tea</b> free?"},
]


def test_a_list_of_rows_is_true_only_if_every_row_is_supported(model):
    checks = model.check_rows(ROWS)
    assert list(map(bool, checks)) == [True, False, True]
    assert (bool(checks), checks.share_supported) == (False, 2 / 3)
    assert checks.worst_first()[0][1].id == "b"
    assert model.check_rows(ROWS[:1])
    assert not model.check_rows([ROWS[0], {"sources": ["Tea is free."]}])


def test_a_file_of_rows_is_summed_up_with_the_worst_first(run, tmp_path):
    rows, page = write_jsonl(tmp_path / "rows.jsonl", ROWS), tmp_path / "report.html"
    _, _, summary = run("check", "--input", rows, "--output", page)
    assert "3 rows: 2 supported (67%), 1 contradicted. Worst first: id b." in summary
    assert re.findall(r"<h2>Id (.)", page.read_text()) == ["b", "a", "c"]
    assert "&lt;b&gt;tea" in page.read_text()


@pytest.mark.parametrize(
    ("source", "answer"),
    [
        ("You may return an order within 14 days.", "You can return an order within 30 days."),
        ("Members can cancel within 7 days.", "Members can cancel within 21 days."),
        ("We accept returns within 14 days.", "We accept returns within 60 days."),
        ("Interest accrues at 2% per annum.", "Interest accrues at 4% per annum."),
    ],
)
def test_one_amount_does_not_support_another(model, source, answer):
    assert not model.check(source, answer)


def test_nothing_of_a_batch_is_kept_after_it(model):
    def n_tensors():
        gc.collect()
        return sum(type(each) is torch.Tensor for each in gc.get_objects())

    model.check("Room 1 is free.", "A room is empty.")
    before = n_tensors()
    for number in range(2, 5):
        model.check(f"Room {number} is free.", "A room is empty.")
    assert n_tensors() <= before
