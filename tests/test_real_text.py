"""The bundled model on text as people type it, and on text at the limits."""

import re
import unicodedata

import pytest

import treewise

PAIRS = {
    ("The café doesn't sell fruit.", "The café doesn't sell apples."): "entailment",
    ("Guests can't bring dogs (or cats).", "Guests can bring dogs (or cats)."): "contradiction",
    ("You don't need a ticket.", "You need a ticket."): "contradiction",
    ("All of Zoë's dogs bark.", "All of Zoë's small dogs bark."): "entailment",
}
HABITS = {
    "curly apostrophes": lambda text: text.replace("'", "’"),
    "no apostrophes": lambda text: text.replace("n't", "nt"),
    "escaped apostrophes": lambda text: text.replace("n't", "n\\'t"),
    "HTML's apostrophes": lambda text: text.replace("n't", "n&#39;t"),
    "misdecoded apostrophes": lambda text: text.replace("n't", "nâ€™t"),
    "bold": lambda text: re.sub(r"(\w+n.t)\b", r"<b>\1</b>", text),
    "capitals": str.upper,
    "no stop": lambda text: text[:-1],
    "no-break spaces": lambda text: text.replace(" ", "\N{NO-BREAK SPACE}"),
    "decomposed accents": lambda text: unicodedata.normalize("NFD", text),
    "emoji after": lambda text: text + " 🙂",
    "emoji for a stop": lambda text: text[:-1] + "🎉👍🏽",
    "emoji before": lambda text: "✅ " + text,
    "tokenised": lambda text: (
        re.sub(r"(n't|'s|\.)", r" \1", text).replace("(", "-LRB- ").replace(")", " -RRB-")
    ),
}


@pytest.fixture(scope="module")
def model():
    return treewise.load()


@pytest.fixture(scope="module")
def fast():
    return treewise.load("fast")


@pytest.mark.parametrize("habit", HABITS)
def test_logic_reads_past_a_habit_in_either_text(model, habit):
    typed = HABITS[habit]
    for (premise, hypothesis), label in PAIRS.items():
        pairs = [(typed(premise), hypothesis), (premise, typed(hypothesis))]
        pairs.append((typed(premise), typed(hypothesis)))
        assert {(p.label, p.source) for p in model.predict(pairs)} == {(label, "logic")}


@pytest.mark.parametrize(
    "pair",
    [
        ("Build finished ✅", "Build finished ⚠️"),
        ("❌ Dogs are allowed.", "Dogs are allowed."),
        ("I like cats", "I like 🐶"),
        ("Cats are loud", "🐶 are loud"),
    ],
)
def test_emoji_that_carry_meaning_stay(model, pair):
    assert model.predict([pair])[0].label != "entailment"


def test_a_proof_points_past_the_emoji_into_the_users_text(model):
    explanation = model.explain("No dogs bark.", hypothesis := "🐕 No small dogs bark. 🙂")
    (step,) = explanation.proof.steps
    assert hypothesis[step.new.start : step.new.end] == "small"
    assert "🙂" in explanation.to_html()


def test_another_language_gets_no_verdict_and_stays_out_of_the_log(caplog):
    model = treewise.load()
    odd, german = model.predict(
        [
            ("Zxqvrk sleeps in the garden.", "Somebody sleeps."),
            ("Der Hund schläft nicht im Garten.", "Ein Tier schläft."),
        ]
    )
    assert (odd.label, german.label, caplog.messages) == ("entailment", "unknown", [])
    assert "not English" in german.reason


def test_words_that_the_model_does_not_know_earn_one_warning_that_quotes_none(caplog):
    model = treewise.load()
    for _ in range(2):
        model.predict([("Zxqvrk blorfed.", "Zxqvrk wuggled.")])
    (warning,) = caplog.messages
    assert "does not know" in warning
    assert "zxqvrk" not in warning.lower()


@pytest.mark.parametrize(
    "pair", [("Add 1½ cups.", "Add 11/2 cups."), ("It holds 10⁶ rows.", "It holds 106 rows.")]
)
def test_numbers_keep_their_form(pair):
    model = treewise.load(logic_only=True)
    assert "entailment" not in [each.label for each in model.predict([pair, pair[::-1]])]


@pytest.mark.parametrize(
    ("premise", "hypothesis"),
    [
        ("not " * 998 + "here", "not " * 997 + "here"),
        ("dogs and " * 498 + "cats bark", "dogs and cats and " * 249 + "owls bark"),
        ("No dog barks. " * 250, "No small dog barks. " * 200),
        ("He said that " * 330 + "it rains", "He denied that " * 330 + "it rains"),
        ("(" * 499 + "a" + ")" * 499, "(" * 499 + "b" + ")" * 499),
        ("the owner of " * 330 + "it left", "an owner of " * 330 + "it left"),
    ],
    ids=["not", "and", "sentences", "that", "brackets", "of"],
)
def test_long_repetitive_text_is_judged_and_drawn(fast, premise, hypothesis):
    explanation = fast.explain(premise, hypothesis)
    assert len(explanation.premise.tokens) > 990
    verdicts = re.findall(r'<p class="verdict" data-label="(\w+)"', explanation.to_html())
    assert verdicts == [explanation.prediction.label]


def test_the_token_limit_can_be_moved(run):
    text = "dogs bark " * 600
    status, _, err = run("parse", text)
    assert status == 2
    assert "1,200 tokens, and --max-tokens is 1,000" in err
    assert run("parse", text, "--max-tokens", 1200).out.count("dogs") == 600
    assert run("predict", "Dogs bark.", "Dogs bark.", "--max-tokens", 2).status == 2
