"""The bundled model as its users meet it: logic first, and the network elsewhere."""

import json
from pathlib import Path

import pytest
import torch

import treewise
from tests.toy import train_tiny
from treewise.errors import ConfigError, InputError
from treewise.logic.prover import Prover
from treewise.nn.threads import part_size

PROVED = ("No dogs bark.", "No small dogs bark.")
ONE_FACT_SHORT = ("All students carry a Zorvex.", "All students carry a laptop.")
LOOSE = ("Two girls in red coats are building a snowman by the fence.", "Children are outdoors.")


@pytest.fixture(scope="module")
def model():
    return treewise.load()


def test_each_prediction_says_who_decided(model):
    proved, short, loose = model.predict([PROVED, ONE_FACT_SHORT, LOOSE])
    assert (proved.label, proved.source) == ("entailment", "logic")
    assert short.source == "network"
    assert short.label in ("neutral", "contradiction")
    assert "follows if a Zorvex is a kind of laptop" in short.reason
    assert (loose.label, loose.source) == ("entailment", "network")
    for prediction in (proved, short, loose):
        assert sum(prediction.probabilities.values()) == pytest.approx(1)
        assert prediction.probabilities[prediction.label] == prediction.confidence < 1


@pytest.mark.parametrize(
    "pair",
    [
        ONE_FACT_SHORT,
        ("The user has an account with Barclays.", "The user has an account with Santander."),
        ("The editor emailed the photographer.", "The photographer emailed the editor."),
        ("The clerk denied that the file was lost.", "The file was not lost."),
    ],
)
def test_a_change_alone_proves_nothing(model, pair):
    (prediction,) = model.predict([pair])
    assert prediction.label != "entailment"
    assert prediction.source == "network"


def test_shown_not_to_follow_differs_from_no_proof(model):
    shown, unproved = model.predict([PROVED[::-1], ONE_FACT_SHORT])
    assert shown.reason.startswith("Does not follow")
    assert unproved.reason.startswith("No proof found")


def test_the_options_choose_who_may_answer():
    def answers(**options):
        return [(p.label, p.source) for p in treewise.load(**options).predict([PROVED, LOOSE])]

    assert answers(logic_only=True) == [("entailment", "logic"), ("unknown", "logic")]
    assert [source for _, source in answers(logic=False)] == ["network"] * 2
    assert [label for label, _ in answers(min_confidence=1)] == ["unknown"] * 2


@pytest.mark.parametrize(
    "options",
    [{"logic": False, "logic_only": True}, {"logic": False, "facts": []}, {"min_confidence": 2}],
)
def test_options_at_odds_are_refused(options):
    with pytest.raises(ConfigError):
        treewise.load(**options)


def test_a_fact_of_several_words_gets_past_the_screen():
    model = treewise.load("fast", facts=["a zorb widget is a kind of drink"])
    (prediction,) = model.predict([("Ann has a zorb widget.", "Ann has a drink.")])
    assert (prediction.label, prediction.source) == ("entailment", "logic")


def test_facts_come_from_a_file_or_a_list(write):
    path = write("facts.csv", "term,relation,term\r\n\r\n# ours\r\nZorvex,kind of,laptop\r\n")
    for facts in (path, ["a Zorvex is a kind of laptop"], [("Zorvex", "kind of", "laptop")]):
        assert treewise.load(facts=facts).predict([ONE_FACT_SHORT])[0].label == "entailment"
    with pytest.raises(InputError, match=r"bad\.txt, line 2: cannot read"):
        treewise.load(facts=write("bad.txt", "on excludes off\nthe sky is blue\n"))


@pytest.mark.parametrize(
    ("first", "second", "relation"),
    [
        ("The chef sliced the onion.", "The onion was sliced by the chef.", "equivalent"),
        ("Reply within 14 days.", "Reply within 30 days.", "more specific"),
        ("Guests may park here.", "Guests must park here.", "less specific"),
        ("Turn on dark mode.", "Turn off dark mode.", "conflicting"),
        ("Most dogs bark.", "Most animals bark.", "independent"),
    ],
)
def test_compare(model, first, second, relation):
    comparison = model.compare(first, second)
    assert comparison.relation == relation
    assert comparison.edits


def test_compare_abstains_with_the_model():
    assert treewise.load(logic_only=True).compare(*LOOSE).relation == "unknown"


def test_the_commands(run, write):
    assert run("polarity", "No dogs bark").out == "No↑ dogs↓ bark↓\n"
    explained = json.loads(run("explain", *PROVED, "--json").out)
    assert explained["proof"]["steps"][0]["new"] == {"text": "small", "start": 3, "end": 8}
    assert "[] ⊒ [small], at ↓ under No" in run("explain", *PROVED).out
    assert run("compare", *PROVED).out.startswith("more specific  ")
    assert json.loads(run("compare", *PROVED, "--json").out)["backward"]["label"] == "neutral"
    facts = write("facts.txt", "Zorvex is a kind of laptop")
    assert run("predict", *ONE_FACT_SHORT, "--facts", facts).out.startswith("entailment")
    assert run("predict", *LOOSE, "--logic-only").out.startswith("unknown  ")


@pytest.mark.parametrize("command", ["explain", "compare"])
def test_a_text_cannot_write_to_the_terminal(run, command):
    assert "\x1b" not in run(command, "No dogs bark.", "No \x1b[31m dogs bark.").out


def test_a_report_counts_verdicts_and_abstentions(write):
    rows = [(*PROVED, "entailment"), (*PROVED[::-1], "contradiction"), (*LOOSE, "entailment")]
    path = write("pairs.tsv", "premise\thypothesis\tlabel\n" + "\n".join(map("\t".join, rows)))
    report = treewise.load(logic_only=True).evaluate(path)
    assert (report.abstained, report.accuracy) == (1, pytest.approx(1 / 3))
    assert (report.logic["any"].coverage, report.logic["any"].precision) == (2 / 3, 0.5)
    assert report.confusion["entailment"]["unknown"] == 1


def test_training_leaves_logic_off_unless_asked(tiny_folder, pairs_file, tmp_path):
    assert treewise.load(tiny_folder).predict([PROVED])[0].source == "network"
    with pytest.raises(ConfigError, match="uses no logic"):
        treewise.load(tiny_folder, logic_only=True)
    trained = train_tiny(pairs_file, tmp_path, dev=pairs_file, epochs=1, set={"logic": True})
    assert trained.predict([PROVED])[0].source == "logic"


def test_cores_that_share_a_list_give_each_pair_its_own_answer(model):
    pairs = [(f"At least {n} dogs bark.", "At least 9 dogs bark.") for n in range(1, 18)]
    pairs = [*pairs, PROVED, ONE_FACT_SHORT, LOOSE] * 2
    n_cores = torch.get_num_threads()
    try:
        torch.set_num_threads(1)
        whole = model.predict(pairs)
        torch.set_num_threads(2)
        assert part_size(len(pairs)) < len(pairs)
        shared = model.predict(pairs)
    finally:
        torch.set_num_threads(n_cores)
    for one, other in zip(whole, shared, strict=True):
        assert (one.label, one.reason) == (other.label, other.reason)
        assert one.probabilities == pytest.approx(other.probabilities, abs=1e-4)


def test_model_labelled_working_text(model):
    report = model.evaluate(Path(__file__).with_name("logic") / "working_pairs.jsonl")
    assert report.accuracy >= 0.88
    assert report.logic["entailment"].precision == 1
    assert report.logic["entailment"].examples >= 150


@pytest.mark.parametrize(
    ("premise", "hypothesis", "label"),
    [
        (
            "The crate weighs 3.5 kg and will be sent by rail tomorrow.",
            "The crate weighs more than 3000 grams.",
            "entailment",
        ),
        (
            "The baker is taller than the grocer who rents her shop.",
            "The baker is shorter than the grocer.",
            "contradiction",
        ),
        (
            "The tenant is married and has a son in college.",
            "The tenant is single.",
            "contradiction",
        ),
    ],
)
def test_a_long_premise_does_not_hide_a_proof(model, premise, hypothesis, label):
    (prediction,) = model.predict([(premise, hypothesis)])
    assert (prediction.label, prediction.source) == (label, "logic")


def test_screening_spares_only_pairs_that_logic_would_leave_open(monkeypatch):
    model = treewise.load("fast")
    rows = (Path(__file__).with_name("logic") / "working_pairs.jsonl").read_text().splitlines()
    pairs = [(row["premise"], row["hypothesis"]) for row in map(json.loads, rows[::2])]
    screened = model.predict(pairs)
    with monkeypatch.context() as patch:
        patch.setattr(Prover, "examine", None)
        assert model.predict([("A cook stirs a big pot of soup.", "Boys play football.")])
    monkeypatch.setattr(Prover, "may_decide", lambda *_: True)
    both = zip(model.predict(pairs), screened, strict=True)
    lost = [before for before, after in both if before.source != after.source]
    assert len(lost) <= len(pairs) / 50


def test_logic_does_not_deny_that_a_number_is_under_a_higher_one(model):
    pair = ("The farm employs 40 pickers.", "The farm employs fewer than 90 pickers.")
    assert model.predict([pair])[0].label == "entailment"


def test_the_fast_network_may_accept_a_paraphrase_but_no_near_miss():
    paraphrase = ("A young man is sprinting along the beach.", "A person is running outdoors.")
    near_miss = ("The user banks with Barclays.", "The user banks with Santander.")
    accepted, refused = treewise.load("fast").predict([paraphrase, near_miss])
    assert accepted.label == "entailment" != refused.label


def test_a_very_long_link_is_read_and_told_from_its_twin():
    predictor = treewise.load()._predictor
    link = "https://example.org/" + "q7Zx9" * 80
    first, second = (predictor.words(predictor.read(f"See {link}{end} now.")) for end in "ab")
    assert first.pieces != second.pieces
    assert len(predictor.predict([(predictor.read(link),) * 2])) == 1


def test_a_finding_that_rests_on_a_users_fact_says_so():
    model = treewise.load(facts=["a zorp is a kind of laptop", "blick excludes flurb"])
    (claim,) = model.check("Each intern gets a zorp.", "Each intern gets a laptop.").claims
    (change,) = model.diff("Each intern gets a zorp.", "Each intern gets a laptop.").changes
    (conflict,) = model.conflicts("The main gate is blick. The main gate is flurb.").conflicts
    assert all("By your own facts" in each.reason for each in (claim, change, conflict))
