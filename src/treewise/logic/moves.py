"""Phrases that may move without changing the meaning: a fronted phrase, or a conjunct."""

from collections.abc import Collection, Iterator
from itertools import groupby, product

from treewise.logic.polarity import direction
from treewise.logic.wordnet import ADVERB, VERB
from treewise.logic.words import Texts, Word

_COORDINATORS = ("and", "or")


def find_moves(texts: Texts, partners: list[dict[int, int]]) -> Iterator[tuple[int, int]]:
    """Pairs of words from two gaps that hold the same phrase."""
    taken: set[tuple[int, range]] = set()
    for old, new in product(
        *(_gaps(len(text), kept) for text, kept in zip(texts, partners, strict=True))
    ):
        words = [
            [text[index] for index in gap] for text, gap in zip(texts, (old, new), strict=True)
        ]
        if len(old) != len(new) or {(0, old), (1, new)} & taken:
            continue
        order = list(new)
        if words[0][-1].spelling in _COORDINATORS and words[1][0].same_as(words[0][-1]):
            order, passed = (
                [*order[1:], order[0]],
                range(old.stop, _partner_before(partners[1], new) + 1),
            )
        elif words[0][0].spelling in _COORDINATORS and words[1][-1].same_as(words[0][0]):
            order, passed = [order[-1], *order[:-1]], range(partners[1].get(new.stop, 0), old.start)
        elif 0 in (old.start, new.start) and _can_be_fronted(words[0]):
            passed = range(0)
        else:
            continue
        # A noun that passes a verb has changed its role.
        passes_verb = any(texts[0][i].term.pos == VERB or texts[0][i].lead for i in passed)
        has_verb = any(word.term.pos == VERB or word.lead for word in words[0])
        pairs = list(zip(old, order, strict=True))
        if (has_verb or not passes_verb) and all(
            _is_alike(texts[0][i], texts[1][j]) for i, j in pairs
        ):
            taken |= {(0, old), (1, new)}
            yield from pairs


def _gaps(length: int, kept: Collection[int]) -> list[range]:
    runs = (list(run) for is_kept, run in groupby(range(length), kept.__contains__) if not is_kept)
    return [range(run[0], run[-1] + 1) for run in runs]


def _partner_before(partners: dict[int, int], gap: range) -> int:
    return partners.get(gap.start - 1, -1)


def _can_be_fronted(words: list[Word]) -> bool:
    first = words[0]
    is_time = first.use is not None and any(amount.tag for amount in first.use.mention.amounts)
    is_opened = first.upos in ("ADP", "SCONJ") or first.kind == "marker"
    return (
        is_opened
        or is_time
        or all(word.term.pos == ADVERB or word.role == "oblique" for word in words)
    )


def _is_alike(a: Word, b: Word) -> bool:
    signs = [direction(frame.usual_signature for frame in word.context) for word in (a, b)]
    return a.same_as(b) and (signs[0] == signs[1] or a.kind == "marker")
