"""Where a paragraph's sentences end."""

import re
from collections.abc import Iterator

from treewise.syntax.normalise import ABBREVIATIONS

LONGEST_STATEMENT = 900  # characters; two such statements fit the network's window

RULE = re.compile(r"\s*+([-=_*~#^+─━═—])(?: ?\1){2,}+\s*+")
TICK_BOX = re.compile(r"[☐☑☒]|^\[[ xX]\](?= )")
_TRAILING = r"\[\d+\]|[⁰¹²³⁴-⁹*†‡]|\x1b\[[\d;]*m"  # a citation, a footnote's mark, a colour code
_STOP = re.compile(rf"""(?<![.!?…])[.!?…]+["'”’)\]]*(?:{_TRAILING})*\s+(?=\S)|[。！？]""")
_LAST_WORD = re.compile(r"[\w.]*$")
_INITIALS = re.compile(r"(?:[^\W\d]\.)*[^\W\d]|ph\.d")
_BEFORE_A_NUMBER = frozenset("no nos art sec fig p pp para ch ref ext tel mar apr jun jul".split())
OPENERS = frozenset("The This These It We You They If In He She I A An Our Your All Any".split())


def is_abbreviation(word: str) -> bool:
    stem = word.lower().removesuffix(".")
    is_short_form = stem in ABBREVIATIONS or stem in _BEFORE_A_NUMBER or _INITIALS.fullmatch(stem)
    return word.endswith(".") and bool(is_short_form)


def sentence_ends(text: str, start: int, end: int) -> Iterator[int]:
    for stop in _STOP.finditer(text, start, end):
        word = _LAST_WORD.findall(text[max(start, stop.start() - 20) : stop.start()])[0].lower()
        following = "".join(text[stop.end() : stop.end() + 20].split()[:1])
        is_full_stop = stop[0].rstrip() == "."
        if is_full_stop and (word in ABBREVIATIONS or _INITIALS.fullmatch(word)):
            is_end = following in OPENERS and word not in ("e.g", "i.e", "vs", "v")
        elif is_full_stop and word in _BEFORE_A_NUMBER:
            is_end = not following[:1].isdigit()
        else:
            is_end = not following[:1].islower() or (is_full_stop and len(word) > 3)
        if is_end:
            yield stop.end()


def within_limit(text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    while end - start > LONGEST_STATEMENT:
        window = start + LONGEST_STATEMENT // 3, start + LONGEST_STATEMENT
        cuts = (text.rfind(mark, *window) + 1 for mark in ";, ")
        cut = next(filter(None, cuts), window[1])
        yield start, cut
        start = cut
    yield start, end
