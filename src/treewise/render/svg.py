"""SVG elements in which users' text stays text, and the colours that every picture shares.

Lines and words take the colour of the text around them, and shades are see-through, so that one
picture serves a light page, a dark page and print.
"""

import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from xml.etree.ElementTree import Element, tostring

from treewise.render.terminal import printable, shorten

# Blue and orange differ for every common kind of colour blindness. Neither is the only cue.
BLUE, ORANGE, INK = "#2b83cf", "#d9700a", "currentColor"
FONT_SIZE, SMALL = 14, 11
_DARKEST = 0.62  # so that a word on a shade stays legible
_LONGEST_WORD = 24
_FONTS = "system-ui, 'Segoe UI', Helvetica, Arial, sans-serif"
_GAP = 24


@dataclass(frozen=True)
class Picture:
    """`description` is for those who cannot see it."""

    width: float
    height: float
    parts: Sequence[Element]
    description: str

    def __str__(self) -> str:
        width, height = round(self.width), round(self.height)
        root = element(
            "svg",
            self.parts,
            xmlns="http://www.w3.org/2000/svg",
            width=width,
            height=height,
            viewBox=f"0 0 {width} {height}",
            role="img",
            aria_label=printable(self.description),
            font_family=_FONTS,
            font_size=FONT_SIZE,
            fill=INK,
        )
        return tostring(root, encoding="unicode")

    def __html__(self) -> str:
        """Tells a template that it is escaped already."""
        return str(self)


def element(tag: str, children: Iterable[Element] = (), **attributes: str | float) -> Element:
    values = {
        name.replace("_", "-"): value if isinstance(value, str) else f"{round(value, 2):g}"
        for name, value in attributes.items()
    }
    node = Element(tag, values)
    node.extend(children)
    return node


def text(words: str, x: float, y: float, anchor: str = "middle", **style: str | float) -> Element:
    """Centred on `y`."""
    size = float(style.get("font_size", FONT_SIZE))
    node = element("text", (), x=x, y=y + 0.35 * size, text_anchor=anchor, **style)
    node.text = printable(words)
    return node


def tooltip(words: str) -> Element:
    node = Element("title")
    node.text = printable(words)
    return node


def line(path: str, **style: str | float) -> Element:
    return element("path", (), **{"d": path, "fill": "none", "stroke": INK, **style})


def shade(share: float) -> dict[str, str | float]:
    return {"fill": BLUE, "fill_opacity": _DARKEST * share}


def word_label(word: str) -> str:
    return shorten(printable(word), _LONGEST_WORD)


def text_width(words: str, size: float = FONT_SIZE) -> float:
    """A generous guess, since the reader's font is not known."""

    def in_ems(character: str) -> float:
        if unicodedata.east_asian_width(character) in "WF" or character in "mwMW@%…":
            return 1.0
        return 0.36 if character in "fijlrtI.,;:'!|() " else 0.62 + 0.1 * character.isupper()

    return size * sum(map(in_ems, words))


def note(words: str) -> Picture:
    return Picture(text_width(words) + _GAP, _GAP, [text(words, 8, _GAP / 2, "start")], words)


def stack(pictures: Sequence[Picture]) -> Picture:
    parts, top = [], 0.0
    for picture in pictures:
        parts.append(element("g", picture.parts, transform=f"translate(0 {round(top)})"))
        top += picture.height + _GAP
    width = max(picture.width for picture in pictures)
    return Picture(width, top - _GAP, parts, " ".join(p.description for p in pictures))
