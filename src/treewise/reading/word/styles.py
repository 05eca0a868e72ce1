"""Resolve the formatting and numbering that Word's paragraphs and runs inherit."""

import re
from functools import cache
from xml.etree.ElementTree import Element

from treewise.reading.numbering import written_as
from treewise.reading.outline import Style
from treewise.reading.symbols import SYMBOL_FONT, TICKS, Script, are_alike, symbol
from treewise.reading.word.package import is_on, value

Settings = dict[str, str]

_HEADING_STYLE = re.compile(r"(?i)heading ?([1-9])|title")
_BODY_LEVEL = 9
_ATTRIBUTES = {"rFonts": "ascii", "shd": "fill"}  # other settings are in "val"
_INDENTS = {"start": "left"}  # by their names in Word's strict dialect
_TWIPS_IN_A_COLUMN = 120
_NO_FILL = ("ffffff", "auto", "none", "on")
_NAMED_COLOURS = {"auto": "000000", "black": "000000", "white": "ffffff"}
_TOO_SMALL = {"sz": re.compile("[0-4]"), "w": re.compile(r"\d%?")}  # half points, and per cent
_SCRIPTS: dict[str | None, Script] = {"superscript": "raised", "subscript": "lowered"}
_SHIFT = re.compile(r"(-?)(?:[4-9]|[1-9]\d)")  # in half points; less only lines text up
_FIRST_NUMBERS = {"lowerLetter": "a", "upperLetter": "A", "lowerRoman": "i", "upperRoman": "I"}


def settings_of(element: Element) -> Settings:
    """Those written on a paragraph, a run or a style itself."""
    found = {}
    for properties in element:
        if properties.tag in ("pPr", "rPr"):
            for each in properties:
                if each.tag == "ind":
                    found.update({_INDENTS.get(key, key): size for key, size in each.items()})
                elif each.tag == "numPr":
                    found.update({part.tag: part.get("val", "") for part in each})
                else:
                    found[each.tag] = each.get(_ATTRIBUTES.get(each.tag, "val"), "on")
    return found


class Styles:
    _default_style: str | None = None

    def __init__(self, roots: list[Element]) -> None:
        self._styles = {s.get("styleId"): s for root in roots for s in root.iterfind("style")}
        self._inherited = cache(self._resolve)
        defaults = (each for root in roots for each in root.iterfind("docDefaults/*"))
        self._defaults = {key: x for each in defaults for key, x in settings_of(each).items()}
        for name, style in self._styles.items():
            if style.get("type") == "paragraph" and is_on(style.get("default")):
                self._default_style = name

    def of_paragraph(self, paragraph: Element) -> Settings:
        own = settings_of(paragraph)
        return self._defaults | self._inherited(own.get("pStyle", self._default_style)) | own

    def of_run(self, run: Element, paragraph: Settings) -> Settings:
        own = settings_of(run)
        return paragraph | self._inherited(own.get("rStyle")) | own

    def is_shaded(self, element: Element) -> bool:
        """Whether a table or its style has any colour behind its text."""
        style = self._styles.get(value(element, "tblPr/tblStyle") or "")
        fills = (*element.iter("shd"), *(() if style is None else style.iter("shd")))
        return any(each.get("fill", "auto").lower() not in _NO_FILL for each in fills)

    def _resolve(self, name: str | None) -> Settings:
        chain: list[Element] = []
        style = self._styles.get(name) if name else None
        while style is not None and style not in chain:
            chain.append(style)
            style = self._styles.get(value(style, "basedOn") or "")
        found = {key: each for style in chain[::-1] for key, each in settings_of(style).items()}
        shown_name = value(chain[0], "name") if chain else name
        if heading := _HEADING_STYLE.fullmatch(shown_name or ""):
            found["outlineLvl"] = str(int(heading[1] or 0) - 1)
        return found


def heading_level(paragraph: Settings) -> int | None:
    """The title is at 1, and Heading 1 under it."""
    level = int(paragraph.get("outlineLvl", _BODY_LEVEL))
    return None if level == _BODY_LEVEL else level + 2


def text_style(run: Settings, *, is_on_white: bool) -> Style:
    style = Style(is_on(run.get("b")), _SCRIPTS.get(run.get("vertAlign")))
    if is_on(run.get("caps")):
        style = style._replace(case=str.upper)
    if shift := _SHIFT.fullmatch(run.get("position", "")):
        style = style._replace(script="lowered" if shift[1] else "raised")
    is_tiny = any(small.fullmatch(run.get(name, "")) for name, small in _TOO_SMALL.items())
    if is_on(run.get("vanish")) or is_tiny or _blends_in(run, is_on_white=is_on_white):
        return style._replace(literal="hidden")
    is_struck = is_on(run.get("strike")) or is_on(run.get("dstrike"))
    return style._replace(literal="struck") if is_struck else style


def _blends_in(run: Settings, *, is_on_white: bool) -> bool:
    """Whether its letters have the colour of what is behind them."""
    ink, highlight, fill = (run.get(name, "auto").lower() for name in ("color", "highlight", "shd"))
    if highlight not in _NO_FILL:
        fill = highlight
    elif ink == "auto":  # which is white on dark shading
        return False
    elif fill in _NO_FILL:
        fill = "white" if is_on_white else ""
    codes = [_NAMED_COLOURS.get(colour, colour) for colour in (ink, fill)]
    are_known = all(re.fullmatch("[0-9a-f]{6}", code) for code in codes)
    return are_known and are_alike(*(tuple(bytes.fromhex(code)) for code in codes))


def indent_of(paragraph: Settings) -> int:
    """That of its first line if it hangs, in columns."""
    left, hanging = (paragraph.get(name, "") for name in ("left", "hanging"))
    twips = [int(size) if size.isdecimal() else 0 for size in (left, hanging)]
    return (twips[0] - twips[1]) // _TWIPS_IN_A_COLUMN


def in_font(text: str, font: str) -> str:
    return "".join(symbol(font, ord(c)) for c in text) if SYMBOL_FONT.fullmatch(font) else text


class Numbering:
    """Counts the paragraphs of each list, and writes their labels as Word shows them."""

    def __init__(self, roots: list[Element]) -> None:
        self._definitions = {
            each.get("abstractNumId"): each
            for root in roots
            for each in root.iterfind("abstractNum")
        }
        self._lists = {each.get("numId"): each for root in roots for each in root.iterfind("num")}
        self._named = {value(each, "styleLink"): each for each in self._definitions.values()}
        # Lists that share a definition count on together, unless one asks to start again.
        self._counts: dict[Element | None, dict[int, int]] = {}
        self._resolved = cache(self._resolve)

    def label(self, paragraph: Settings) -> tuple[int, str] | None:
        """The paragraph's depth and label, if it is in a list."""
        if (name := paragraph.get("numId", "0")) == "0":
            return None
        definition, levels, restarts = self._resolved(name)
        depth, counts = int(paragraph.get("ilvl") or 0), self._counts.setdefault(definition, {})
        for deeper in [each for each in counts if each > depth]:
            del counts[deeper]
        for at in range(min(depth, _BODY_LEVEL)):
            counts.setdefault(at, int(value(levels.get(at), "start") or 1))
        level = levels.get(depth)
        following = counts[depth] + 1 if depth in counts else int(value(level, "start") or 1)
        counts[depth] = restarts.pop(depth, following)

        def number(placeholder: re.Match[str]) -> str:
            count = counts.get(at := int(placeholder[1]) - 1, 1)
            form = "" if is_on(value(level, "isLgl")) else value(levels.get(at), "numFmt") or ""
            written = written_as(count, _FIRST_NUMBERS.get(form, "1"))
            return written.zfill(2) if form == "decimalZero" else written

        pattern, form = value(level, "lvlText"), value(level, "numFmt")
        if level is not None and form == "bullet":
            bullet = in_font(pattern or "•", settings_of(level).get("rFonts", ""))
            return depth + 1, bullet if re.match(rf"\w\w|[{TICKS}]", bullet) else "•"
        pattern = f"%{depth + 1}." if pattern is None else pattern
        label = re.sub(r"%(\d)", "" if form == "none" else number, pattern).strip()
        return (depth + 1, label) if label else None

    def settings(self, paragraph: Settings) -> Settings:
        """Those that the paragraph's level of its list gives it."""
        level = self._resolved(paragraph.get("numId", "0"))[1].get(int(paragraph.get("ilvl") or 0))
        return {} if level is None else settings_of(level)

    def _resolve(self, name: str) -> tuple[Element | None, dict[int, Element], dict[int, int]]:
        """A list's definition, its levels, and the number at which each is yet to start again."""
        instance = self._lists.get(name)
        definition = self._definitions.get(value(instance, "abstractNumId"))
        if linked := value(definition, "numStyleLink"):
            definition = self._named.get(linked)
        sources = [each for each in (definition, instance) if each is not None]
        levels = {
            int(level.get("ilvl", 0)): level for each in sources for level in each.iter("lvl")
        }
        overrides = (override for each in sources for override in each.iter("lvlOverride"))
        restarts = {
            int(override.get("ilvl", 0)): int(start)
            for override in overrides
            if (start := value(override, "startOverride"))
        }
        return definition, levels, restarts
