import pytest

from treewise.model.inputs import read_text
from treewise.syntax import markup


@pytest.fixture(autouse=True)
def _unwarned():
    markup._warn_once.cache_clear()


@pytest.mark.parametrize(
    "word",
    [
        *("<b>not</b>", "<EM>not</EM>", "<b><i>not</i></b>", "\x1b[1;31mnot\x1b[0m"),
        *("**not**", "*not*", "_not_", "**_not_**"),
    ],
)
def test_emphasis_is_read_past(word, caplog):
    sentence = read_text(text := f"Dogs are {word} allowed.", 100)
    assert sentence.norms == ("dogs", "are", "not", "allowed", ".")
    assert sentence.text == text
    assert all(text[token.start : token.end] == token.text for token in sentence.tokens)
    assert caplog.messages == []


@pytest.mark.parametrize(
    "text",
    ["The <b> tag", "a < b and c > d", "2*3*4", "2 * 3 * 4", "a_b_c", "__init__", "*.py *.c"],
)
def test_what_only_looks_like_markup_stays(text, caplog):
    assert markup.without_emphasis(text) == text
    assert caplog.messages == []


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ("<del>not</del>", "</del>"),
        ("~~not~~", "~~"),
        ("<b>un</b>safe", "</b>"),
        ("a<br>b", "<br>"),
    ],
)
def test_other_markup_stays_and_is_named_once(text, named, caplog):
    assert markup.without_emphasis(text) == markup.without_emphasis(text) == text
    (warning,) = caplog.messages
    assert named in warning
