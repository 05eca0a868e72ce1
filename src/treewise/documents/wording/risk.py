"""The edits that a network overlooks in a long sentence, and so may not call a rewording."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import permutations, product

from treewise.documents import dictionary
from treewise.documents.wording.edits import NEW, OLD, Edit, Wording
from treewise.documents.words import SIGNS, numbers_in, stem
from treewise.english.word_classes import FUNCTION_WORDS, LIMITS, MODALS, NEGATIONS, WE, YOU
from treewise.syntax.tokeniser import Token

_SHORTEST_MOVED_PHRASE = 3
_MOST_WORDS_GAINED = 1
_RIVALS = [*permutations((WE, YOU)), *permutations((frozenset(["and"]), frozenset(["or"])))]


def risky_edits(wording: Wording) -> list[Edit]:
    """Those that touch a number, negation, modal, limit, name, party or list, or that say more."""
    moved = _moved_phrases(wording)
    edits = [edit for edit in wording.real_edits if edit not in moved]
    old, new = (Counter(_content(side)) for side in wording.terms)
    surplus = old - new, new - old
    if abs(len(old.keys() - new.keys()) - len(new.keys() - old.keys())) > _MOST_WORDS_GAINED:
        return edits
    return [
        edit for edit in edits if changes_a_term(wording, edit) or _lists(wording, edit, surplus)
    ]


def changes_a_term(wording: Wording, edit: Edit) -> bool:
    old, new = wording.sides(edit)
    before, after = ({term.norm for term in side} for side in (old, new))
    return (
        list(_marks(old, wording.texts[OLD])) != list(_marks(new, wording.texts[NEW]))
        or any(before & one and after & other and not after & one for one, other in _RIVALS)
        or any(dictionary.are_opposites(a.norm, b.norm) for a, b in product(old, new))
    )


def _marks(terms: Sequence[Token], text: str) -> Iterator[str]:
    for term in terms:
        norms = term.norm.split()
        yield from numbers_in(norms)
        yield from ("not" for norm in norms if norm in NEGATIONS)
        yield from filter(None, (MODALS.get(norm) or LIMITS.get(norm) for norm in norms))
        if dictionary.is_name(term, text) or term.norm in SIGNS or term.norm.startswith(","):
            yield term.norm


def _content(terms: Sequence[Token]) -> list[str]:
    """A set phrase is one of the function words."""
    return [stem(t.norm) for t in terms if t.norm not in FUNCTION_WORDS and " " not in t.norm]


def _lists(wording: Wording, edit: Edit, surplus: Sequence[Counter[str]]) -> bool:
    """Whether an item of a list comes, goes or is replaced."""
    for side, terms in enumerate(wording.sides(edit)):
        if surplus[side].keys() & _content(terms):
            text = wording.texts[side]
            before, after = text[: terms[0].start], text[terms[-1].end :]
            is_set_off = before.endswith((", ", "; ", " and ", " or ")) and after[:1] != " "
            if is_set_off or any(term.norm in ("and", "or") for term in terms):
                return True
    return False


def _moved_phrases(wording: Wording) -> list[Edit]:
    """Edits that take a phrase out, and put it in elsewhere."""
    places: dict[tuple[str, ...], list[Edit]] = {}
    for edit in wording.real_edits:
        old, new = wording.sides(edit)
        if not (old and new) and len(old + new) >= _SHORTEST_MOVED_PHRASE:
            places.setdefault(tuple(term.norm for term in old + new), []).append(edit)
    return [
        edit
        for edits in places.values()
        if sorted(bool(each.old) for each in edits) == [False, True]
        for edit in edits
    ]
