"""The particulars of a claim that a passage lacks. A network is apt to overlook just these."""

from collections.abc import Iterator
from itertools import pairwise
from typing import Literal, NamedTuple

from treewise.documents.words import content_stems, stem, words_of
from treewise.english import dictionary
from treewise.english.words import FIRST_PERSON_PLURAL as WE
from treewise.english.words import (
    MODAL_VERBS,
    NEGATIONS,
    STOP_WORDS,
)
from treewise.english.words import SECOND_PERSON as YOU
from treewise.syntax.tokeniser import Token

GapKind = Literal["number", "name", "opposite", "negation", "party", "word"]

_IMPLIED_DENIALS = content_stems(
    "prohibit forbid ban refuse decline deny lack fail unable unless except only instead"
)


class Gap(NamedTuple):
    kind: GapKind
    text: str


def gaps(claim: str, passage: str) -> list[Gap]:
    return [*_other_party(claim, passage), *dict.fromkeys(_gaps(claim, passage))]


def _other_party(claim: str, passage: str) -> Iterator[Gap]:
    """As when the claim is "ShipCo owns it", and the passage "You own it on ShipCo"."""
    for subject, verb in (each for each in _deeds(claim)[:1] if each[0].start == 0):
        doers = {doer.norm for doer, deed in _deeds(passage) if deed == verb}
        if subject.norm in YOU:
            is_other = doers & WE and not doers & YOU
        else:
            is_party = subject.norm in WE or dictionary.is_name(subject.text, claim, subject.start)
            is_other = is_party and doers & YOU and not doers & {subject.norm, *WE}
        if is_other:
            yield Gap("party", subject.text)


def _deeds(text: str) -> list[tuple[Token, str]]:
    """Each word with the stem of the next, past any modal, if that could be a verb."""
    words = (word for word in words_of(text) if word.norm not in MODAL_VERBS)
    return [
        (word, stem(following.norm))
        for word, following in pairwise(words)
        if following.norm not in STOP_WORDS and word.norm not in ("your", "our", "us")
    ]


def _gaps(claim: str, passage: str) -> Iterator[Gap]:
    norms, stems = {word.norm for word in words_of(passage)}, content_stems(passage)
    content = norms - STOP_WORDS
    senses = frozenset[int]().union(*map(dictionary.senses, content))
    denies = bool(norms & {*NEGATIONS, "without"} or stems & _IMPLIED_DENIALS)
    denies = denies or any(norm.startswith(("non", "un")) for norm in content)
    for term in words_of(claim):
        wanted = content_stems(term.text)
        if term.norm in NEGATIONS and not denies:
            yield Gap("negation", term.text)
        elif wanted <= stems or dictionary.senses(term.norm) & senses:
            continue
        elif any(each[0].isdigit() for each in wanted):
            yield Gap("word" if term.norm == "one" else "number", term.text)
        elif dictionary.is_name(term.text, claim, term.start):
            yield Gap("name", term.text)
        elif any(dictionary.are_opposites(term.norm, other) for other in content):
            yield Gap("opposite", term.text)
        else:
            yield Gap("word", term.text)
