"""Tell a paragraph's bullet or number, which is layout, from a number that belongs to its text."""

import re
from collections.abc import Iterable, Iterator, Sequence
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
_UNPUNCTUATED = re.compile(r"\s*+(\d{1,2}(?=\s++[A-Z])|\d{1,3}(?:\.\d{1,3})+)\s++(?=[^\W\d])")
_NUMBER = re.compile(r"(\d+(?:\.\d+)*|[A-Za-z]+)\W*$")
_AMOUNT = re.compile(r"[$£€]?\d")
_WORD = re.compile(r"\w*")
_ROMAN = {"c": 100, "xc": 90, "l": 50, "xl": 40, "x": 10, "ix": 9, "v": 5, "iv": 4, "i": 1}


class Marker(NamedTuple):
    """A bullet or number at the start of a paragraph.

    Attributes:
        series: The same for the markers of one list.
        style: The same for those of every list that looks alike, such as 1.1 and 2.1.
        position: Its place in the series, or None if it can be nothing but a marker.
        end: Where the text after it starts.
        indent: Its column.
    """

    text: str
    series: str
    style: str
    position: int | None
    end: int
    indent: int = 0

    @property
    def number(self) -> str:
        """The "b" of "(b)", or the "4.2" of "Section 4.2"."""
        found = _NUMBER.search(self.text)
        return found[1] if found else ""

    @property
    def is_bullet(self) -> bool:
        return self.text in BULLETS + DASHES

    @property
    def is_first(self) -> bool:
        return self.number in ("0", self.style.strip("().:"))

    @property
    def is_dotted(self) -> bool:
        return self.style.endswith(".1")

    @property
    def is_complete(self) -> bool:
        """Whether it names its clause without the numbers of those around it."""
        return self.is_dotted or self.text.startswith(("Sec", "Art", "Cla", "SEC", "ART", "§"))

    @property
    def may_head_a_section(self) -> bool:
        return not self.is_bullet and not self.text[0].islower() and ")" not in self.text


def find_marker(text: str, start: int = 0, end: int | None = None) -> Marker | None:
    found = _OPENING.match(text, start, len(text) if end is None else end)
    if found is None or _opens_an_amount(found):
        return None
    written, position = found[0].strip(), None
    if found["bullet"] or found["dash"]:
        series = style = written
        position = -1 if found["dash"] and _AMOUNT.match(text, found.end()) else None
    elif found["dotted"]:
        series, _, last = found["dotted"].rpartition(".")
        style, position = "1." * found["dotted"].count(".") + "1", int(last)
    else:
        count = found["count"]
        if count.isdecimal():
            first, position = "1", int(count)
        elif len(count) > 1:
            first = "i" if count.islower() else "I"
        else:
            first, position = ("a", None) if count.islower() else ("A", ord(count) - ord("A") + 1)
        series = style = f"{found['open'] or ''}{first}{found['close']}"
    indent = len(found[0].partition(written)[0].expandtabs())
    return Marker(written, series, style, None if found["word"] else position, found.end(), indent)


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


def as_marker(label: str) -> Marker:
    """For a label that the format itself sets before a paragraph, whatever it looks like."""
    found = find_marker(f"{label} A") or find_marker(f"{label}. A")
    return found._replace(text=label) if found else Marker(label, "", "?", None, 0)


def find_unpunctuated(text: str, start: int, end: int) -> Marker | None:
    """As in "4 Fees" or "4.1.2 pay the fee", which only the numbers around it show to be one."""
    found = _UNPUNCTUATED.match(text, start, end)
    return found and as_marker(found[1])._replace(end=found.end())


def with_unpunctuated(
    markers: Sequence[Marker | None], candidates: Sequence[Marker | None]
) -> list[Marker | None]:
    """A candidate "4" counts if 4.1 comes next, and "4.1.2" if the text has a clause 4.1."""
    sure = {marker.number for marker in markers if marker}
    upcoming: list[Marker | None] = [None]
    for marker in reversed(markers):
        upcoming.append(marker or upcoming[-1])

    def counts(candidate: Marker, following: Marker | None) -> bool:
        if candidate.is_dotted:
            return "." in candidate.series and candidate.series in sure
        return bool(following and following.number == f"{candidate.number}.1")

    return [
        marker or (each._replace(position=None) if each and counts(each, following) else None)
        for marker, each, following in zip(markers, candidates, upcoming[:0:-1], strict=True)
    ]


def with_roman_numerals(markers: Iterable[Marker | None]) -> Iterator[Marker | None]:
    """An "(i)" is a letter only after "(h)"."""
    last_letter = ""
    for marker in markers:
        if marker and len(letter := marker.number) == 1 and letter.isalpha():
            if letter in "ivxIVX" and last_letter != chr(ord(letter) - 1):
                marker = marker._replace(style=marker.style.replace("a", "i").replace("A", "I"))
            else:
                last_letter = letter
        yield marker


def written_as(count: int, first: str) -> str:
    """In the style of a list whose first number is "1", "a", "A", "i" or "I"."""
    if first in ("a", "A") and count > 0:
        return chr(ord(first) + (count - 1) % 26) * min(5, (count + 25) // 26)
    if first in ("i", "I") and 0 < count < 400:
        written = ""
        for numeral, worth in _ROMAN.items():
            times, count = divmod(count, worth)
            written += numeral * times
        return written.upper() if first == "I" else written
    return str(count)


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
    styles: set[str] = set()
    for marker, after, is_free in zip(markers, reversed(following), are_free, strict=True):
        if marker is None:
            verdicts.append(False)
            continue
        position = marker.position
        if position is None:
            is_layout = True
        elif marker.is_bullet:
            is_layout = after is not None or marker.style in styles
        else:
            is_initial = marker.text[0].isalpha()  # "A. Smith"
            is_decimal = marker.text[-1].isdigit() and not is_numbered  # "2.1 Volts"
            is_layout = (
                (position <= 1 and not (is_initial or is_decimal) and marker.series != "0")
                or latest.get(marker.series) == position - 1
                or (after is not None and after.position == position + 1)
                or (is_free and not is_initial and marker.style in styles)
            )
        verdicts.append(is_layout)
        if is_layout:
            styles.add(marker.style)
            latest[marker.series] = position or 0
    return verdicts
