"""The particulars of a claim that a passage lacks. A network is apt to overlook just these."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from treewise.documents import dictionary
from treewise.documents.wording.terms import terms_of
from treewise.documents.words import FUNCTION_WORDS, WE, content_stems, words_of

GapKind = Literal["number", "name", "opposite", "negation", "word"]

_DENIALS = frozenset("not no never none nor neither nobody nothing".split())
_IMPLIED_DENIALS = content_stems(
    "prohibit forbid ban refuse decline deny lack fail unable unless except only instead"
)


class Gap(NamedTuple):
    kind: GapKind
    text: str


def gaps(claim: str, passage: str) -> list[Gap]:
    found = list(dict.fromkeys(_gaps(claim, passage)))
    name = next((gap for gap in found if gap.kind == "name"), None)
    if name and WE.intersection(word.norm for word in words_of(passage)):
        found.remove(name)  # it may be the name of those who say "we"
    return found


def _gaps(claim: str, passage: str) -> Iterator[Gap]:
    norms, stems = {word.norm for word in words_of(passage)}, content_stems(passage)
    content = norms - FUNCTION_WORDS
    senses = frozenset[int]().union(*map(dictionary.senses, content))
    denies = bool(norms & {*_DENIALS, "without"} or stems & _IMPLIED_DENIALS)
    denies = denies or any(norm.startswith(("non", "un")) for norm in content)
    for term in terms_of(claim):
        wanted = content_stems(term.text)
        if _DENIALS.intersection(term.norm.split()) and not denies:
            yield Gap("negation", term.text)
        elif wanted <= stems or dictionary.senses(term.norm) & senses:
            continue
        elif any(each[0].isdigit() for each in wanted):
            yield Gap("word" if term.norm == "one" else "number", term.text)
        elif dictionary.is_name(term, claim):
            yield Gap("name", term.text)
        elif any(dictionary.are_opposites(term.norm, other) for other in content):
            yield Gap("opposite", term.text)
        elif " " not in term.norm:
            yield Gap("word", term.text)
