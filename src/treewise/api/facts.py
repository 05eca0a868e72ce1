"""Read a user's facts as people write them: sentences, list items or the cells of a table."""

import os
import re
from collections.abc import Iterable, Iterator, Sequence

from treewise.data.files import PathLike, display_name, read_lines
from treewise.data.row import check_decoded, located
from treewise.english import words
from treewise.errors import InputError
from treewise.logic.lexicon.facts import EXCLUDES, KIND_OF, MAX_TERM_WORDS, SAME_AS, Fact, singular
from treewise.syntax.sentence import Sentence
from treewise.syntax.tidying import with_whole_codes
from treewise.syntax.tokeniser import tokenise

Facts = PathLike | Iterable[str | Sequence[str]]

_LINKS = {KIND_OF: KIND_OF, SAME_AS: SAME_AS, EXCLUDES: EXCLUDES, "exclude": EXCLUDES}
_LINKS |= dict.fromkeys(("type of", "sort of", "kinds of", "types of", "sorts of"), KIND_OF)
_LINKS |= dict.fromkeys(("implies", "means", "mean", "is a", "is an", "are"), KIND_OF)
_LINKS |= dict.fromkeys(("stands for", "short for", "="), SAME_AS)
_LINKS |= dict.fromkeys(("is not a", "is not an", "are not"), EXCLUDES)
_BEFORE, _AFTER = r'[\s,;]\s*"?', r'"?\s*[\s,;]'
# Each is tried only where those before find nothing, as "is a" also opens "is a kind of".
_LINK_PATTERNS = [
    re.compile(pattern.replace(" ", r"[\s_]+"), re.IGNORECASE)
    for pattern in (
        rf"{_BEFORE}(?:(?:is|are) (?:an? |the )?)?"
        rf"((?:kind|type|sort)s? of|same as|excludes?|implies){_AFTER}",
        rf"{_BEFORE}(?:is )?(means?|stands for|short for|=){_AFTER}",
        rf"{_BEFORE}(is (?:not )?an?|are(?: not)?){_AFTER}",
    )
]
_COMMENT = re.compile(r"(?:^|\s)(?:#|//).*|<!--.*?-->")
_BULLET = re.compile(r"^\s*(?:[-*+•–]|\d+[.)])\s+")
_STRAIGHT_QUOTES = str.maketrans("“”„«»‘’", '"""""' + "''")
_EMPHASIS = str.maketrans("", "", '"*`')
_HEADING = re.compile(r'[,;\t]\s*"?(?:relation|link)"?\s*[,;\t]', re.IGNORECASE)
_FORMS = '"A is a kind of B", "A is the same as B" or "A excludes B"'
# A term is looked up as one word is, so it cannot hold any of a sentence's own machinery.
_NEVER_IN_A_TERM = words.BE | words.RELATIVE_PRONOUNS | {"or", "not", "(", "|"}
_NEVER_FIRST = {"no", "some", "most", "many", "few", "usually", "often", "never"}


def read_facts(facts: Facts) -> Iterator[Fact]:
    if isinstance(facts, str | os.PathLike):
        for number, line in enumerate(read_lines(facts), start=1):
            with located(f"{display_name(facts)}, line {number}"):
                if not _is_blank(line) and not (number == 1 and is_heading(line)):
                    yield read_fact(check_decoded(line))
        return
    for number, fact in enumerate(facts, start=1):
        with located(f"fact {number}"):
            if isinstance(fact, str):
                yield from () if _is_blank(fact) else [read_fact(fact)]
            elif isinstance(fact, Sequence) and list(map(type, fact)) == [str] * 3:
                yield make_fact(*fact)
            else:
                raise InputError(f"expected a sentence or (term, link, term), not {fact!r:.60}")


def make_fact(first: str, link: str, second: str) -> Fact:
    spelled = " ".join(link.casefold().replace("_", " ").split())
    if spelled not in _LINKS:
        raise InputError(f"a fact's link is {KIND_OF}, {SAME_AS} or {EXCLUDES}, not {spelled!r}")
    fact = Fact(_term(first), _LINKS[spelled], _term(second))
    if fact.link == EXCLUDES and fact.first == fact.second:
        raise InputError(f"{first.strip()!r} cannot exclude itself")
    return fact


def read_fact(line: str) -> Fact:
    """From a sentence, or from three cells with commas or tabs between them."""
    text = _BULLET.sub("", _COMMENT.sub("", line.translate(_STRAIGHT_QUOTES))).strip()
    parts = next((p for pattern in _LINK_PATTERNS if len(p := pattern.split(text)) > 1), [])
    has_extra_cell = any(re.search(r"[,;\t]", part.strip(" \t,;")) for part in parts)
    if len(parts) != 3 or has_extra_cell:
        raise InputError(f"cannot read {line.strip()!r:.80} as one fact; write {_FORMS}")
    fact = make_fact(*parts)
    if parts[1].lower().startswith("are") and singular(fact.second, True) == fact.second:
        raise InputError(f"{line.strip()!r:.80} names no second kind of thing; write {_FORMS}")
    return fact._replace(is_plural=not {"are", "exclude", "mean"}.isdisjoint(text.lower().split()))


def is_heading(line: str) -> bool:
    """Whether a line is a spreadsheet's header, such as "term,relation,term"."""
    return _HEADING.search(line) is not None and _LINK_PATTERNS[0].search(line) is None


def _is_blank(line: str) -> bool:
    return not _COMMENT.sub("", line).strip(" \t\r\n,;")


def _term(text: str) -> str:
    bare = text.translate(_STRAIGHT_QUOTES).translate(_EMPHASIS).strip(" \t\r\n,;.'")
    norms = list(with_whole_codes(Sentence(bare, tuple(tokenise(bare)))).norms)
    if len(norms) > 1 and norms[0] in (*words.ARTICLES, "every", "all", "each"):
        del norms[0]
    if not 0 < len(norms) <= MAX_TERM_WORDS:
        raise InputError(
            f"a fact's term has 1 to {MAX_TERM_WORDS} words, unlike {text.strip()!r:.80}"
        )
    if len(norms) > 1 and (norms[0] in _NEVER_FIRST or _NEVER_IN_A_TERM.intersection(norms)):
        raise InputError(f"{text.strip()!r:.80} cannot be a fact's term; name one kind of thing")
    return " ".join(norms)
