import pytest

from treewise.model.inputs import read_text
from treewise.syntax import markup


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
    ("text", "shown"),
    [
        ("It is <del>not</del> free", "It is free"),
        ("It is ~~not~~ free", "It is free"),
        ("<b>un</b>safe", "unsafe"),
        ("**un**safe", "unsafe"),
        ("a<br>b", "a b"),
        ('<p>See <a href="x">this</a></p>', "See this"),
    ],
)
def test_other_markup_is_read_as_it_would_be_shown(text, shown):
    read = markup.without_emphasis(text)
    assert (read.split(), len(read)) == (shown.split(), len(text))
