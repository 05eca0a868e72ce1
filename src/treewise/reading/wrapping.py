"""Tell a line end that ends a statement, as in a list or in notes, from mere wrapping."""

import re
from collections.abc import Iterable, Iterator
from itertools import accumulate, pairwise
from statistics import median

from treewise.english.words import ARTICLES, COORDINATORS, STOP_WORDS
from treewise.reading.blocks import HARD_BREAK
from treewise.reading.numbering import BULLETS, Marker, find_marker, written_as
from treewise.reading.sentences import OPENERS, RULE, TICK_BOX, is_abbreviation

_NARROWEST, _WIDEST = 30, 160  # characters to a line, between which prose is wrapped
_SHORT_LINE = 0.7  # of the longest in its paragraph
_CENTRED = " " * 12

_NEVER_LAST = ARTICLES | COORDINATORS | {"of"}
# A contract may give these a capital in mid-sentence.
_NEW_SENTENCE = OPENERS - {"I", "A", "You", "Your"}
_CLAUSE_END = re.compile(r"""(?:[.:;!?]["”)\]]?|[;,] (?:and|or),?)$""")
_INNER_STOP = re.compile(r"\S{3}[.;] ")
_WRAPPED_LINE = re.compile(r"(?m)^.*+(?=\n[ \t]*+[a-z])")
_FIELD = re.compile(r"\w[\w'’/-]*+(?: [\w'’/-]++){0,2}:\s+\S")
_INLINE_ITEM = re.compile(r"\S \((\w{1,4})\)\s")
_INLINE_NUMBER = re.compile(r"(?:^|(?<=[:.;])\s)\s*+(\d{1,2})\.\s+(?=[A-Z])")
_SERIES = [[written_as(count, first) for count in range(1, 27)] for first in "1aAiI"]
_NEIGHBOURS = {pair for series in _SERIES for way in (1, -1) for pair in pairwise(series[::way])}


def wrapping_width(texts: Iterable[str]) -> float:
    """The usual length of the lines whose sentence surely runs on, or infinity if none does."""
    prose = (text for text in texts if text.rstrip().endswith("."))
    lengths = [len(line) for text in prose for line in _WRAPPED_LINE.findall(text)]
    return median(lengths) if lengths else float("inf")


def line_breaks(text: str, wrapped_at: float) -> list[int]:
    """The offsets at which a block's text is cut. `wrapped_at` is its document's width."""
    lines = re.split(f"[\n{HARD_BREAK}]", text.rstrip())
    starts = [*accumulate((len(line) + 1 for line in lines), initial=0)]
    if len(lines) == 1:
        return list(_numbered_in_line(text))
    width = max(len(line.strip()) for line in lines)
    cuts = list(_item_starts(lines, width))
    for first, last in pairwise([0, *cuts, len(lines)]):
        is_hard = [text[start - 1] == HARD_BREAK for start in starts[first + 1 : last]]
        cuts += (first + n for n in _note_starts(lines[first:last], is_hard, width, wrapped_at))
    return sorted({*(starts[number] for number in cuts), *_numbered_in_line(text)})


def _numbered_in_line(text: str) -> Iterator[int]:
    """A list may run on in its paragraph: "Do this: 1. Wash it. 2. Dry it." """
    series: list[int] = []
    for found in _INLINE_NUMBER.finditer(text):
        is_introduced = not found.start() or text[found.start() - 1] == ":"
        if int(found[1]) == len(series) + 1 and is_introduced != bool(series):
            series.append(found.start(1))
    for start in series if len(series) > 1 else ():
        if text[max(start - 80, 0) : start].rstrip(" \t")[-1:] not in ("", "\n", HARD_BREAK):
            yield start


def _item_starts(lines: list[str], width: int) -> Iterator[int]:
    """The numbers of the lines that open an item, or that a rule or a blank line sets apart."""
    inline = {number for line in lines for number in _INLINE_ITEM.findall(line)}
    openings = [line.lstrip()[:2] for line in lines]
    inner_dashes = {dash for line in lines for dash in re.findall(r"\S ([-–])(?!\S)", line)}
    paired = {dash for dash in inner_dashes if openings.count(f"{dash} ") == 1}
    item: Marker | None = find_marker(lines[0])
    for number, (line, following) in enumerate(pairwise(lines), start=1):
        line, marker = line.strip(), find_marker(following)
        if not line or not following.strip() or RULE.fullmatch(line) or RULE.fullmatch(following):
            item = marker
            yield number
        elif marker:
            is_sibling = item is not None and item.style == marker.style
            is_next = bool(item and item.position and item.position + 1 == marker.position)
            is_sure = marker.text in BULLETS or (is_sibling and marker.is_bullet) or is_next
            # A list that began inside a sentence goes on inside it, wherever its lines wrap.
            is_inline = marker.text[0] == "(" and not is_sibling
            is_inline &= any((each, marker.number) in _NEIGHBOURS for each in inline)
            # One of a pair of dashes may wrap to the start of a line.
            is_paired = marker.text in paired and not item and following[marker.end].islower()
            is_short = len(line) < _SHORT_LINE * width and not is_paired
            if is_sure or (not is_inline and (_ends_clause(line) or is_short)):
                item = marker
                yield number
        elif TICK_BOX.match(following.lstrip()):
            yield number


def _note_starts(
    lines: list[str], is_hard: list[bool], width: int, wrapped_at: float
) -> Iterator[int]:
    """The numbers of the other lines that open a statement, within one item or paragraph.

    A line ends its statement if it is one of several notes, or if the next starts with a capital
    and wrapping does not explain the break: the line is short, or its break is `is_hard`.
    """
    texts = [line.strip() for line in lines]
    ends = [number + 1 for number, text in enumerate(texts[:-1]) if _ends_clause(text)]
    are_notes: list[bool] = []
    for start, end in pairwise([0, *ends, len(lines)]):
        is_title = lines[start].startswith(_CENTRED) and wrapped_at < _WIDEST
        are_notes += [not is_title and _are_notes(texts[start:end])] * (end - start)
    is_whole = True  # the line above holds its statement from the start
    for number, (line, following) in enumerate(pairwise(texts), start=1):
        last, first = line.split()[-1].lstrip("("), following.split()[0]
        last = last.lower() if line.isupper() and last != line else last
        is_short = len(line) + len(first) < _SHORT_LINE * width
        is_forced = is_hard[number - 1] or width > _WIDEST
        is_opening = first in _NEW_SENTENCE and not first.isupper()
        if is_whole and _FIELD.match(line) and _FIELD.match(following):
            is_cut = True
        elif last in _NEVER_LAST or line.endswith((",", "-")):
            is_cut = False
        elif are_notes[number] and not line.endswith("."):
            length = len(lines[number - 1].rstrip())
            is_full = _SHORT_LINE * length <= wrapped_at <= length + len(first)
            is_full &= length >= _SHORT_LINE * _NARROWEST
            is_open = last in STOP_WORDS and (len(line) >= _NARROWEST or not following[0].isupper())
            is_cut = is_opening or _open_alike(line, following) or not (is_full or is_open)
        elif following[0].islower() or last in STOP_WORDS:
            is_cut = False
        elif _ends_clause(line):
            is_cut = is_short or (is_forced and not line.endswith("."))
            is_cut &= not is_abbreviation(last)
        elif line.isupper() and following.isupper() and not is_hard[number - 1]:
            is_cut = False
        else:
            is_apart = is_short and not lines[0].startswith(_CENTRED) and first[0] not in "(-–"
            is_cut = is_forced or (is_whole and is_apart) or (is_opening and (is_whole or is_short))
        is_whole = is_cut or _ends_clause(line)
        if is_cut:
            yield number


def _are_notes(lines: list[str]) -> bool:
    """Whether each stands alone. At most the last of them ends in a stop."""
    n_lower = sum(line[:1].islower() for line in lines[1:])
    has_stops = any(map(_INNER_STOP.search, lines))
    if lines[-1].endswith(",") or _ends_clause(lines[-1]):
        are_capitalised = all(line[:1].isupper() and not line.isupper() for line in lines)
        return len(lines) > 2 and are_capitalised and not has_stops
    if not n_lower:
        return not has_stops or all(line[:1].isalnum() for line in lines)
    if find_marker(lines[0]) or has_stops:
        return False
    # Prose that only lacks its stop has a capital, and then runs on in lower case.
    is_wide = len(lines) == 2 or min(map(len, lines[:-1])) >= _NARROWEST * _SHORT_LINE
    runs_on = is_wide and 2 * n_lower >= len(lines)
    is_terse = lines[0][0].islower() and (len(lines) > 2 or len(lines[0]) < _NARROWEST)
    return not runs_on or is_terse or _open_alike(*lines[:2])


def _open_alike(line: str, following: str) -> bool:
    return line.split()[:2] == following.split()[:2] and not _ends_clause(following)


def _ends_clause(line: str) -> bool:
    return bool(_CLAUSE_END.search(line[-6:]))
