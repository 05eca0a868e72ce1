"""Read a text as its HTML, Markdown or terminal colours would show it."""

import re

# Only pairs around whole words: a lone tag may be the text's subject, and so may __init__.
_EMPHASIS = re.compile(
    r"(?<!\w)(?:<(?P<tag>b|i|u|em|strong|mark)>(?P<html>[^<>]+)</(?P=tag)>"
    r"|(?<!\*)(?P<sign>\*{1,3}|_)(?=\w)(?P<markdown>(?:(?!(?P=sign)).)+)(?<=\S)(?P=sign)(?!\*))"
    r"(?!\w)",
    re.IGNORECASE,
)
_INSIDE_A_WORD = re.compile(
    r"(?<!\w)(\w*+)(?:<(b|i|u|em|strong|mark)>(\w++)</\2>|\*\*([a-z]++)\*\*)(\w*+)", re.IGNORECASE
)
_STRUCK = re.compile(r"<(s|del|strike)>[^<>]*+</\1>|~~(?=\w)[^~]++(?<=\S)~~", re.IGNORECASE)
_LINE_BREAK = re.compile(r"(?<=\S)<br ?/?>|<br ?/?>(?=\w)", re.IGNORECASE)
_WRAPPED = re.compile(
    r"<(?P<tag>p|div|span|li|a|ins|code)(?: [^<>]*+)?>(?P<html>[^<>]++)</(?P=tag)>", re.IGNORECASE
)
_COLOUR = re.compile(r"\x1b\[[\d;]*m")
_MARKS = frozenset("<*_~\x1b")  # each of these patterns has one
_DEEPEST_NESTING = 3


def without_emphasis(text: str) -> str:
    """Spaces take the marks' places, so offsets into the result are offsets into `text`."""
    if _MARKS.isdisjoint(text):
        return text
    text = _LINE_BREAK.sub(_blank, _COLOUR.sub(_blank, text))
    for _ in range(_DEEPEST_NESTING):
        before = text
        text = _WRAPPED.sub(_blank_marks, _EMPHASIS.sub(_blank_marks, text))
        text = _STRUCK.sub(_blank, _INSIDE_A_WORD.sub(_join_word, text))
        if text == before:
            break
    return text


def _blank(found: re.Match[str]) -> str:
    return " " * len(found[0])


def _join_word(found: re.Match[str]) -> str:
    """Spaces would split "<b>un</b>safe", so it moves to the start of its place."""
    return (found[1] + (found[3] or found[4]) + found[5]).ljust(len(found[0]))


def _blank_marks(found: re.Match[str]) -> str:
    inside = "html" if found["tag"] else "markdown"
    return (" " * (found.start(inside) - found.start()) + found[inside]).ljust(len(found[0]))
