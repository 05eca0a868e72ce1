"""Match the rows of `restatements.toml` against a text, and fill in what they say it means.

In a template, a name in capitals is a slot of `slots.py`, and a digit tells two of a kind apart. A
slot that comes again must hold the same words. `not(SLOT)` is the slot with its verb negated, and
`base(SLOT)` with its first word uninflected. Among plain words, "|" separates choices and "?" makes
one optional. A slot that the matching template lacks is left empty.
"""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import islice
from typing import NamedTuple

from treewise.english import read_table
from treewise.english.wordnet import ADJECTIVE, VERB, bundled_wordnet
from treewise.english.words import DO, DUTY_MODALS, STOPS
from treewise.logic.analysis.tree import Tree
from treewise.logic.rewriting.slots import SLOTS, Slots

_SLOT = re.compile(r"(?:(not|base)\(|(non-))?(([A-Z]+)\d?)\)?")
_MAX_WAYS = 2  # in which one template is tried on one text

Bindings = dict[str, range]


class Piece(NamedTuple):
    """A word of a restatement, and the token that it comes from. None if the template adds it."""

    word: str | None  # None for the token as it stands
    token: int | None


class Restatement(NamedTuple):
    parts: list[list[Piece]]
    is_equivalent: bool


class Row(NamedTuple):
    says: list[str]
    parts: list[list[str]]
    is_equivalent: bool
    needs: list[frozenset[str]]  # one word from each


def restate(tree: Tree) -> Iterator[Restatement]:
    slots = Slots(tree)
    closing = _copy(range(_body(tree).stop, len(tree)))
    for row, bound in matches(tree):
        parts = [[*_fill(slots, part, bound), *closing] for part in row.parts]
        yield Restatement(parts, row.is_equivalent)


def matches(tree: Tree) -> Iterator[tuple[Row, Bindings]]:
    slots, present, body = Slots(tree), set(tree.words), _body(tree)
    for row in rows():
        if not any(map(present.isdisjoint, row.needs)):
            for bound in islice(_fits(slots, row.says, body, {}), _MAX_WAYS):
                yield row, bound


@cache
def rows() -> list[Row]:
    """One for each template."""
    found = []
    for row in read_table("restatements")["row"]:
        parts = [part.split() for part in row.get("means") or row["implies"]]
        for says in map(str.split, row["says"]):
            needs = list(filter(None, map(_needed_word, says)))
            found.append(Row(says, parts, "means" in row, needs))
    return found


def _body(tree: Tree) -> range:
    return range(len(tree) - (tree.words[-1] in STOPS))


def _fits(slots: Slots, parts: Sequence[str], rest: range, bound: Bindings) -> Iterator[Bindings]:
    if not parts:
        yield from () if rest else [bound]
        return
    part, later = parts[0], parts[1:]
    if not (slot := _SLOT.fullmatch(part)):
        if rest and slots.tree.words[rest[0]] in part.removesuffix("?").split("|"):
            yield from _fits(slots, later, rest[1:], bound)
        if part.endswith("?"):
            yield from _fits(slots, later, rest, bound)
        return
    name, kind = slot[3], slot[4]
    expected = _gist(slots, _fill(slots, [part], bound)) if name in bound else None
    for length in _lengths(slots.tree.words[rest.start : rest.stop], later):
        run = rest[:length]
        if expected is None and SLOTS[kind](slots, run):
            yield from _fits(slots, later, rest[length:], bound | {name: run})
        elif expected is not None and _gist(slots, _copy(run)) == expected:
            yield from _fits(slots, later, rest[length:], bound)


def _lengths(words: Sequence[str], later: Sequence[str]) -> Sequence[int]:
    """How many of the words a slot may take, if the `later` parts are to fit the rest."""
    if not later:
        return [len(words)]
    if choices := _needed_word(later[0]):
        return [length for length, word in enumerate(words) if word in choices]
    return range(len(words) + 1)


@cache
def _needed_word(part: str) -> frozenset[str]:
    """Its choices. A slot or an optional word has none."""
    return frozenset(() if _SLOT.fullmatch(part) or part.endswith("?") else part.split("|"))


def _gist(slots: Slots, pieces: list[Piece]) -> list[str]:
    """Words without their inflection, so that "the tests pass" recurs in "the tests passed"."""
    lemmas = (word or slots.tree.lemmas[token or 0] for word, token in pieces)
    return [lemma for lemma in lemmas if lemma not in DO]


def _copy(run: range) -> list[Piece]:
    return [Piece(None, token) for token in run]


def _fill(slots: Slots, parts: Sequence[str], bound: Bindings) -> list[Piece]:
    pieces = []
    for part in parts:
        if not (slot := _SLOT.fullmatch(part)):
            pieces.append(Piece(part, None))
        elif run := bound.get(slot[3]):
            pieces += _CHANGES[slot[1] or slot[2]](slots, run)
    return pieces


def _negated(slots: Slots, run: range) -> list[Piece]:
    tree, verb = slots.tree, slots.first_verb(run) or run[0]
    before, after = _copy(range(run.start, verb)), range(verb + 1, run.stop)
    is_denied = bool(after) and tree.words[after[0]] == "not"
    if tree.words[verb] in DUTY_MODALS:  # "must not" is more than the negation of "must"
        modal = ["may"] if is_denied else ["need", "not"]
        return [*before, *(Piece(word, verb) for word in modal), *_copy(after[is_denied:])]
    if is_denied:
        helper = "must" if tree.words[verb] == "need" else tree.words[verb]
        return [*before, Piece(helper, verb), *_copy(after[1:])]
    if tree.upos[verb] == "AUX" or tree.lemmas[verb] == "be":
        return [*before, Piece(None, verb), Piece("not", None), *_copy(after)]
    helper = {"VBD": "did", "VBN": "did", "VBZ": "does"}.get(tree.xpos[verb], "do")
    opening = [Piece(helper, None), Piece("not", None)]
    return [*opening, *before, *_uninflected(slots, range(verb, run.stop))]


def _uninflected(slots: Slots, run: range) -> list[Piece]:
    tree, first = slots.tree, run[0]
    if (word := tree.words[first]) == "more":
        return _copy(run[1:])
    pos = ADJECTIVE if tree.upos[first] == "ADJ" and word.endswith("er") else VERB
    is_inflected = tree.xpos[first] not in ("VB", "VBP")
    bases = bundled_wordnet().base_forms(word, pos) if is_inflected else ()
    return [Piece(bases[0] if bases else word, first), *_copy(run[1:])]


def _with_non(slots: Slots, run: range) -> list[Piece]:
    return [Piece(f"non-{slots.tree.words[run[0]]}", run[0]), *_copy(run[1:])]


_CHANGES = {
    None: lambda _, run: _copy(run),
    "not": _negated,
    "base": _uninflected,
    "non-": _with_non,
}
