import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from treewise.syntax.tokeniser import tokenise, tokens_from_words


def norms(text):
    return [token.norm for token in tokenise(text)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("The dog's bowl isn't full.", "the dog 's bowl is not full ."),
        ("I can't, won't and cannot.", "i can not , will not and can not ."),
        ("They're sure I'd've gone", "they are sure i 'd have gone"),
        ("We want a well-known e-mail app", "we want a well - known e-mail app"),
        ("Its hell, we were ill", "its hell , we were ill"),
        ("Dr. O'Neil paid $1,200.50 at 9:30am", "dr o'neil paid $ 1,200.50 at 9:30 am"),
        ("Use v2.1.0, not 3/4 of it...", "use v2.1.0 , not 3/4 of it ..."),
        ("Ask a@b.org (or https://b.org/a?c=1).", "ask a@b.org ( or https://b.org/a?c=1 ) ."),
        ("The U.S. team left the U.S.", "the u.s. team left the u.s. ."),
        ("Nice👍🏽 हिन्दी", "nice 👍🏽 हिन्दी"),
    ],
)
def test_tokens(text, expected):
    assert norms(text) == expected.split()


CLEAN = "She said \"I don't know\" (and can't go) at Zoë's café in the U.S."


@pytest.mark.parametrize(
    "variant",
    [
        "She said “I don’t know” (and can’t go) at Zoë’s café in the U.S.",
        CLEAN.replace("n't", "nt"),
        CLEAN.replace("'", "´"),
        CLEAN.upper(),
        CLEAN.lower(),
        CLEAN.replace(" ", "\N{NO-BREAK SPACE}"),
        CLEAN.replace(" ", " \t\n"),
        CLEAN.replace("know", "kn\N{SOFT HYPHEN}ow").replace("(", "（"),
        "\N{ZERO WIDTH NO-BREAK SPACE}" + CLEAN,
        unicodedata.normalize("NFD", CLEAN),
        "She said `` I do n't know '' -LRB- and ca n't go -RRB- at Zoë 's café in the U.S. .",
        "she said \" i don 't know \" -lrb- and can 't go -rrb- at zoë 's café in the u.s. .",
    ],
)
def test_ways_of_typing_give_the_same_tokens(variant):
    assert norms(variant) == norms(CLEAN)


def test_tokens_keep_the_users_words():
    tokens = tokenise("  I  DON’T")
    assert tokens == [("I", "i", 2, 3), ("DO", "do", 5, 7), ("N’T", "not", 7, 10)]


def test_given_words_are_normalised_but_not_split():
    tokens = tokens_from_words(["Ca", "n't", "-LRB-", "well-known"])
    assert [token.norm for token in tokens] == ["can", "not", "(", "well-known"]


@given(st.text() | st.text("dontcai'’ .-1/\\(LRB)@&\u0301"))
def test_offsets_are_in_order_and_lose_nothing_visible(text):
    end, skipped = 0, ""
    for token in tokenise(text):
        assert end <= token.start < token.end
        assert token.text == text[token.start : token.end]
        assert token.norm
        skipped, end = skipped + text[end : token.start], token.end
    assert {unicodedata.category(c) for c in skipped + text[end:]} <= {"Cc", "Cf", "Zs", "Zl", "Zp"}


@given(st.text("dontcaisme'\" .,-1()"))
def test_case_never_matters(text):
    assert norms(text.upper()) == norms(text)
