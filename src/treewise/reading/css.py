"""What a page's style sheets do to its words: hide, strike, raise, recase or add to them."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import NamedTuple

from turbohtml import Document, Element
from turbohtml.cssom import StyleDeclaration, StyleRule, StyleSheet, computed_style

from treewise.reading import limits
from treewise.reading.outline import Style

_ZERO = r"0*\.?0+(?:[a-z]+|%)?$"
_WHITE = r"(?:white|#fff|#ffffff|rgb\(255, ?255, ?255\))$"
# What a declaration does to words, by its property and value.
_EFFECTS = {
    name: re.compile(pattern)
    for name, pattern in {
        "removes": rf"display: none|content-visibility: hidden|opacity: {_ZERO}"
        r"|(?:left|top|text-indent): -\d{4}|transform: scale[xy]?\(0\)"
        r"|clip-path: inset\((?:50|100)%|clip: rect\([01]\D",
        # An element inside may undo these.
        "fades": rf"visibility: (?:hidden|collapse)|font-size: {_ZERO}"
        r"|color: (?:transparent|rgba\((?:\d+, ?){3}0\))",
        "whitens": f"color: {_WHITE}",
        "flattens": f"(?:max-)?(?:height|width): {_ZERO}",
        "strikes": "text-decoration(?:-line)?: .*line-through",
        "adds": r"""content: (?!none|normal|["'] ?["']$)""",
        "recases": "text-transform: (?:upper|lower)case",
        "raises": "vertical-align: super",
        "lowers": "vertical-align: sub",
        "numbers": "list-style-type: (?:upper|lower)",
        "varies": r"(?:display|visibility|opacity): var\(",
        # These matter only beside one of those above.
        "clips": "overflow(?:-[xy])?: (?:hidden|clip)",
        "darkens": f"background(?:-color|-image)?: (?!none|transparent|{_WHITE})",
        "decorates": "text-decoration(?:-line)?: ",
        "bolds": "font-weight: (?:bold|[6-9]00)",
    }.items()
}
_MINOR = {"clips", "darkens", "decorates", "bolds"}
# The properties that turbohtml's cascade resolves.
_RESOLVED = "display visibility opacity font-size color text-transform vertical-align".split()
_BRACE = re.compile(r"(@[\w-]++[^{};@]*+)?\{|\}")
_PSEUDO_ELEMENT = re.compile(r"::?(?:before|after|marker|first-letter|first-line)\b")
_CASES: dict[str, Callable[[str], str]] = {
    "uppercase": str.upper,
    "lowercase": str.lower,
    "none": str,
}
_MATCHES = limits.Limit(1_000_000, "matches of style rules")
_WORK = limits.Limit(100_000_000, "tags times style rules")


@lru_cache(maxsize=1024)
def _declarations(css: str) -> dict[str, set[str]]:
    """Those that win within one block, such as "display: none", each with its effects."""
    block = StyleDeclaration.parse(css)
    written = (f"{name}: {block[name]}" for name in block)
    return {
        each: {name for name, pattern in _EFFECTS.items() if pattern.match(each.lower())}
        for each in written
    }


def _effects(css: str) -> set[str]:
    return set[str]().union(*_declarations(css).values())


def styled(style: Style, css: str) -> Style:
    """`style` after the declarations of an element's `style` attribute."""
    effects, faint = _effects(css), set(style.faint)
    if "darkens" in effects:
        style = style._replace(is_on_white=False)
        faint.discard("color")
    for declaration, own in _declarations(css).items():
        name, _, value = declaration.lower().partition(": ")
        if "fades" in own or ("whitens" in own and style.is_on_white):
            faint.add(name)
        elif name == "text-transform":
            style = style._replace(case=_CASES.get(value, style.case))
        elif value != "inherit":
            faint.discard(name)
    style = style._replace(faint=frozenset(faint), is_bold=style.is_bold or "bolds" in effects)
    if effects & {"raises", "lowers"}:
        style = style._replace(script="raised" if "raises" in effects else "lowered")
    if "removes" in effects or effects >= {"flattens", "clips"}:
        return style._replace(literal="hidden")
    return style._replace(literal="struck") if "strikes" in effects else style


class _Rule(NamedTuple):
    """`is_direct` unless it is for a pseudo-element, has a condition, or needs another's values."""

    selector: str
    css: str
    effects: set[str]
    is_direct: bool


class Sheets:
    """The rules of a page's `<style>` elements, applied to the elements that they select."""

    def __init__(self, document: Document, n_tags: int) -> None:
        sheet = "\n".join(style.text for style in document.select("style"))
        ignored = _MINOR - {"darkens", "decorates" if "line-through" in sheet else ""}
        self._rules: dict[Element, list[_Rule]] = defaultdict(list)
        self._n_rules = self._n_styled = n_selected = n_matches = 0
        for condition, parsed in _rules(sheet):
            self._n_rules += 1
            selector, css = parsed.selector_text, parsed.style.text
            is_nested = "{" in css
            effects = _effects(re.sub("[{}]", ";", css) if is_nested else css)
            if effects <= ignored:
                continue
            _WORK.check((n_selected := n_selected + 1) * n_tags)
            try:
                elements = document.select(_PSEUDO_ELEMENT.sub(":is(*)", selector))
            except ValueError:  # a browser, too, passes over a selector that it cannot read
                continue
            _MATCHES.check(n_matches := n_matches + len(elements))
            is_direct = not (condition or is_nested or _PSEUDO_ELEMENT.search(selector))
            rule = _Rule(condition + selector, css, effects, is_direct and "varies" not in effects)
            for element in elements:
                self._rules[element].append(rule)

    def declarations_for(self, element: Element, outer: Style) -> str:
        """Those that win the cascade, to be read after the element's own."""
        if element not in self._rules and not (outer.faint and self._n_rules):
            return ""
        self._n_styled += 1
        _WORK.check(self._n_styled * self._n_rules)
        computed = computed_style(element)
        direct = (rule.css for rule in self._rules.get(element, ()) if rule.is_direct)
        return ";".join([*direct, *(f"{name}: {computed[name]} !important" for name in _RESOLVED)])

    def unresolved_for(self, element: Element) -> Iterator[str]:
        """The rules whose effect only a browser could tell, and the attributes that they show."""
        rules = self._rules.get(element, ())
        strikes = {"strikes" in rule.effects for rule in rules if "decorates" in rule.effects}
        for rule in rules:
            is_contested = len(strikes) > 1 and "decorates" in rule.effects
            if is_contested or (not rule.is_direct and rule.effects - _MINOR):
                kept = [
                    each
                    for each, effects in _declarations(rule.css).items()
                    if effects - {"darkens", "bolds"}
                ]
                yield f"{rule.selector} {{ {'; '.join(kept) or rule.css} }}"
                names = re.findall(r"attr\(\s*([\w-]+)", rule.css)
                yield from filter(None, map(element.attr, names))


def _rules(sheet: str, condition: str = "", depth: int = 0) -> Iterator[tuple[str, StyleRule]]:
    """Each with the at-rules around it, such as "@media screen ". A page is read as on a screen."""
    yield from ((condition, rule) for rule in StyleSheet(sheet).rules)
    opened: list[re.Match[str]] = []
    for brace in _BRACE.finditer(sheet):
        if brace[0] != "}":
            opened.append(brace)
            limits.NESTING.check(depth + len(opened))
        elif opened and (block := opened.pop())[1] and not opened:
            opening, inside = " ".join(block[1].split()), sheet[block.end() : brace.start()]
            if opening != "@media print":
                yield from _rules(inside, f"{condition}{opening} ", depth + 1)
