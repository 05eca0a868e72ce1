"""The terms that a document defines, and where it uses them."""

import re
from collections.abc import Iterator

from treewise.findings import Span
from treewise.reading.statement import Document, Statement

_QUOTED = r"""["“]([^"“”]{2,60}?)[,.]?["”]"""
_VERB = r"(?:shall )?(?:means?|refers? to|represents?|has the meaning|is defined as)\b"
_SENTENCES = [
    re.compile(rf"(?:\w+ ){{0,2}}{_QUOTED}[^.;]{{0,60}}? (?:{_VERB}|is\b|are\b|includes\b)"),
    re.compile(rf"(?!(?:This|That|It|These)\b)((?:[A-Z][\w-]+ ){{0,3}}[A-Z][\w-]+):? {_VERB}"),
]
_IN_BRACKETS = re.compile(rf"\((?:(?:the|an?|each|together|collectively),? ){{0,2}}{_QUOTED}\)")
_LONGEST_NAMED = 80  # characters that a term in brackets is taken to stand for


def definitions(text: str) -> Iterator[tuple[str, range]]:
    """Each term, and the characters that define it: the sentence, or what its brackets follow."""
    for pattern in _SENTENCES:
        if found := pattern.match(text):
            yield found[1], range(len(text))
    start = 0
    for found in _IN_BRACKETS.finditer(text):
        yield found[1], range(max(start, found.start() - _LONGEST_NAMED), found.end())
        start = found.end()


def defined_terms(statement: Statement) -> list[str]:
    """Those of its own words or, for an item of a definition, of its lead-in."""
    is_prose = statement.kind not in ("literal", "heading")
    return [term for term, _ in definitions(statement.reading) if is_prose]


def uses(terms: list[str], document: Document) -> list[Span]:
    """The sentences that have one of the terms, apart from those that define it."""
    names = "|".join(re.escape(term.removesuffix("s")) for term in terms)
    pattern = re.compile(rf"(?<!\w)(?:{names})s?(?!\w)")
    return [
        statement.span
        for statement in (document.statements if terms else ())
        if statement.kind != "literal" and pattern.search(statement.span.plain)
        if set(terms).isdisjoint(defined_terms(statement))
    ]
