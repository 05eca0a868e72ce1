"""Tell a paragraph's bullet or number, which is layout, from a number that belongs to its text."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from treewise.english.numerals import MULTIPLIERS
from treewise.english.units import UNITS
from treewise.english.words import STOP_WORDS

BULLETS = "•◦▪●○■‣·➢❖⁃"
# These may also be a sign or a footnote's mark.
DASHES = "-–*+"
_MARKER = (
    rf"(?P<bullet>[{BULLETS}])|(?P<dash>[{DASHES}])(?=\s)"
    r"|(?P<word>(?:Section|Article|Clause|SECTION|ARTICLE|§)\s?)?"
    r"(?:(?P<dotted>\d{1,3}(?:\.\d{1,3})+)(?:[.:](?=\s)|(?=\s+[A-Z“\"(☐☒☑]))"
    r"|(?P<open>\()?(?P<count>\d{1,3}|[A-Za-z]|[ivx]{2,5}|[IVX]{2,5})"
    r"(?P<close>(?(open)\)|(?(word)[.:]|[.)])))(?=\s))"
)
_OPENING = re.compile(rf"\s*+(?:{_MARKER})\s*+(?=\S)")
_AMOUNT = re.compile(r"[$£€]?\d")
_WORD = re.compile(r"\w*")
_ROMAN = re.compile("(?i)[ivx]+")


class Marker(NamedTuple):
    """A bullet or number at the start of a paragraph.

    Attributes:
        series: The same for the markers of one list.
        level: The same for those of every list that looks alike, such as 1.1 and 2.1.
        position: Its place in the series, or None if it can be nothing but a marker.
        end: Where the text after it starts.
    """

    text: str
    series: str
    level: str
    position: int | None
    end: int

    @property
    def is_bullet(self) -> bool:
        return self.text in BULLETS + DASHES

    @property
    def may_head_a_section(self) -> bool:
        return not self.is_bullet and not self.text[0].islower() and ")" not in self.text


def find_marker(text: str, start: int = 0, end: int | None = None) -> Marker | None:
    found = _OPENING.match(text, start, len(text) if end is None else end)
    if found is None or _opens_an_amount(found):
        return None
    written, position = found[0].strip(), None
    if found["bullet"] or found["dash"]:
        # Indented further, the same bullet starts a list inside the list.
        series = level = written + " " * (found[0].index(written) // 2)
        position = -1 if found["dash"] and _AMOUNT.match(text, found.end()) else None
    elif found["dotted"]:
        series, _, last = found["dotted"].rpartition(".")
        level, position = "1." * found["dotted"].count(".") + "1", int(last)
    else:
        count = found["count"]
        if count.isdecimal():
            first, position = "1", int(count)
        elif len(count) > 1:
            first = "i" if count.islower() else "I"
        else:
            first, position = ("a", None) if count.islower() else ("A", ord(count) - ord("A") + 1)
        series = level = f"{found['open'] or ''}{first}{found['close']}"
    return Marker(written, series, level, None if found["word"] else position, found.end())


def _opens_an_amount(found: re.Match[str]) -> bool:
    """As in "+ 5%" and "2.1 GB". A unit with one capital may open a title: "2.1 Hours of work"."""
    if found["dash"] == "+":
        return bool(_AMOUNT.match(found.string, found.end()))
    if found[0].strip() != found["dotted"]:
        return False
    word = _WORD.findall(found.string[found.end() : found.end() + 20])[0]
    is_unit = word.lower() in UNITS and word.lower() not in STOP_WORDS and not word.istitle()
    return is_unit or word.lower() in MULTIPLIERS


def is_marker(text: str) -> bool:
    found = find_marker(f"{text} A")
    return found is not None and found.text == text


def are_layout(markers: Sequence[Marker | None], are_free: Sequence[bool]) -> list[bool]:
    """A number is layout if it takes its turn in a series.

    One that `are_free` marks does not continue the sentence before, so it may also skip a turn.
    """
    following: list[Marker | None] = []
    upcoming: dict[str, Marker] = {}
    for marker in reversed(markers):
        following.append(marker and upcoming.get(marker.series))
        if marker:
            upcoming[marker.series] = marker
    is_numbered = sum(not marker.is_bullet for marker in markers if marker) > 1
    verdicts: list[bool] = []
    latest: dict[str, int] = {}
    levels: set[str] = set()
    for marker, after, is_free in zip(markers, reversed(following), are_free, strict=True):
        if marker is None:
            verdicts.append(False)
            continue
        position = marker.position
        if position is None:
            is_layout = True
        elif marker.is_bullet:
            is_layout = after is not None or marker.level in levels
        else:
            is_initial = marker.text[0].isalpha()  # "A. Smith"
            is_decimal = marker.text[-1].isdigit() and not is_numbered  # "2.1 Volts"
            is_layout = (
                (position <= 1 and not (is_initial or is_decimal) and marker.series != "0")
                or latest.get(marker.series) == position - 1
                or (after is not None and after.position == position + 1)
                or (is_free and not is_initial and marker.level in levels)
            )
        verdicts.append(is_layout)
        if is_layout:
            levels.add(marker.level)
            latest[marker.series] = position or 0
    return verdicts


class Nesting:
    """How deep each paragraph lies, from the format's own lists and the looks of typed markers."""

    def __init__(self) -> None:
        self._open: list[tuple[int, str]] = []
        self._last = ""

    def depth(self, list_depth: int, marker: Marker | None) -> int:
        while self._open and self._open[-1][0] > max(list_depth, bool(marker)):
            self._open.pop()
        if marker is None:
            return max(len(self._open), list_depth)
        key = max(list_depth, 1), self._level(marker)
        if key in self._open:
            del self._open[self._open.index(key) :]
        elif marker.level.endswith(".1"):  # a clause lies only inside one with a shorter number
            while self._open and not marker.level.startswith(self._open[-1][1]):
                self._open.pop()
        self._open.append(key)
        return len(self._open)

    def _level(self, marker: Marker) -> str:
        """An "(i)" is a letter only after "(h)"."""
        count = marker.text.strip("().")
        if len(count) == 1 and count.isalpha():
            is_letter = not _ROMAN.fullmatch(count) or self._last == chr(ord(count) - 1)
            if not is_letter:
                return marker.level.replace("a", "i").replace("A", "I")
            self._last = count
        return marker.level
