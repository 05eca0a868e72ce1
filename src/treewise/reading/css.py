"""What a page's style sheets do to its words: hide, strike, raise, recase or add to them."""

import re
from collections import defaultdict
from collections.abc import Iterator

import regex
from turbohtml import Document, Element
from turbohtml.cssom import StyleDeclaration, StyleRule, StyleSheet, computed_style

from treewise.reading import limits
from treewise.reading.outline import Style

_ZERO = r"0*\.?0+(?:[a-z]+|%)?(?![\w.])"
_HIDING = rf"display: none|visibility: (?:hidden|collapse)|(?:opacity|font|font-size): {_ZERO}"
_HIDING += r"|color: (?:transparent|rgba\((?:\d+, ?){3}0\))"
_HIDING += (
    r"|(?:left|top|text-indent): -\d{4}|transform: scale[xy]?\(0\)|content-visibility: hidden"
)
_HIDING += r"|clip-path: inset\((?:50|100)%|clip: rect\([01]"
_FLAT = rf"(?:max-)?(?:height|width): {_ZERO}"
_WHITE = r"color: (?:white|#fff|#ffffff|rgb\(255, ?255, ?255\))(?!\w)"
_STRIKING = r"text-decoration(?:-line)?: [^;]{0,80}line-through"
_ADDING = r"""content: (?! ?(?:none|normal|["'] ?["'](?:;|$)))"""
_OTHER = r"text-transform: (?:upper|lower)case|vertical-align: (?:super|sub)"
_OTHER += r"|list-style-type: (?:upper|lower)|(?:display|visibility|opacity): var\("
_DECLARED = r"(?i)(?<![\w-])(?:{})"
_MATTERS = re.compile(
    _DECLARED.format("|".join((_HIDING, _FLAT, _WHITE, _STRIKING, _ADDING, _OTHER))).replace(
        ": ", r": ?"
    )
)

# Those that turbohtml's cascade resolves.
_RESOLVED = (
    "display",
    "visibility",
    "opacity",
    "font-size",
    "color",
    "text-transform",
    "vertical-align",
    "list-style-type",
)
_AT_RULE = regex.compile(r"(@[\w-]++[^{};@]*+)(\{((?:[^{}]++|(?2))*+)(?:\}|\Z))")
_PSEUDO_ELEMENT = re.compile(r"::?(?:before|after|marker|first-letter|first-line)\b")
_CASES = {"uppercase": str.upper, "lowercase": str.lower, "none": str}
_WORK = limits.Limit(100_000_000, "tags times style rules")


def styled(style: Style, css: str, *, is_on_white: bool) -> Style:
    """`style` after the declarations of an element's `style` attribute."""
    declared = StyleDeclaration.parse(css.lower())
    winners = ";".join(f"{name}: {declared[name]}" for name in declared)

    def declares(pattern: str) -> bool:
        return re.search(_DECLARED.format(pattern), winners) is not None

    style = style._replace(case=_CASES.get(declared.get("text-transform") or "", style.case))
    if declares("font-weight: (?:bold|[6-9]00)"):
        style = style._replace(is_bold=True)
    if declares("vertical-align: su"):
        style = style._replace(script="raised" if declares("vertical-align: super") else "lowered")
    is_clipped = declares(_FLAT) and declares("overflow(?:-[xy])?: (?:hidden|clip)")
    if declares(_HIDING) or is_clipped or (is_on_white and declares(_WHITE)):
        return style._replace(literal="hidden")
    return style._replace(literal="struck") if declares(_STRIKING) else style


class Sheets:
    """The rules of a page's `<style>` elements, applied to the elements that they select."""

    def __init__(self, document: Document, n_tags: int) -> None:
        sheet = "\n".join(style.text for style in document.select("style"))
        rules = list(_rules(sheet))
        can_strike = "line-through" in sheet  # which any other decoration may then undo
        relevant = [
            (condition, rule)
            for condition, rule in rules
            if _MATTERS.search(text := rule.style.text)
            or (can_strike and "text-decoration" in text)
        ]
        _WORK.check(len(relevant) * n_tags)
        self._rules: dict[Element, list[tuple[str, StyleRule]]] = defaultdict(list)
        n_matches = 0
        for condition, rule in relevant:
            try:
                elements = document.select(_PSEUDO_ELEMENT.sub(":is(*)", rule.selector_text))
            except ValueError:  # a browser, too, passes over a selector that it cannot read
                continue
            limits.TAGS.check(n_matches := n_matches + len(elements))
            for element in elements:
                self._rules[element].append((condition, rule))
        _WORK.check(len(rules) * len(self._rules))

    def effects_on(self, element: Element) -> tuple[str, list[str]]:
        """The declarations that win, and the rules whose effect only a browser could tell."""
        if not (rules := self._rules.get(element)):
            return "", []
        computed = computed_style(element)
        winners = [f"{name}: {computed[name]} !important" for name in _RESOLVED]
        decorating = [rule for _, rule in rules if "text-decoration" in rule.style.text]
        striking = [rule for rule in decorating if "line-through" in rule.style.text]
        unresolved = []
        for condition, rule in rules:
            text = rule.style.text
            is_contested = 0 < len(striking) < len(decorating) and rule in decorating
            is_indirect = condition or _PSEUDO_ELEMENT.search(rule.selector_text)
            is_indirect = is_indirect or "{" in text or "var(" in text
            if is_contested or (is_indirect and _MATTERS.search(text)):
                kept = (f"{name}: {rule.style[name]}" for name in rule.style)
                shown = "; ".join(
                    each for each in kept if _MATTERS.search(each) or "decoration" in each
                )
                unresolved.append(f"{condition}{rule.selector_text} {{ {shown} }}")
                named = (element.attr(name) for name in re.findall(r"attr\(\s*([\w-]+)", text))
                unresolved += filter(None, named)
            elif not is_indirect:
                winners.append(text)
        return ";".join(winners), unresolved


def _rules(sheet: str, condition: str = "", depth: int = 0) -> Iterator[tuple[str, StyleRule]]:
    """Each with the at-rules around it, such as "@media screen ". A page is read as on a screen."""
    limits.NESTING.check(depth)
    yield from ((condition, rule) for rule in StyleSheet(sheet).rules)
    for block in _AT_RULE.finditer(sheet):
        if (opening := " ".join(block[1].split())) != "@media print":
            yield from _rules(block[3], f"{condition}{opening} ", depth + 1)
