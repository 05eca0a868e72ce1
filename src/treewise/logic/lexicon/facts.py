"""A user's own lexical facts."""

import re
from typing import NamedTuple

from treewise.errors import InputError
from treewise.syntax.tokeniser import tokenise

KIND_OF, SAME_AS, EXCLUDES = "kind of", "same as", "excludes"
MAX_TERM_WORDS = 6

_LINK = re.compile(
    r"[\s,;]\s*\"?(?:is\s+(?:an?\s+|the\s+)?)?(kind[\s_]of|same[\s_]as|excludes|implies)\"?\s*[\s,;]",
    re.IGNORECASE,
)
_HEADING = re.compile(r'[,;\t]\s*"?(?:relation|link)"?\s*[,;\t]', re.IGNORECASE)
_FORMS = '"A is a kind of B", "A is the same as B" or "A excludes B"'


class Fact(NamedTuple):
    """The terms are in normal form, with spaces between their tokens."""

    first: str
    link: str
    second: str


def make_fact(first: str, link: str, second: str) -> Fact:
    link = " ".join(link.casefold().replace("_", " ").split())
    link = KIND_OF if link == "implies" else link  # as a missing fact about verbs is worded
    if link not in (KIND_OF, SAME_AS, EXCLUDES):
        raise InputError(f"a fact's link is {KIND_OF}, {SAME_AS} or {EXCLUDES}, not {link!r}")
    fact = Fact(_term(first), link, _term(second))
    if link == EXCLUDES and fact.first == fact.second:
        raise InputError(f"{first.strip()!r} cannot exclude itself")
    return fact


def read_fact(line: str) -> Fact:
    """From a sentence, or from three cells with commas or tabs between them."""
    parts = _LINK.split(line.strip())
    has_extra_cell = any(re.search(r"[,;\t]", part.strip(" \t,;")) for part in parts)
    if len(parts) != 3 or has_extra_cell:
        raise InputError(f"cannot read {line.strip()!r:.80} as one fact; write {_FORMS}")
    return make_fact(*parts)


def is_heading(line: str) -> bool:
    """Whether a line is a spreadsheet's header, such as "term,relation,term"."""
    return _HEADING.search(line) is not None and _LINK.search(line) is None


def _term(text: str) -> str:
    words = [token.norm for token in tokenise(text.strip(' \t\r\n,;."'))]
    if len(words) > 1 and words[0] in ("a", "an", "the"):
        del words[0]
    if not 0 < len(words) <= MAX_TERM_WORDS:
        raise InputError(
            f"a fact's term has 1 to {MAX_TERM_WORDS} words, unlike {text.strip()!r:.80}"
        )
    return " ".join(words)
