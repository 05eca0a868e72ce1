"""Where a block's lines and sentences end."""

import re
from collections.abc import Iterator
from itertools import pairwise

from treewise.english.words import STOP_WORDS
from treewise.reading.blocks import HARD_BREAK
from treewise.reading.numbering import BULLETS, find_marker
from treewise.syntax.normalise import ABBREVIATIONS

LONGEST_STATEMENT = 900  # characters; two such statements fit the network's window
_WIDEST_WRAPPING = 160
_SHORT_LINE = 0.7  # of the longest in its paragraph

RULE = re.compile(r"\s*+([-=_*~#^+─━═—])(?: ?\1){2,}+\s*+")
TICK_BOX = re.compile(r"[☐☑☒]|^\[[ xX]\](?= )")
_TRAILING = r"\[\d+\]|[⁰¹²³⁴-⁹*†‡]|\x1b\[[\d;]*m"  # a citation, a footnote's mark, a colour code
_STOP = re.compile(rf"""(?<![.!?…])[.!?…]+["'”’)\]]*(?:{_TRAILING})*\s+(?=\S)|[。！？]""")
_LAST_WORD = re.compile(r"[\w.]*$")
_INITIALS = re.compile(r"(?:[^\W\d]\.)*[^\W\d]|ph\.d")
_BEFORE_A_NUMBER = frozenset("no nos art sec fig p pp para ch ref ext tel mar apr jun jul".split())
_OPENERS = frozenset("The This These It We You They If In He She I A An Our Your All Any".split())
_INLINE_ITEM = re.compile(r"\S \((\w)\)\s")
_CLAUSE_END = re.compile(r"""(?:[.:;!?]["”)\]]?|[;,] (?:and|or))$""")


def line_breaks(text: str) -> Iterator[int]:
    """The line ends that end a statement, as in notes kept one to a line, and are not wrapping."""
    lines = re.split(f"[\n{HARD_BREAK}]", text.rstrip())
    width = max(len(line.strip()) for line in lines)
    ends_clause = [bool(_CLAUSE_END.search(line.rstrip()[-6:])) for line in lines]
    has_no_stops = not any(ends_clause)
    is_a_list = has_no_stops or not any(line.lstrip()[:1].islower() for line in lines)
    inline = set(map(ord, _INLINE_ITEM.findall(text)))
    openings = [line.lstrip()[:2] for line in lines]
    paired = {d for d in "-–" if openings.count(f"{d} ") == 1 and re.search(rf"\S {d}\s", text)}
    place, item = 0, find_marker(lines[0])
    for number, (line, following) in enumerate(pairwise(lines)):
        place += len(line) + 1
        line, before, after = line.strip(), line.split(), following.split()
        if not before or not after or RULE.fullmatch(line) or RULE.fullmatch(following):
            item = find_marker(following)
            yield place
        elif marker := find_marker(following):
            is_sibling = item is not None and item.is_bullet and item.text == marker.text
            is_next = bool(item and item.position and item.position + 1 == marker.position)
            is_sure = marker.text in BULLETS or is_sibling or is_next
            # A list that began inside a sentence goes on inside it, wherever its lines wrap.
            code = ord(marker.text[1]) if marker.text[0] == "(" and not item else 0
            is_inline = not inline.isdisjoint((code - 1, code + 1))
            is_ended = ends_clause[number] and not is_inline
            # One of a pair of dashes may wrap to the start of a line.
            is_paired = marker.text in paired and not item and following[marker.end].islower()
            if is_sure or is_ended or (len(line) < _SHORT_LINE * width and not is_paired):
                item = marker
                yield place
        elif TICK_BOX.match(following.lstrip()):
            yield place
        elif (
            before[-1].lower() in STOP_WORDS
            or line.endswith((",", "-"))
            or (line.endswith(".") and len(line) + len(after[0]) >= _SHORT_LINE * width)
        ):
            continue
        elif has_no_stops and not item and (len(lines) > 2 or not after[0][0].islower()):
            yield place
        elif not after[0][0].islower() and not _is_abbreviation(before[-1]):
            is_short = len(line) + len(after[0]) < _SHORT_LINE * width
            is_forced = text[place - 1] == HARD_BREAK or width > _WIDEST_WRAPPING
            if is_short or is_forced or (is_a_list and not ends_clause[-1]):
                yield place


def _is_abbreviation(word: str) -> bool:
    stem = word.lower().removesuffix(".")
    is_short_form = stem in ABBREVIATIONS or stem in _BEFORE_A_NUMBER or _INITIALS.fullmatch(stem)
    return word.endswith(".") and bool(is_short_form)


def sentence_ends(text: str, start: int, end: int) -> Iterator[int]:
    for stop in _STOP.finditer(text, start, end):
        word = _LAST_WORD.findall(text[max(start, stop.start() - 20) : stop.start()])[0].lower()
        following = "".join(text[stop.end() : stop.end() + 20].split()[:1])
        is_full_stop = stop[0].rstrip() == "."
        if is_full_stop and (word in ABBREVIATIONS or _INITIALS.fullmatch(word)):
            is_end = following in _OPENERS and word not in ("e.g", "i.e", "vs", "v")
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
