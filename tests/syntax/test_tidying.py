import pytest

from treewise.syntax.sentence import Sentence
from treewise.syntax.tidying import tidy
from treewise.syntax.tokeniser import tokenise


@pytest.mark.parametrize(
    ("text", "other", "expected"),
    [
        ("WE USE SLACK. IT IS FREE", "We use Slack.", "We use Slack . It is free"),
        ("RUN LS -R NOW", "run ls -r now", "Run ls - R now"),
        ("5 MW", "5 mW", "5 MW"),
        ("See 501(c)(3) and (a).", "So.", "See 501(c)(3) and ( a ) ."),
    ],
)
def test_capitals_and_codes_are_mended_in_place(text, other, expected):
    tidied, _ = tidy(*(Sentence(each, tuple(tokenise(each))) for each in (text, other)))
    assert " ".join(token.text for token in tidied.tokens) == expected
    assert all(text[t.start : t.end].lower() == t.text.lower() for t in tidied.tokens)
