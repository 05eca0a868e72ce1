"""Phrases that may move without changing the meaning: a fronted phrase, or a conjunct."""

from collections.abc import Collection, Iterator
from itertools import groupby, product

from treewise.english.wordnet import ADVERB, VERB
from treewise.english.words import COORDINATORS, PARTICLES
from treewise.logic.analysis.operators import OperatorKind
from treewise.logic.analysis.sentence import SentencePair, Word

Partners = list[dict[int, int]]


def find_moves(texts: SentencePair, partners: Partners) -> Iterator[tuple[int, int]]:
    """Pairs of words from two gaps that hold the same phrase."""
    old_gaps, new_gaps = map(_gaps, map(len, texts), partners)
    taken: set[tuple[int, range]] = set()
    for old, new in product(old_gaps, new_gaps):
        if len(old) != len(new) or {(0, old), (1, new)} & taken:
            continue
        order = _as_conjunct(texts, partners, old, new) or _as_fronted(texts, old, new)
        pairs = list(zip(old, order, strict=False))
        if pairs and all(_is_alike(texts[0][i], texts[1][j]) for i, j in pairs):
            taken |= {(0, old), (1, new)}
            yield from pairs


def _gaps(length: int, kept: Collection[int]) -> list[range]:
    runs = (list(run) for is_kept, run in groupby(range(length), kept.__contains__) if not is_kept)
    return [range(run[0], run[-1] + 1) for run in runs]


def _as_conjunct(texts: SentencePair, partners: Partners, old: range, new: range) -> list[int]:
    """From "A and B" to "B and A": the new gap's words in the old one's order, if any."""
    premise, hypothesis = texts
    if premise[old[-1]].spelling in COORDINATORS and hypothesis[new[0]].spelling in COORDINATORS:
        order, passed = [*new[1:], new[0]], range(old.stop, partners[1].get(new.start - 1, -1) + 1)
    elif premise[old[0]].spelling in COORDINATORS:
        order, passed = [new[-1], *new[:-1]], range(partners[1].get(new.stop, 0), old.start)
    else:
        return []

    def has_verb(run: range) -> bool:
        return any(premise[i].term.pos == VERB or premise[i].lead for i in run)

    # A noun that passes a verb has changed its role, and one that passes a preposition may have.
    is_linked = any(premise[i].upos in ("ADP", "PART") for i in (*old, *passed))
    return order if has_verb(old) or not (has_verb(passed) or is_linked) else []


def _as_fronted(texts: SentencePair, old: range, new: range) -> list[int]:
    """Either the gap is the fronted phrase, or it is all the rest of the sentence."""
    if len(old) == 1 and texts[0][old[0]].spelling in PARTICLES:
        # "Turn the light on" is "turn on the light", as long as nothing follows the particle.
        return list(new) if old.stop == len(texts[0]) or new.stop == len(texts[1]) else []
    for text, gap, other in ((texts[0], old, new), (texts[1], new, old)):
        is_swapped = gap.stop == len(text) and other.start == 0
        if gap.start == 0 and _can_be_fronted(text.words[: gap.stop]):
            return list(new)
        if is_swapped and gap.start and _can_be_fronted(text.words[: gap.start]):
            return list(new)
    return []


def _can_be_fronted(words: list[Word]) -> bool:
    first, last = words[0], words[-1]
    if last.upos in ("ADP", "SCONJ") or last.kind is OperatorKind.MARKER:
        return False  # "if A, B" is not "A if B"
    is_time = first.scoped is not None and any(
        amount.is_moment for amount in first.scoped.match.amounts
    )
    is_opened = first.upos in ("ADP", "SCONJ") or first.kind is OperatorKind.MARKER
    return (
        is_opened
        or is_time
        or all(w.term.pos == ADVERB or w.role in ("obl", "nmod") for w in words)
    )


def _is_alike(a: Word, b: Word) -> bool:
    return a.same_as(b) and (a.direction == b.direction or a.kind is OperatorKind.MARKER)
